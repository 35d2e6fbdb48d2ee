import numpy as np
import pytest
from support import assert_close, band, definite, random, regular

import basalt

SOLVES = {
    "solve": basalt.solve,
    "definite": lambda a, b, **options: basalt.solve(a, b, assume_a="pos", **options),
    "triangular": lambda a, b, **options: basalt.solve(a, b, assume_a="lower triangular", **options),
    "band": lambda a, b, **options: basalt.solve_banded((1, 1), a, b, **options),
    "lstsq": basalt.lstsq,
    "inv": lambda a, _, **options: basalt.inv(a, **options),
    "cholesky": lambda a, _, **options: basalt.cholesky(a, **options),
    "lu_factor": lambda a, _, **options: basalt.lu_factor(a, **options),
    "lu_factor_banded": lambda a, _, **options: basalt.lu_factor_banded((1, 1), a, **options),
}


@pytest.mark.parametrize("name", SOLVES)
def test_a_failed_member_is_named(xp, rng, name):
    a = definite(rng, (2, 3), 3)
    a[1, 1, :, 1] = a[1, 2] = 0
    a, b = xp.put(a), xp.put(np.ones(3))
    with pytest.raises(np.linalg.LinAlgError, match=r"member \[1, 1\] of ab? ") as caught:
        SOLVES[name](a, b)
    assert (caught.value.member, caught.value.info) == ((1, 1), 2)
    np.testing.assert_array_equal(xp.get(SOLVES[name](a, b, return_info=True)[1]), [[0, 0, 0], [0, 2, 1]])


def test_a_failed_member_is_nan_and_disturbs_no_other(device, rng):
    a, b = regular(rng, (3, 1), 3), random(rng, (2, 3, 1))
    expected = np.linalg.solve(a, b)
    a[1] = 0.5
    (least, *_), of_least = basalt.lstsq(device.put(a), device.put(b), return_info=True)
    for answer in basalt.solve(device.put(a), device.put(b), return_info=True), (least, of_least):
        x, info = map(device.get, answer)
        np.testing.assert_array_equal(info, [[0, 0], [2, 2], [0, 0]])
        assert np.isnan(x[1]).all()
        assert_close(x[::2], expected[::2])


def test_a_failure_deep_in_a_large_batch_is_found(device):
    a = np.tile(np.eye(3), (50_000, 1, 1))
    a[49_998] = 0
    with pytest.raises(basalt.LinAlgError, match=r"inv: member \[49998\] of a is singular"):
        basalt.inv(device.put(a))


def test_failed_factors_fail_again(device):
    factors, _ = basalt.lu_factor(device.put(np.ones((2, 2))), return_info=True)
    with pytest.raises(basalt.LinAlgError, match="lu_solve: lu is singular"):
        basalt.lu_solve(factors, [1, 1])


@pytest.mark.parametrize("pivot", [-1, 2, 2**31 - 1, 2**32, -(2**32)])
def test_pivots_out_of_range_are_refused(device, pivot):
    with pytest.raises(ValueError, match="pivots"):
        basalt.lu_solve((device.put(np.eye(2)), [pivot, 1]), [1, 1])


@pytest.mark.parametrize("value", [np.nan, np.inf, -np.inf])
@pytest.mark.parametrize("name", SOLVES)
def test_entries_must_be_finite(device, rng, dtype, name, value):
    a = definite(rng, (40,), 3, dtype)
    (a.imag if np.iscomplexobj(a) else a)[39, 2, 2 if "band" not in name else 1] = value
    for given in device.put(a), device.put(np.repeat(a, 2, axis=-1))[..., ::2]:
        with pytest.raises(ValueError, match=r"ab? must not contain infs or NaNs"):
            SOLVES[name](given, device.put(np.ones(3, dtype)))


def test_the_check_covers_b_and_can_be_left_out(device, rng):
    ab, b = device.put(band(rng, (), 1, 1, 3)[0]), device.put([1, np.nan, 1])
    with pytest.raises(ValueError, match="b must not contain"):
        basalt.solve_banded((1, 1), ab, b)
    assert np.isnan(device.get(basalt.solve_banded((1, 1), ab, b, check_finite=False))).any()


@pytest.mark.parametrize(
    ("a", "b", "error", "message"),
    [
        (np.ones((2, 3)), np.ones(2), ValueError, r"a has shape \(2, 3\), but must be square"),
        (np.ones(2), np.ones(2), ValueError, "must have from 2 to 18 dimensions"),
        (np.ones((1,) * 19), np.ones(1), ValueError, "must have from 2 to 18 dimensions"),
        (np.eye(2), 1, ValueError, r"b has shape \(\)"),
        (np.eye(2), np.ones(3), ValueError, r"b has shape \(3,\), but must have shape \(2,\)"),
        (np.ones((5, 2, 2)), np.ones((5, 2)), ValueError, r"b\[..., None\]"),
        (np.ones((5, 2, 2)), np.ones((4, 2, 1)), ValueError, "do not broadcast"),
        ([["1"]], [1], TypeError, "not <U1"),
        (None, [1], TypeError, "not object"),
        (np.eye(2, dtype=np.longdouble), [1, 1], TypeError, "at most double"),
        (np.ma.masked_equal(np.eye(2), 0), [1, 1], ValueError, "masked"),
    ],
)
def test_misuse_is_refused(a, b, error, message):
    with pytest.raises(error, match=message):
        basalt.solve(a, b)


def test_jax_cannot_trace_or_be_mixed():
    import jax

    a = jax.numpy.eye(2)
    for transform in jax.jit, jax.jacfwd:
        with pytest.raises(TypeError, match="cannot be traced"):
            transform(basalt.inv)(a)
    with pytest.raises(TypeError, match="cannot mix arrays of JAX and NumPy"):
        basalt.solve(a, np.ones(2))
