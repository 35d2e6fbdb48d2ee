import importlib
import os

import numpy as np
import pytest


def require(module):
    """Import an optional library. CI sets the variable, so that its tests cannot be skipped unnoticed."""
    return importlib.import_module(module) if os.environ.get("BASALT_REQUIRE_TORCH") else pytest.importorskip(module)


def random(rng, shape, dtype=np.float64):
    values = rng.standard_normal(shape)
    if np.issubdtype(dtype, np.complexfloating):
        values = values + 1j * rng.standard_normal(shape)
    return values.astype(dtype)


def regular(rng, batch, n, dtype=np.float64):
    """Well conditioned, and in need of pivoting."""
    return random(rng, (*batch, n, n), dtype) + (4 * np.sqrt(n) * np.roll(np.eye(n), 1, axis=0)).astype(dtype)


def definite(rng, batch, n, dtype=np.float64):
    a = regular(rng, batch, n, dtype)
    return a @ adjoint(a)


def band(rng, batch, kl, ku, n, dtype=np.float64):
    """Returns SciPy's storage, with NaN in its corners, and the full matrices."""
    ab = random(rng, (*batch, kl + ku + 1, n), dtype)
    ab[..., ku, :] += 3 * (kl + ku + 2)
    if kl > 0 and ku > 0:
        # Pairs of rows that must be swapped.
        ab[..., ku + 1, ::2] += 9 * (kl + ku + 2)
        ab[..., ku - 1, 1::2] -= 9 * (kl + ku + 2)
    full = np.zeros((*batch, n, n), dtype)
    for row, j in np.ndindex(kl + ku + 1, n):
        if 0 <= (i := j + row - ku) < n:
            full[..., i, j] = ab[..., row, j]
        else:
            ab[..., row, j] = np.nan
    return ab, full


def adjoint(a):
    return a.conj().mT


def wide(a):
    return a.astype(np.promote_types(a.dtype, np.float64))


def assert_close(actual, expected, dtype=None):
    """Within 200 roundings of the largest entry, and of the same shape and type."""
    assert actual.shape == expected.shape
    assert actual.dtype == (dtype or expected.dtype)
    scale = np.abs(expected).max(initial=0)
    np.testing.assert_allclose(actual, expected, rtol=0, atol=200 * np.finfo(actual.dtype).eps * scale, equal_nan=False)
