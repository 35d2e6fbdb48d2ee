import numpy as np
import pytest
import scipy.linalg
from support import adjoint, assert_close, random, wide

import basalt

SHAPES = [(1, 1), (5, 5), (9, 4), (4, 9), (6, 1), (1, 6), (70, 50)]


@pytest.mark.parametrize("mode", ["full", "economic"])
@pytest.mark.parametrize("shape", SHAPES)
def test_qr_and_lq_rebuild_the_matrix(device, rng, dtype, shape, mode):
    a = random(rng, (17, *shape), dtype)
    q, r = map(device.get, basalt.qr(device.put(a), mode=mode))
    left, right = map(device.get, basalt.lq(device.put(a.mT), mode=mode))
    inner = shape[0] if mode == "full" else min(shape)
    for unitary, triangle in [(q, r), (right.mT, left.mT)]:
        assert_close(unitary @ triangle, a)
        assert_close(adjoint(unitary) @ unitary, np.broadcast_to(np.eye(inner, dtype=dtype), (17, inner, inner)))
        assert not np.tril(triangle, -1).any()


@pytest.mark.parametrize("mode", ["full", "economic", "r", "raw"])
@pytest.mark.parametrize("shape", [(5, 5), (7, 3), (3, 7)])
@pytest.mark.parametrize("overwrite", [False, True])
def test_modes_are_scipys(device, rng, shape, mode, overwrite):
    def flat(result):
        return [*result[0], result[1]] if mode == "raw" else result

    a = np.asfortranarray(random(rng, shape, np.complex128))
    ours = basalt.qr(device.put(a), overwrite, mode=mode)
    for actual, expected in zip(flat(ours), flat(scipy.linalg.qr(a, mode=mode)), strict=True):
        assert_close(device.get(actual), expected)


def test_lq_gives_l_alone(rng):
    a = random(rng, (3, 5))
    (alone,) = basalt.lq(a, mode="l")
    np.testing.assert_array_equal(alone, basalt.lq(a)[0])


@pytest.mark.parametrize(("m", "n"), [(12, 4), (4, 12), (1, 1), (200, 60)])
@pytest.mark.parametrize(("of_a", "of_b"), [((), ()), ((9,), (9,)), ((), (5,)), ((3, 1), (4,)), ((1, 3), (2, 1))])
def test_least_squares(device, rng, dtype, m, n, of_a, of_b):
    a, b = random(rng, (*of_a, m, n), dtype), random(rng, (*of_b, m, 2), dtype)
    x, residues, rank, singular_values = basalt.lstsq(device.put(a), device.put(b))
    expected = np.linalg.pinv(wide(a)) @ b
    squares = (np.abs(a @ expected - b) ** 2).sum(axis=-2)
    assert_close(device.get(x), expected, dtype)
    assert_close(device.get(residues), squares if m > n else squares[..., :0], np.finfo(dtype).dtype)
    assert (rank, singular_values) == (min(m, n), None)


def test_least_squares_of_a_vector(xp, rng):
    a, b = random(rng, (3, 8, 2)), random(rng, (8,))
    for actual, expected in zip(basalt.lstsq(xp.put(a), xp.put(b))[:2], scipy.linalg.lstsq(a, b)[:2], strict=True):
        assert_close(xp.get(actual), expected)


def test_what_is_not_offered_is_refused():
    a = np.eye(2)
    with pytest.raises(NotImplementedError, match="pivoting"):
        basalt.qr(a, pivoting=True)
    with pytest.raises(TypeError, match="mode='reduced'"):
        basalt.qr(a, "reduced")
    with pytest.raises(ValueError, match="mode = 'thin'"):
        basalt.qr(a, mode="thin")
    with pytest.raises(NotImplementedError, match="cond"):
        basalt.lstsq(a, a, cond=1e-3)


def test_without_unknowns_all_of_b_is_residual(device):
    residues = basalt.lstsq(device.put(np.ones((3, 0))), device.put(np.ones(3)))[1]
    assert device.get(residues) == 3
