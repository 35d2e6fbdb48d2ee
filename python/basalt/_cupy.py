"""CuPy's arrays."""

import cupy

from ._library import DTYPES, Array, Library


class CuPy(Library):
    name = "CuPy"

    def adopt(self, host: Array, like: Array) -> Array:
        with like.device:
            return cupy.asarray(host)

    def convert(self, array: Array, letter: str) -> Array:
        # CuPy's DLPack export divides negative strides as unsigned numbers.
        if array.dtype == DTYPES[letter] and min(array.strides, default=0) >= 0:
            return array
        with array.device:
            return array.astype(DTYPES[letter])

    def export(self, array: Array) -> object:
        # Basalt works on the current stream, so there is nothing to wait for.
        return array.__dlpack__(stream=-1)

    def give_up(self, array: Array) -> bool:
        return True

    def stream(self, device: int) -> int:
        return int(cupy.cuda.get_current_stream(device).ptr)

    def empty(self, like: Array, shape: tuple[int, ...], letter: str) -> Array:
        with like.device:
            return cupy.empty(shape, DTYPES[letter])

    def identity(self, like: Array, n: int) -> Array:
        with like.device:
            return cupy.eye(n, dtype=DTYPES["s"])


LIBRARY = CuPy()
