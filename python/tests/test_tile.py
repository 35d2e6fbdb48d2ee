import numpy as np
import pytest
from support import adjoint, assert_close, definite, random, regular, wide

import basalt

pytest.importorskip("basalt._tile", reason="built without StarPU")
import basalt.tile

N = 300


def test_solves(device, rng, dtype):
    a, b = regular(rng, (2,), N, dtype), random(rng, (N, 3), dtype)
    expected = np.linalg.solve(wide(a), b)
    a, b = device.put(a), device.put(b)
    assert_close(device.get(basalt.tile.solve(a, b)), expected, dtype)
    assert_close(device.get(basalt.tile.lu_solve(basalt.tile.lu_factor(a), b)), expected, dtype)


def test_cholesky(device, rng):
    a, b = definite(rng, (), N, np.complex128), random(rng, (2, N, 1), np.complex128)
    assert_close(device.get(basalt.tile.cholesky(device.put(a))), np.linalg.cholesky(a, upper=True))
    for sides in b, b[0]:
        x = basalt.tile.solve(device.put(a), device.put(sides), assume_a="pos")
        assert_close(device.get(x), np.linalg.solve(a, sides))


def test_qr_lq_and_least_squares(device, rng):
    a, b = random(rng, (N, 100), np.complex128), random(rng, (N,), np.complex128)
    q, r = map(device.get, basalt.tile.qr(device.put(a)))
    assert_close(q @ r, a)
    assert_close(adjoint(q) @ q, np.eye(N, dtype=complex))
    assert_close(np.matmul(*map(device.get, basalt.tile.lq(device.put(a), mode="economic"))), a)
    for actual, expected in zip(
        basalt.tile.lstsq(device.put(a), device.put(b))[:2], np.linalg.lstsq(a, b), strict=False
    ):
        assert_close(device.get(actual), expected.squeeze())


def test_a_failure_has_its_index_in_the_whole_matrix(device, rng):
    a = regular(rng, (2,), N)
    a[1, :, 213] = 0
    with pytest.raises(basalt.LinAlgError, match=r"member \[1\] of a is singular: pivot 214"):
        basalt.tile.solve(device.put(a), device.put(np.ones(N)))
