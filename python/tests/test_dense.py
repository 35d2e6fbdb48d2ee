import numpy as np
import pytest
import scipy.linalg
from support import adjoint, assert_close, definite, random, regular, wide

import basalt

SIZES = [1, 4, 19, 70]


@pytest.mark.parametrize("n", SIZES)
def test_solve_and_inverse(device, rng, dtype, n):
    a, b = regular(rng, (33,), n, dtype), random(rng, (33, n, 3), dtype)
    assert_close(device.get(basalt.solve(device.put(a), device.put(b))), np.linalg.solve(wide(a), b), dtype)
    assert_close(device.get(basalt.inv(device.put(a))), np.linalg.inv(wide(a)), dtype)


@pytest.mark.parametrize("n", SIZES)
def test_determinants(device, rng, dtype, n):
    a = regular(rng, (33,), n, dtype)
    sign, logabsdet = basalt.slogdet(device.put(a))
    expected = np.linalg.slogdet(wide(a))
    assert_close(device.get(sign), expected.sign, dtype)
    assert_close(device.get(logabsdet), expected.logabsdet, np.finfo(dtype).dtype)


def test_determinants_at_the_extremes(device):
    a = np.array([np.zeros((2, 2)), np.diag([1e300, -1e300]), np.diag([1e-310, 1e-310])])
    result = basalt.slogdet(device.put(a))
    np.testing.assert_array_equal(device.get(result.sign), [0, -1, 1])
    np.testing.assert_allclose(device.get(result.logabsdet), [-np.inf, 600 * np.log(10), -620 * np.log(10)])


def test_one_determinant_is_a_scalar():
    assert basalt.slogdet([[0, 1], [1, 0]]) == (-1, 0)
    assert isinstance(basalt.slogdet(np.eye(2)).sign, np.float64)


@pytest.mark.parametrize("lower", [False, True])
@pytest.mark.parametrize("n", SIZES)
def test_cholesky_reads_one_triangle(device, rng, dtype, n, lower):
    a = definite(rng, (33,), n, dtype)
    triangle = np.where(np.tri(n, dtype=bool) if lower else np.tri(n, dtype=bool).T, a, np.nan)
    factor = device.get(basalt.cholesky(device.put(triangle), lower))
    assert_close(factor, np.linalg.cholesky(wide(a), upper=not lower), dtype)
    assert not (np.triu(factor, 1) if lower else np.tril(factor, -1)).any()


@pytest.mark.parametrize("shape", [(6, 6), (7, 4), (4, 7)])
def test_lu_factors_are_scipys(device, rng, dtype, shape):
    a = random(rng, (3, *shape), dtype)
    lu, piv = basalt.lu_factor(device.put(a))
    expected_lu, expected_piv = scipy.linalg.lu_factor(wide(a))
    assert_close(device.get(lu), expected_lu, dtype)
    np.testing.assert_array_equal(device.get(piv), expected_piv)


@pytest.mark.parametrize("trans", [0, 1, 2])
def test_lu_solve_takes_scipys_factors(xp, rng, trans):
    a, b = regular(rng, (3,), 5, np.complex128), random(rng, (3, 5, 2), np.complex128)
    lu, piv = scipy.linalg.lu_factor(a)
    x = basalt.lu_solve((xp.put(lu), xp.put(piv.astype(np.int64))), xp.put(b), trans)
    assert_close(xp.get(x), np.linalg.solve([a, a.mT, adjoint(a)][trans], b))


STRUCTURES = {
    "gen": lambda a, _: a,
    "diagonal": lambda a, _: np.triu(np.tril(a)),
    "tridiagonal": lambda a, _: np.triu(np.tril(a, 1), -1),
    "upper triangular": lambda a, _: np.triu(a),
    "lower triangular": lambda a, _: np.tril(a),
    "sym": lambda a, lower: np.tril(a) + np.tril(a, -1).mT if lower else np.triu(a) + np.triu(a, 1).mT,
    "her": lambda a, lower: np.tril(a) + adjoint(np.tril(a, -1)) if lower else np.triu(a) + adjoint(np.triu(a, 1)),
}
STRUCTURES["pos"] = STRUCTURES["her"]


@pytest.mark.parametrize("lower", [False, True])
@pytest.mark.parametrize("assume_a", STRUCTURES)
def test_structures_choose_what_is_read(device, rng, assume_a, lower):
    a, b = random(rng, (20, 5, 5), np.complex128), random(rng, (20, 5, 2), np.complex128)
    a[:, range(5), range(5)] = 20
    meant = STRUCTURES[assume_a](a, lower)
    options = {"assume_a": assume_a, "lower": lower}
    assert_close(device.get(basalt.inv(device.put(a), **options)), np.linalg.inv(meant))
    for transposed in (False, True):
        for count in (20, 1):
            x = basalt.solve(device.put(a[:count]), device.put(b), transposed=transposed, overwrite_a=True, **options)
            assert_close(device.get(x), np.linalg.solve((meant.mT if transposed else meant)[:count], b))


def test_the_diagonal_of_a_hermitian_matrix_counts_as_real(device):
    a = device.put(np.diag([2 + 5j, 4 - 1j]))
    for assume_a in ("her", "pos"):
        assert_close(device.get(basalt.solve(a, [2, 4], assume_a=assume_a)), np.ones(2, complex))


def test_an_infinite_determinant_has_a_sign(device):
    sign, size = basalt.slogdet(device.put([[[np.inf, 1], [1, 1]], [[1, 1], [np.inf, 1]]]))
    np.testing.assert_array_equal(device.get(sign), [1, -1])
    np.testing.assert_array_equal(device.get(size), [np.inf, np.inf])
