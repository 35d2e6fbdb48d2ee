"""JAX's arrays. JAX shares no stream, so a call waits for its inputs and for its results."""

import jax
import jax.numpy as jnp

from ._library import DTYPES, Array, Library


class Jax(Library):
    name = "JAX"
    is_immutable = True

    def letter(self, array: Array) -> str:
        if isinstance(array, jax.core.Tracer):
            raise TypeError("Basalt cannot be traced by jax.jit, grad or vmap: call it outside them")
        return "s" if array.dtype == jnp.bfloat16 else super().letter(array)

    def adopt(self, host: Array, like: Array) -> Array:
        return jax.device_put(host, like.device)

    def convert(self, array: Array, letter: str) -> Array:
        # Unless it is told otherwise, JAX has single precision only.
        dtype = jax.dtypes.canonicalize_dtype(DTYPES[letter])
        return array if array.dtype == dtype else array.astype(dtype)

    def export(self, array: Array) -> object:
        return array.block_until_ready().__dlpack__()

    def give_up(self, array: Array) -> bool:
        return False

    def take(self, producer: object, like: Array) -> Array:
        # A thread of JAX's that freed Basalt's memory would need the GIL, and abort if Python were exiting.
        with jax.ensure_compile_time_eval():
            borrowed = jnp.from_dlpack(producer)
            array = jnp.array(borrowed, copy=True).block_until_ready()
        # DLPack has one CPU, where JAX may have several.
        return array if array.device == like.device else jax.device_put(array, like.device)


LIBRARY = Jax()
