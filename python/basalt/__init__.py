"""Batched dense and band linear algebra on the arrays of NumPy, PyTorch, CuPy and JAX.

Functions take the arguments of their namesakes in ``scipy.linalg``. In all of them:

- Leading dimensions are batch dimensions, and broadcast.
- ``b`` is a vector if it has exactly one dimension, and otherwise holds matrices. Pass a batch of vectors as
  ``b[..., None]``.
- Results are arrays of the inputs' library, on their device.
- A member that fails raises `LinAlgError`, whose ``member`` is its index. With ``return_info=True`` the function
  returns ``(result, info)`` instead, checks no values and does not wait for a GPU. A failed solution is NaN.
"""

from numpy.linalg import LinAlgError

from . import _core
from ._band import BandLU, lu_factor_banded, solve_banded, solveh_banded
from ._dense import SlogdetResult, cholesky, inv, lu_factor, lu_solve, slogdet, solve
from ._orthogonal import lq, lstsq, qr

__version__ = _core.version
__all__ = [
    "BandLU",
    "LinAlgError",
    "SlogdetResult",
    "cholesky",
    "free_workspaces",
    "inv",
    "lq",
    "lstsq",
    "lu_factor",
    "lu_factor_banded",
    "lu_solve",
    "qr",
    "slogdet",
    "solve",
    "solve_banded",
    "solveh_banded",
]


def free_workspaces() -> None:
    """Free the GPU memory that is kept for each stream in use. CUDA graphs that hold calls become invalid."""
    _core.release_queues()
