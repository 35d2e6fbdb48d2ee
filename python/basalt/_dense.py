"""LU and Cholesky."""

from typing import Any, NamedTuple

from . import _core
from ._inputs import OPS, begin, choose, engine, one, pivots, two
from ._library import Array
from ._structures import GENERAL, assumed


class SlogdetResult(NamedTuple):
    """The determinant is ``sign * exp(logabsdet)``."""

    sign: Array
    logabsdet: Array


def solve(
    a: Array,
    b: Array,
    lower: bool = False,
    overwrite_a: bool = False,
    overwrite_b: bool = False,
    check_finite: bool = True,
    assume_a: str | None = None,
    transposed: bool = False,
    *,
    return_info: bool = False,
) -> Any:
    """Solve ``a @ x = b``, or ``a.mT @ x = b`` if `transposed`. Differentiable with PyTorch.

    `a` has shape (..., n, n), and `b` has shape (n,) or (..., n, k). A matrix that several `b` share is factored once.

    `assume_a` says which entries are read: "gen", "diagonal", "tridiagonal", "upper triangular", "lower triangular",
    or for "sym", "her" and "pos" the triangle that `lower` names. "pos" uses Cholesky, and all others LU.
    """
    library, a, b = two(a, b)
    structure = GENERAL if assume_a is None else assumed("solve", assume_a, lower)
    if transposed and a.ndim >= 2:
        a, structure = library.transpose(a), structure.transposed
    if library.tracks(a) or library.tracks(b):
        from . import _autograd

        return _autograd.Dense(structure, engine.get()).solve(a, b, check_finite, return_info)
    call = _core.Call("solve", library, engine.get(), bool(check_finite), bool(return_info))
    return call.solve(a, b, structure.native, bool(overwrite_a), bool(overwrite_b))


def lu_factor(a: Array, overwrite_a: bool = False, check_finite: bool = True, *, return_info: bool = False) -> Any:
    """Return ``(lu, piv)``, the LU factors of the (..., m, n) `a`. Row i was swapped with row ``piv[i]``, from 0.

    A singular member raises `LinAlgError`. With `return_info`, its factors are complete.
    """
    library, a = one(a)
    return begin("lu_factor", library, check_finite, return_info, a).lu_factor(a, bool(overwrite_a))


def lu_solve(
    lu_and_piv: tuple[Array, Array],
    b: Array,
    trans: int = 0,
    overwrite_b: bool = False,
    check_finite: bool = True,
    *,
    return_info: bool = False,
) -> Any:
    """Solve with the result of `lu_factor`, Basalt's or SciPy's. `trans` is 0 for A, 1 for A^T and 2 for A^H."""
    lu, piv = lu_and_piv
    library, lu, b = two(lu, b)
    op = choose("lu_solve", "trans", trans, OPS)
    call = begin("lu_solve", library, check_finite, return_info, lu, b)
    return call.lu_solve(lu, pivots(library, piv, lu), b, op, bool(overwrite_b))


def cholesky(
    a: Array, lower: bool = False, overwrite_a: bool = False, check_finite: bool = True, *, return_info: bool = False
) -> Any:
    """Return U with ``a = U^H U``, or if `lower` L with ``a = L L^H``. Only that triangle of `a` is read.

    The default is SciPy's. NumPy and PyTorch return L.
    """
    library, a = one(a)
    return begin("cholesky", library, check_finite, return_info, a).cholesky(a, bool(lower), bool(overwrite_a))


def inv(
    a: Array,
    overwrite_a: bool = False,
    check_finite: bool = True,
    *,
    assume_a: str | None = None,
    lower: bool = False,
    return_info: bool = False,
) -> Any:
    """Return the inverse of the (..., n, n) `a`. `assume_a` and `lower` are as in `solve`."""
    library, a = one(a)
    call = begin("inv", library, check_finite, return_info, a)
    structure = GENERAL if assume_a is None else assumed("inv", assume_a, lower)
    if structure is GENERAL or a.ndim < 2:
        return call.inv(a, bool(overwrite_a))
    _, a, identity = two(a, library.identity(a, a.shape[-1]))
    return call.solve(a, identity, structure.native, bool(overwrite_a), False)


def slogdet(a: Array) -> SlogdetResult:
    """Return the sign, and the logarithm of the modulus, of each determinant. A singular member has 0 and -inf."""
    library, a = one(a)
    sign, logabsdet = begin("slogdet", library, False, False, a).slogdet(a)
    # As in NumPy, one matrix gives scalars.
    return SlogdetResult(sign[()], logabsdet[()]) if a.ndim == 2 else SlogdetResult(sign, logabsdet)
