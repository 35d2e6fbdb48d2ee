"""Shapes, layouts, types and libraries."""

import inspect
import os
import subprocess
import sys

import numpy as np
import pytest
import scipy.linalg
from support import assert_close, band, definite, random, regular

import basalt


def every_result(a, b):
    """All functions on a positive definite 4 x 4 batch, whose first three rows also serve as a band."""
    return [
        basalt.solve(a, b),
        basalt.solve(a, b, assume_a="pos"),
        basalt.solve_banded((2, 0), a[..., :3, :], b),
        basalt.lu_factor_banded((2, 0), a[..., :3, :]).solve(b),
        basalt.lu_solve(basalt.lu_factor(a), b),
        basalt.cholesky(a),
        basalt.cholesky(a, lower=True),
        basalt.inv(a),
        basalt.inv(a, assume_a="her"),
        *basalt.slogdet(a),
        *basalt.qr(a),
        *basalt.lq(a),
        basalt.lstsq(a, b)[0],
    ]


def spaced(array):
    return np.repeat(np.repeat(array, 2, axis=0), 3, axis=-1)


LAYOUTS = {
    "c": lambda xp, x: xp.put(x),
    "fortran": lambda xp, x: xp.put(np.asfortranarray(x)),
    "columns": lambda xp, x: xp.put(x.mT.copy()).swapaxes(-1, -2),
    "sliced": lambda xp, x: xp.put(spaced(x))[::2, ..., ::3],
    "padded": lambda xp, x: xp.put(np.pad(x, 1))[1:-1, 1:-1, 1:-1, 1:-1],
    "reversed": lambda xp, x: xp.put(x[::-1, :, ::-1].copy())[::-1, :, ::-1],
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layouts_give_the_same_results_and_keep_inputs(xp, rng, layout):
    if layout == "reversed" and xp.name.startswith("torch"):
        pytest.skip("PyTorch has no negative strides")
    a, b = definite(rng, (2, 3), 4, np.complex128), random(rng, (2, 3, 4, 2), np.complex128)
    given_a, given_b = LAYOUTS[layout](xp, a), LAYOUTS[layout](xp, b)
    for actual, expected in zip(every_result(given_a, given_b), every_result(a, b), strict=True):
        assert_close(xp.get(actual), expected)
    np.testing.assert_array_equal(xp.get(given_a), a)
    np.testing.assert_array_equal(xp.get(given_b), b)


@pytest.mark.parametrize("seed", range(40))
def test_any_batch_shapes_broadcast(device, seed):
    rng = np.random.default_rng(seed)
    full = rng.choice([1, 2, 3, 11], size=rng.integers(0, 5))
    of_a, of_b = (tuple(np.where(rng.random(len(full)) < 0.4, 1, full)[rng.integers(0, 2) :]) for _ in "ab")
    n, k = rng.integers(1, 9), rng.integers(1, 4)
    ab, a = band(rng, of_a, 1, 2, n)
    b = random(rng, (*of_b, n, k))
    expected = np.linalg.solve(a, b)
    ab, a, b = map(device.put, (ab, a, b))
    for x in basalt.solve(a, b), basalt.solve_banded((1, 2), ab, b), basalt.lstsq(a, b)[0]:
        assert_close(device.get(x), expected)
    assert_close(device.get(basalt.lu_solve(basalt.lu_factor(a), b)), expected)


def test_b_is_a_vector_only_with_one_dimension(xp, rng):
    n = 3
    ab, a = band(rng, (n,), 1, 1, n)
    b = random(rng, (n, n))
    for solve in (lambda b: basalt.solve(xp.put(a), b)), (lambda b: basalt.solve_banded((1, 1), xp.put(ab), b)):
        assert_close(xp.get(solve(xp.put(b[0]))), np.linalg.inv(a) @ b[0])
        assert_close(xp.get(solve(xp.put(b))), np.linalg.inv(a) @ b)
        assert_close(xp.get(solve(xp.put(b[..., None]))), np.linalg.inv(a) @ b[..., None])


def test_an_expanded_matrix_takes_no_room_for_its_copies(rng):
    a = regular(rng, (), 300)
    many = np.broadcast_to(a, (10**6, 300, 300))
    assert basalt.solve(many, np.ones((10**6, 300, 0))).shape == (10**6, 300, 0)
    b = random(rng, (50, 300, 1))
    assert_close(basalt.solve(many[:50], b), np.linalg.solve(a, b[..., 0].T).T[..., None])


@pytest.mark.parametrize(("batch", "n", "k"), [((0,), 4, 2), ((2, 0), 4, 2), ((2,), 0, 2), ((2,), 4, 0), ((), 0, 0)])
def test_empty_arrays(xp, rng, batch, n, k):
    a, b = xp.put(definite(rng, batch, n)), xp.put(np.ones((*batch, n, k)))
    for x in basalt.solve(a, b), basalt.lu_solve(basalt.lu_factor(a), b), basalt.lstsq(a, b)[0]:
        assert xp.get(x).shape == (*batch, n, k)
    assert basalt.solve_banded((0, 1), xp.put(np.ones((*batch, 2, n))), b).shape == b.shape
    for factor in basalt.inv(a), basalt.cholesky(a), *basalt.qr(a), *basalt.lq(a):
        assert factor.shape == a.shape
    assert (xp.get(basalt.slogdet(a).sign) == np.ones(batch)).all()


def test_an_empty_matrix_has_a_full_q(device):
    assert_close(device.get(basalt.qr(device.put(np.ones((3, 0))))[0]), np.eye(3))


@pytest.mark.parametrize(
    ("of_a", "of_b", "solved_in"),
    [
        ("int64", "int32", "float64"),
        ("bool", "uint8", "float64"),
        ("float16", "float16", "float32"),
        ("float32", "float64", "float64"),
        ("float64", "complex64", "complex128"),
        ("complex64", "float32", "complex64"),
    ],
)
def test_types_are_promoted(xp, of_a, of_b, solved_in):
    x = basalt.solve(xp.put(np.array([[0, 1], [1, 1]], of_a)), xp.put(np.array([2, 3], of_b)))
    assert_close(xp.get(x), np.array([1, 2], solved_in))


def test_lists_join_the_other_array(xp):
    assert_close(xp.get(basalt.solve(xp.put(2 * np.eye(2)), [2, 4])), np.array([1.0, 2]))
    assert_close(xp.get(basalt.solve([[2, 0], [0, 2]], xp.put(np.array([2.0, 4])))), np.array([1.0, 2]))


def test_unusual_numpy_arrays(rng):
    a = regular(rng, (), 3, np.complex128)
    read_only = a.copy(order="F")
    read_only.flags.writeable = False
    unaligned = np.frombuffer(b"0" + a.tobytes(), a.dtype, offset=1).reshape(3, 3)
    field = np.zeros((3, 3), [("value", a.dtype), ("other", float)])
    field["value"] = a
    for given in a.tolist(), read_only, unaligned, a.astype(">c16"), field["value"], a.view(np.recarray):
        assert_close(basalt.inv(given, overwrite_a=True), np.linalg.inv(a))
    np.testing.assert_array_equal(read_only, a)


def test_overwriting_reuses_memory_when_asked(rng):
    a, b = np.asfortranarray(definite(rng, (), 4)), random(rng, (4,))
    for function, given in (basalt.inv, a.copy("F")), (basalt.cholesky, a.copy("C")):
        result = function(given, overwrite_a=True)
        assert np.shares_memory(result, given)
        assert_close(result, function(a))
    given = b.copy()
    assert basalt.solve(a.copy("F"), given, overwrite_a=True, overwrite_b=True) is given
    assert_close(given, np.linalg.solve(a, b))


def test_inputs_that_overlap_are_not_overwritten(device, rng):
    a = regular(rng, (3,), 4)
    both = device.put(a).swapaxes(-1, -2)
    x = basalt.solve(both, both, overwrite_a=True, overwrite_b=True)
    assert_close(device.get(x), np.broadcast_to(np.eye(4), a.shape))


@pytest.mark.parametrize("count", [65_537, 524_281])
def test_every_member_of_a_large_batch(device, rng, count):
    a, x = random(rng, (count, 2, 2)) + 20 * np.eye(2), random(rng, (count, 2, 1))
    assert_close(device.get(basalt.solve(device.put(a), device.put(a @ x))), x)


def test_copies_of_a_member_get_the_same_bits(device, rng):
    x = device.get(basalt.inv(device.put(np.tile(regular(rng, (), 12), (1027, 1, 1)))))
    assert (x == x[0]).all()


@pytest.mark.parametrize("name", sorted(set(basalt.__all__) & set(scipy.linalg.__all__) - {"LinAlgError"}))
def test_arguments_are_scipys(name):
    ours, theirs = (inspect.signature(getattr(module, name)).parameters for module in (basalt, scipy.linalg))
    assert [key for key in ours if key != "return_info"] == list(theirs)
    assert all(ours[key].default == theirs[key].default for key in theirs if key != "lwork")


def test_other_libraries_stay_optional():
    script = "import basalt, sys; basalt.inv([[1]]); assert not {'torch', 'jax', 'cupy', 'scipy'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", script], check=True)


def test_jax_results_stay_on_their_cpu_device():
    program = (
        "import basalt, jax, numpy; second = jax.devices('cpu')[1];"
        "assert basalt.inv(jax.device_put(numpy.eye(2), second)).device == second"
    )
    settings = {"JAX_PLATFORMS": "cpu", "JAX_NUM_CPU_DEVICES": "2"}
    subprocess.run([sys.executable, "-c", program], env=os.environ | settings, check=True)


def test_jax_constants_are_solved_within_jit_and_the_program_exits():
    program = (
        "import basalt, jax; a = 2 * jax.numpy.eye(500); b = jax.numpy.ones(500);"
        "assert jax.jit(lambda v: v + basalt.solve(a, b))(b)[0] == 1.5;"
        "a @ a @ a @ a @ basalt.solve(a, b)"
    )
    subprocess.run([sys.executable, "-c", program], env=os.environ | {"JAX_PLATFORMS": "cpu"}, check=True)
