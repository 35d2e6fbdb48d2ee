"""Brings a call's arguments into one library and one type."""

import functools
import importlib
from collections.abc import Callable, Mapping
from contextvars import ContextVar
from typing import TypeVar

import numpy as np

from . import _core
from ._library import LIBRARY as NUMPY
from ._library import Array, Library

Choice = TypeVar("Choice")

engine: ContextVar[object] = ContextVar("engine", default=None)
"""None for the batched routines. basalt.tile sets its own."""

OPS: Mapping[object, _core.Op] = {0: _core.Op.N, 1: _core.Op.T, 2: _core.Op.C}

_ADAPTERS = {"torch": "._torch", "cupy": "._cupy", "jax": "._jax", "jaxlib": "._jax"}
_PROMOTED = {
    first + second: "sdcz"["sdcz".index(first) | "sdcz".index(second)] for first in "sdcz" for second in "sdcz"
}


def _find_library(kind: type) -> Library | None:
    """Return None for what must go through numpy.asarray. Imports a library only for one of its own arrays."""
    if kind is np.ndarray:
        return NUMPY
    if hasattr(kind, "__dlpack__") or kind.__name__.endswith("Tracer"):
        for base in kind.__mro__:
            if adapter := _ADAPTERS.get(base.__module__.partition(".")[0]):
                library: Library = importlib.import_module(adapter, __package__).LIBRARY
                return library
    return None


_library_of: Callable[[type], Library | None] = functools.cache(_find_library)


def _as_numpy(value: Array) -> Array:
    if isinstance(value, np.ma.MaskedArray):
        raise ValueError("masked arrays are not supported")
    return np.asarray(value)


def in_library(library: Library, value: Array, like: Array) -> Array:
    """Return `value` as an array of the library that `like` is from."""
    own = _library_of(type(value))
    if own is library:
        return value
    if own is not None:
        raise TypeError(f"one call cannot mix arrays of {library.name} and {own.name}")
    return library.adopt(_as_numpy(value), like)


def one(a: Array) -> tuple[Library, Array]:
    library = _library_of(type(a))
    if library is None:
        library, a = NUMPY, _as_numpy(a)
    return library, library.convert(a, library.letter(a))


def two(a: Array, b: Array) -> tuple[Library, Array, Array]:
    library, of_b = _library_of(type(a)), _library_of(type(b))
    if library is None or library is not of_b:
        like = b if library is None else a
        library = library or of_b or NUMPY
        a, b = in_library(library, a, like), in_library(library, b, like)
    letter = _PROMOTED[library.letter(a) + library.letter(b)]
    return library, library.convert(a, letter), library.convert(b, letter)


def pivots(library: Library, piv: Array, like: Array) -> Array:
    piv = in_library(library, piv, like)
    if not library.is_integral(piv):
        raise TypeError(f"piv must hold integers, not {piv.dtype}")
    # A pivot that is far out of range must not wrap around to a valid one.
    return library.convert(piv.clip(-1, 2**31 - 2) if piv.itemsize > 4 else piv, "i")


def begin(function: str, library: Library, check_finite: bool, return_info: bool, *arrays: Array) -> _core.Call:
    """Start a call that has no derivative with respect to `arrays`."""
    if library is not NUMPY and any(map(library.tracks, arrays)):
        raise NotImplementedError(
            f"{function} is not differentiable: only solve and solve_banded are. Detach the tensor first."
        )
    return _core.Call(function, library, engine.get(), bool(check_finite), bool(return_info))


def choose(function: str, argument: str, value: object, choices: Mapping[object, Choice]) -> Choice:
    try:
        return choices[value]
    except (KeyError, TypeError):
        allowed = ", ".join(map(repr, choices))
        raise ValueError(f"{function}: {argument} = {value!r}, but must be one of {allowed}") from None
