"""Band matrices, in SciPy's storage: ``ab[..., u + i - j, j]`` is entry (i, j)."""

import operator
from typing import Any, NamedTuple

from . import _core
from ._inputs import OPS, begin, choose, one, pivots, two
from ._library import Array

_PLAIN = _core.Op.N


class BandLU(NamedTuple):
    """The result of `lu_factor_banded`: the arrays of LAPACK's gbtrf, with pivots that count from 1."""

    l_and_u: tuple[int, int]
    lu: Array
    piv: Array

    def solve(
        self,
        b: Array,
        trans: int = 0,
        overwrite_b: bool = False,
        check_finite: bool = True,
        *,
        return_info: bool = False,
    ) -> Any:
        """Solve for `b` of shape (n,) or (..., n, k). `trans` is 0 for A, 1 for A^T and 2 for A^H."""
        kl, ku = self.l_and_u
        library, lu, b = two(self.lu, b)
        op = choose("BandLU.solve", "trans", trans, OPS)
        call = begin("BandLU.solve", library, check_finite, return_info, lu, b)
        return call.lu_solve_banded(kl, ku, lu, pivots(library, self.piv, lu), b, op, bool(overwrite_b))


def solve_banded(
    l_and_u: tuple[int, int],
    ab: Array,
    b: Array,
    overwrite_ab: bool = False,
    overwrite_b: bool = False,
    check_finite: bool = True,
    *,
    return_info: bool = False,
) -> Any:
    """Solve ``a @ x = b``, where a has l subdiagonals and u superdiagonals. Differentiable with PyTorch.

    `ab` has shape (..., l + u + 1, n), with ``ab[..., u + i - j, j] = a[..., i, j]``. Its corners may hold anything,
    and it is never overwritten. `b` has shape (n,) or (..., n, k). A matrix that several `b` share is factored once.
    """
    kl, ku = map(operator.index, l_and_u)
    library, ab, b = two(ab, b)
    if library.tracks(ab) or library.tracks(b):
        from . import _autograd

        return _autograd.Band(kl, ku).solve(ab, b, check_finite, return_info)
    call = _core.Call("solve_banded", library, None, bool(check_finite), bool(return_info))
    return call.solve_banded(kl, ku, ab, b, _PLAIN, bool(overwrite_b))


def solveh_banded(
    ab: Array,
    b: Array,
    overwrite_ab: bool = False,
    overwrite_b: bool = False,
    lower: bool = False,
    check_finite: bool = True,
    *,
    return_info: bool = False,
) -> Any:
    """Solve ``a @ x = b``, where a is a Hermitian positive definite band matrix.

    `ab` has shape (..., u + 1, n) and holds one triangle: ``ab[..., u + i - j, j] = a[..., i, j]`` for i <= j, or
    with `lower`, ``ab[..., i - j, j] = a[..., i, j]`` for i >= j. The rest is as in `solve_banded`.
    """
    library, ab, b = two(ab, b)
    call = begin("solveh_banded", library, check_finite, return_info, ab, b)
    return call.solveh_banded(ab, b, bool(lower), bool(overwrite_b))


def lu_factor_banded(
    l_and_u: tuple[int, int], ab: Array, check_finite: bool = True, *, return_info: bool = False
) -> Any:
    """Factor band matrices, stored as for `solve_banded`. Returns a `BandLU`, whose ``solve`` can be called often."""
    kl, ku = map(operator.index, l_and_u)
    library, ab = one(ab)
    answer = begin("lu_factor_banded", library, check_finite, return_info, ab).lu_factor_banded(kl, ku, ab)
    if return_info:
        return BandLU((kl, ku), *answer[0]), answer[1]
    return BandLU((kl, ku), *answer)
