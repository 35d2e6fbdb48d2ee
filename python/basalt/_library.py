"""What Basalt needs of an array library, and NumPy's version of it.

Types go by their letters: s, d, c and z as in BLAS, and i for 32-bit integers.
"""

from typing import Any, TypeAlias

import numpy as np

Array: TypeAlias = Any
"""An array of NumPy, PyTorch, CuPy or JAX. As an input, also nested lists."""

DTYPES: dict[str, np.dtype[Any]] = {
    letter: np.dtype(name)
    for letter, name in zip("sdczi", ("float32", "float64", "complex64", "complex128", "int32"), strict=True)
}
_LETTERS = {dtype: letter for letter, dtype in DTYPES.items() if letter != "i"}


class Library:
    """NumPy. The other libraries override what differs."""

    name = "NumPy"
    is_immutable = False
    """Whether results must be made outside the library, and given to `take` when they are complete."""

    def letter(self, array: Array) -> str:
        """Return the type that an array is solved in."""
        dtype = array.dtype
        letter = _LETTERS.get(dtype)
        if letter is not None:
            return letter
        if dtype.kind in "biu":
            return "d"
        if dtype.kind == "f" and dtype.itemsize <= 8:
            return "d" if dtype.itemsize == 8 else "s"
        if dtype.kind == "c" and dtype.itemsize <= 16:
            return "z" if dtype.itemsize == 16 else "c"
        raise TypeError(f"Basalt takes numbers of at most double precision, not {dtype}")

    def is_integral(self, array: Array) -> bool:
        return array.dtype.kind in "iu"

    def adopt(self, host: Array, like: Array) -> Array:
        """Return a NumPy array as one of this library, on the device of `like`."""
        return host

    def convert(self, array: Array, letter: str) -> Array:
        """Return an array in a type and in a form that DLPack can describe, without a copy if it is so."""
        dtype = DTYPES[letter]
        if array.dtype == dtype:
            flags = array.flags
            if flags.aligned and (flags.forc or all(step % dtype.itemsize == 0 for step in array.strides)):
                return array
        return array.astype(dtype)

    def tracks(self, array: Array) -> bool:
        """Return whether the caller expects derivatives with respect to an array."""
        return False

    def export(self, array: Array) -> object:
        """Return a DLPack capsule or producer whose entries are ready on `stream`."""
        return array

    def export_new(self, array: Array) -> object:
        """Return the same for a result of `empty`, which needs no checks."""
        return self.export(array)

    def give_up(self, array: Array) -> bool:
        """Return whether an array can be overwritten, and if so prepare for that."""
        return bool(array.flags.writeable)

    def stream(self, device: int) -> int:
        """Return the caller's current cudaStream_t."""
        return 0

    def empty(self, like: Array, shape: tuple[int, ...], letter: str) -> Array:
        return np.empty(shape, DTYPES[letter])

    def identity(self, like: Array, n: int) -> Array:
        """Return one in single precision, without waiting for a stream."""
        return self.adopt(np.eye(n, dtype=DTYPES["s"]), like)

    def take(self, producer: object, like: Array) -> Array:
        raise NotImplementedError

    def transpose(self, array: Array) -> Array:
        return array.swapaxes(-1, -2)


LIBRARY = Library()
