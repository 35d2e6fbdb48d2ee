"""PyTorch's tensors."""

import torch
from torch.autograd.forward_ad import unpack_dual
from torch.fx.experimental.proxy_tensor import get_proxy_mode
from torch.utils.dlpack import to_dlpack

from ._library import Array, Library

_DTYPES = {"s": torch.float32, "d": torch.float64, "c": torch.complex64, "z": torch.complex128, "i": torch.int32}
_LETTERS = {dtype: letter for letter, dtype in _DTYPES.items() if letter != "i"}


def _is_traced() -> bool:
    """Return whether a trace is being recorded, which would hold only the allocation of the results."""
    # get_proxy_mode is too slow for every tensor.
    has_modes = torch._C._len_torch_dispatch_stack() or torch._C._is_torch_function_mode_enabled()
    return bool(torch._C._is_tracing() or (has_modes and get_proxy_mode() is not None))


class Torch(Library):
    name = "PyTorch"

    def letter(self, array: Array) -> str:
        dtype = array.dtype
        return _LETTERS.get(dtype) or ("c" if dtype.is_complex else "s" if dtype.is_floating_point else "d")

    def is_integral(self, array: Array) -> bool:
        return not (array.dtype.is_complex or array.dtype.is_floating_point)

    def adopt(self, host: Array, like: Array) -> Array:
        return torch.tensor(host, device=like.device)

    def convert(self, array: Array, letter: str) -> Array:
        dtype = _DTYPES[letter]
        return array if array.dtype is dtype else array.to(dtype)

    def tracks(self, array: Array) -> bool:
        return (array.requires_grad and torch.is_grad_enabled()) or unpack_dual(array).tangent is not None

    def export(self, array: Array) -> object:
        if _is_traced():
            raise TypeError("Basalt cannot be traced by torch.jit.trace or make_fx: call it outside them")
        # DLPack cannot say that a tensor is lazily conjugated or negated.
        if array.is_conj() or array.is_neg():
            array = array.resolve_conj().resolve_neg()
        # Autograd's zero gradients have no memory.
        if array._is_zerotensor():
            array = torch.zeros(array.shape, dtype=array.dtype, device=array.device)
        return to_dlpack(array)

    def export_new(self, array: Array) -> object:
        return to_dlpack(array)

    def give_up(self, array: Array) -> bool:
        if array.requires_grad or array.is_conj() or array.is_neg() or array._is_zerotensor():
            return False
        # A backward pass that saved the tensor then raises, instead of using what has become of it.
        torch.autograd.graph.increment_version(array)
        return True

    def stream(self, device: int) -> int:
        # torch.cuda.current_stream takes longer than the rest of the call.
        return int(torch._C._cuda_getCurrentRawStream(device))

    def empty(self, like: Array, shape: tuple[int, ...], letter: str) -> Array:
        return like.new_empty(shape, dtype=_DTYPES[letter])

    def identity(self, like: Array, n: int) -> Array:
        return torch.eye(n, dtype=torch.float32, device=like.device)

    def transpose(self, array: Array) -> Array:
        return array.mT


LIBRARY = Torch()
