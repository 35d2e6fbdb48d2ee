import numpy as np
import pytest
import scipy.linalg
from support import adjoint, assert_close, band, random, wide

import basalt


@pytest.mark.parametrize(
    ("kl", "ku", "n"), [(1, 1, 9), (2, 3, 20), (0, 2, 5), (3, 0, 6), (0, 0, 1), (7, 5, 4), (20, 18, 70)]
)
def test_solves_match_scipy(device, rng, dtype, kl, ku, n):
    ab, _ = band(rng, (37,), kl, ku, n, dtype)
    b = random(rng, (37, n, 2), dtype)
    x = basalt.solve_banded((kl, ku), device.put(ab), device.put(b))
    assert_close(device.get(x), scipy.linalg.solve_banded((kl, ku), np.nan_to_num(wide(ab)), wide(b)), dtype)


@pytest.mark.parametrize("count", [3, 100])
def test_tridiagonals_are_solved_where_they_lie(device, rng, dtype, count):
    ab, a = band(rng, (2 * count,), 1, 1, 21, dtype)
    b = random(rng, (count, 21, 1), dtype)
    on_device = device.put(ab)
    assert_close(
        device.get(basalt.solve_banded((1, 1), on_device[::2], device.put(b))),
        np.linalg.solve(wide(a[::2]), wide(b)),
        dtype,
    )
    np.testing.assert_array_equal(device.get(on_device), ab)

    ab[count - 1, :, 4] = 0
    with pytest.raises(basalt.LinAlgError, match=rf"member \[{count - 1}\] of ab is singular: pivot 5 "):
        basalt.solve_banded((1, 1), device.put(ab[:count]), device.put(b))
    ab[1, 2, 19] = np.inf
    with pytest.raises(ValueError, match="ab must not contain"):
        basalt.solve_banded((1, 1), device.put(ab[:count]), device.put(b))


@pytest.mark.parametrize("lower", [False, True])
@pytest.mark.parametrize(("kd", "n", "batch"), [(0, 3, (5,)), (1, 9, (37,)), (3, 20, ()), (20, 50, (3,))])
def test_definite_solves_match_scipy(device, rng, dtype, lower, kd, n, batch):
    ab, _ = band(rng, batch, kd if lower else 0, 0 if lower else kd, n, dtype)
    ab[..., 0 if lower else kd, :] = 8 * kd + 1
    b = random(rng, (2, *batch, n, 2), dtype)[slice(None) if batch == () else 0]
    x = basalt.solveh_banded(device.put(ab), device.put(b), lower=lower)
    assert_close(device.get(x), scipy.linalg.solveh_banded(np.nan_to_num(wide(ab)), wide(b), lower=lower), dtype)


def test_an_indefinite_band_is_named(device):
    ab = np.ones((3, 2, 4))
    ab[:, 1] = 4
    ab[2, 1, 1] = -1
    with pytest.raises(basalt.LinAlgError, match="positive definite"):
        basalt.solveh_banded(device.put(ab), device.put(np.ones(4)))
    x, info = basalt.solveh_banded(device.put(ab), device.put(np.ones(4)), return_info=True)
    np.testing.assert_array_equal(device.get(info), [0, 0, 2])
    np.testing.assert_array_equal(np.isnan(device.get(x)).all(axis=1), [False, False, True])


@pytest.mark.parametrize("trans", [0, 1, 2])
def test_factors_serve_many_solves(xp, rng, trans):
    ab, a = band(rng, (2, 3), 2, 1, 7, np.complex128)
    factors = basalt.lu_factor_banded((2, 1), xp.put(ab))
    for shape in [(7,), (2, 3, 7, 2), (4, 1, 1, 7, 1)]:
        b = random(rng, shape, np.complex128)
        assert_close(xp.get(factors.solve(xp.put(b), trans)), np.linalg.solve([a, a.mT, adjoint(a)][trans], b))


def test_factors_are_lapacks(device, rng):
    ab = np.nan_to_num(band(rng, (), 2, 3, 12)[0])
    factors = basalt.lu_factor_banded((2, 3), device.put(ab))
    lu, piv, _ = scipy.linalg.lapack.dgbtrf(np.vstack([np.zeros((2, 12)), ab]), 2, 3)
    assert_close(device.get(factors.lu), lu)
    np.testing.assert_array_equal(device.get(factors.piv), piv + 1)


def test_corners_leave_no_trace(device, rng):
    ab, _ = band(rng, (40,), 2, 3, 11)
    b = device.put(random(rng, (11,)))
    with_nan, with_zeros = (basalt.solve_banded((2, 3), device.put(v), b) for v in (ab, np.nan_to_num(ab)))
    np.testing.assert_array_equal(device.get(with_nan), device.get(with_zeros))


def test_subnormal_pivots(device):
    scale = 2.0**-1030
    x = basalt.solve_banded((1, 1), device.put(scale * np.array([[0, 1], [2, 2], [1, 0]])), device.put([3 * scale] * 2))
    np.testing.assert_allclose(device.get(x), [1, 1], rtol=1e-12)


@pytest.mark.parametrize(
    ("l_and_u", "error", "message"),
    [
        ((1, 2), ValueError, r"ab has 3 rows, but must have l \+ u \+ 1 = 4"),
        ((-1, 3), ValueError, "each must be from 0"),
        ((2**62, 2**62), ValueError, "each must be from 0"),
        ((1.0, 1), TypeError, "integer"),
    ],
)
def test_bad_widths_are_refused(l_and_u, error, message):
    with pytest.raises(error, match=message):
        basalt.solve_banded(l_and_u, np.ones((3, 5)), np.ones(5))
