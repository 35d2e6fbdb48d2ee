"""Basalt's functions for large matrices: each is cut into tiles, which StarPU spreads over all cores and GPUs.

They take and return what their namesakes in `basalt` do, but always wait for their results. The members of a batch
are taken one after the other. The first call starts StarPU, which follows its environment variables.
"""

import functools
from collections.abc import Callable
from typing import ParamSpec, TypeVar

from . import _dense, _orthogonal
from ._inputs import engine

try:
    from ._tile import engine as _tiles
except ModuleNotFoundError as error:
    raise ImportError("this Basalt was built without StarPU, so it has no basalt.tile") from error

__all__ = ["cholesky", "lq", "lstsq", "lu_factor", "lu_solve", "qr", "solve"]

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")


def _on_tiles(function: Callable[_Arguments, _Result]) -> Callable[_Arguments, _Result]:
    @functools.wraps(function, assigned=("__name__", "__qualname__", "__doc__"))
    def tiled(*arguments: _Arguments.args, **options: _Arguments.kwargs) -> _Result:
        token = engine.set(_tiles)
        try:
            return function(*arguments, **options)
        finally:
            engine.reset(token)

    return tiled


solve = _on_tiles(_dense.solve)
lu_factor = _on_tiles(_dense.lu_factor)
lu_solve = _on_tiles(_dense.lu_solve)
cholesky = _on_tiles(_dense.cholesky)
qr = _on_tiles(_orthogonal.qr)
lq = _on_tiles(_orthogonal.lq)
lstsq = _on_tiles(_orthogonal.lstsq)
