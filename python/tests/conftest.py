import importlib
import os
from dataclasses import dataclass
from typing import Any

import numpy as np
import pytest
from support import require

os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")


@dataclass
class Backend:
    """Moves NumPy's arrays to a library and a device, and back."""

    name: str
    put: Any
    fetch: Any
    is_home: Any

    def get(self, array):
        assert self.is_home(array), f"{type(array)} is not of {self.name}"
        return self.fetch(array)


def numpy_backend(name):
    return Backend(name, np.array, np.asarray, lambda x: isinstance(x, np.ndarray | np.generic))


def torch_backend(name):
    torch = require("torch")
    device = "cuda" if name.endswith("gpu") else "cpu"
    if device == "cuda" and not torch.cuda.is_available():
        pytest.skip("no GPU")
    return Backend(
        name,
        lambda x: torch.from_numpy(np.array(x)).to(device),
        lambda x: x.numpy(force=True),
        lambda x: isinstance(x, torch.Tensor) and x.device.type == device,
    )


def cupy_backend(name):
    cupy = pytest.importorskip("cupy")
    return Backend(name, cupy.array, cupy.asnumpy, lambda x: isinstance(x, cupy.ndarray))


def jax_backend(name):
    jax = importlib.import_module("jax")
    jax.config.update("jax_enable_x64", True)
    try:
        device = jax.devices("gpu" if name.endswith("gpu") else "cpu")[0]
    except RuntimeError:
        pytest.skip("no GPU")
    return Backend(
        name, lambda x: jax.device_put(x, device), np.asarray, lambda x: isinstance(x, jax.Array) and x.device == device
    )


BACKENDS = {
    "numpy": numpy_backend,
    "torch": torch_backend,
    "jax": jax_backend,
    "torch_gpu": torch_backend,
    "cupy_gpu": cupy_backend,
    "jax_gpu": jax_backend,
}


@pytest.fixture(scope="session", params=BACKENDS)
def xp(request):
    """Every library on every device."""
    return BACKENDS[request.param](request.param)


@pytest.fixture(scope="session", params=["numpy", "torch_gpu"])
def device(request):
    """One library for each device."""
    return BACKENDS[request.param](request.param)


@pytest.fixture(scope="session", params=["torch", "torch_gpu"])
def tensors(request):
    return BACKENDS[request.param](request.param)


@pytest.fixture(params=[np.float32, np.float64, np.complex64, np.complex128], ids=list("sdcz"))
def dtype(request):
    return request.param


@pytest.fixture
def rng():
    return np.random.default_rng(8)
