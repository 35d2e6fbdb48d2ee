"""QR, LQ and least squares."""

from collections.abc import Mapping
from typing import Any

from ._core import QrMode
from ._inputs import begin, choose, one, two
from ._library import Array

_SHARED_MODES: Mapping[object, QrMode] = {
    **dict.fromkeys(("full", "complete"), QrMode.FULL),
    **dict.fromkeys(("economic", "reduced"), QrMode.ECONOMIC),
}
_QR_MODES: Mapping[object, QrMode] = {**_SHARED_MODES, "r": QrMode.R, "raw": QrMode.RAW}
_LQ_MODES: Mapping[object, QrMode] = {**_SHARED_MODES, "l": QrMode.R}


def qr(
    a: Array,
    overwrite_a: bool = False,
    lwork: int | None = None,
    mode: str = "full",
    pivoting: bool = False,
    check_finite: bool = True,
) -> Any:
    """Factor the (..., m, n) `a` as Q R. With k = min(m, n), `mode` chooses the result.

    - "full" or "complete": ``(Q, R)``, of shapes (m, m) and (m, n).
    - "economic" or "reduced": ``(Q, R)``, of shapes (m, k) and (k, n).
    - "r": ``(R,)``, of shape (m, n).
    - "raw": ``((reflectors, tau), R)`` as LAPACK stores them, with R of shape (k, n).

    `lwork` is ignored, and there is no `pivoting`.
    """
    if isinstance(overwrite_a, str):
        raise TypeError(f"qr takes SciPy's arguments: write mode={overwrite_a!r}")
    if pivoting:
        raise NotImplementedError("qr: Basalt has no column pivoting")
    library, a = one(a)
    call = begin("qr", library, check_finite, False, a)
    return call.qr(a, choose("qr", "mode", mode, _QR_MODES), bool(overwrite_a))


def lq(a: Array, *, overwrite_a: bool = False, mode: str = "full", check_finite: bool = True) -> Any:
    """Factor the (..., m, n) `a` as L Q, where Q has orthonormal rows. With k = min(m, n), `mode` chooses the result.

    - "full" or "complete": ``(L, Q)``, of shapes (m, n) and (n, n).
    - "economic" or "reduced": ``(L, Q)``, of shapes (m, k) and (k, n).
    - "l": ``(L,)``, of shape (m, n).
    """
    library, a = one(a)
    call = begin("lq", library, check_finite, False, a)
    turned = library.transpose(a) if a.ndim >= 2 else a
    factors = call.qr(turned, choose("lq", "mode", mode, _LQ_MODES), bool(overwrite_a))
    return tuple(map(library.transpose, reversed(factors)))


def lstsq(
    a: Array,
    b: Array,
    cond: float | None = None,
    overwrite_a: bool = False,
    overwrite_b: bool = False,
    check_finite: bool = True,
    lapack_driver: str | None = None,
    *,
    return_info: bool = False,
) -> Any:
    """Minimise ``|a @ x - b|``, or ``|x|`` if `a` is wide. `a` has shape (..., m, n), and `b` (m,) or (..., m, k).

    Returns ``(x, residues, rank, None)``. The residues are the squared norms of the columns of ``a @ x - b``, and are
    empty unless m > n. The rank is always min(m, n): unlike SciPy, a member of lower rank raises `LinAlgError`.
    So `cond` and `lapack_driver` must be None. Inputs are never overwritten.
    """
    if cond is not None or lapack_driver is not None:
        raise NotImplementedError("lstsq: Basalt solves by QR at full rank, so cond and lapack_driver must be None")
    library, a, b = two(a, b)
    return begin("lstsq", library, check_finite, return_info, a, b).lstsq(a, b)
