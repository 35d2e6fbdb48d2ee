"""Derivatives of solves, for PyTorch.

With x = A^-1 b and a gradient g of x, that of b is y = A^-H g, and that of A is -y x^H where A has entries. The
backward pass is made of differentiable steps, so it has derivatives too. It factors again, and keeps no factors.
"""

import abc
import math
from dataclasses import dataclass, replace
from typing import Any

import torch
from torch import Tensor

from . import _core
from ._core import Mirror
from ._structures import ALL, GENERAL, Structure
from ._torch import LIBRARY


class Operator(abc.ABC):
    """How a tensor stands for a batch of matrices."""

    @abc.abstractmethod
    def run(self, a: Tensor, b: Tensor, check_finite: bool, return_info: bool) -> Any:
        """Solve, with no derivative."""

    @abc.abstractmethod
    def adjoint(self, a: Tensor) -> tuple["Operator", Tensor]:
        """Return the conjugate transpose."""

    @abc.abstractmethod
    def outer(self, y: Tensor, x: Tensor) -> Tensor:
        """Return y x^H, as a gradient of the tensor."""

    def solve(self, a: Tensor, b: Tensor, check_finite: bool, return_info: bool) -> Any:
        return _Solve.apply(self, a, b, bool(check_finite), bool(return_info))


@dataclass(frozen=True)
class Dense(Operator):
    structure: Structure
    engine: object

    def run(self, a: Tensor, b: Tensor, check_finite: bool, return_info: bool) -> Any:
        call = _core.Call("solve", LIBRARY, self.engine, check_finite, return_info)
        return call.solve(a, b, self.structure.native, False, False)

    def adjoint(self, a: Tensor) -> tuple[Operator, Tensor]:
        return (self if self.structure is GENERAL else replace(self, structure=self.structure.transposed)), a.mH

    def outer(self, y: Tensor, x: Tensor) -> Tensor:
        product = y @ x.mH
        mirror = self.structure.mirror
        if mirror is not Mirror.NONE:
            # Each entry off the diagonal stands for two.
            image = product.mT if mirror is Mirror.SYMMETRIC else product.mH
            product = product + image - torch.diag_embed((product + image).diagonal(dim1=-2, dim2=-1)) / 2
        if self.structure.kl != ALL:
            product = product.triu(-self.structure.kl)
        return product if self.structure.ku == ALL else product.tril(self.structure.ku)


@dataclass(frozen=True)
class Band(Operator):
    kl: int
    ku: int
    is_adjoint: bool = False

    def run(self, a: Tensor, b: Tensor, check_finite: bool, return_info: bool) -> Any:
        call = _core.Call("solve_banded", LIBRARY, None, check_finite, return_info)
        return call.solve_banded(self.kl, self.ku, a, b, _core.Op.C if self.is_adjoint else _core.Op.N, False)

    def adjoint(self, a: Tensor) -> tuple[Operator, Tensor]:
        return replace(self, is_adjoint=not self.is_adjoint), a

    def outer(self, y: Tensor, x: Tensor) -> Tensor:
        if self.is_adjoint:
            y, x = x, y
        n = x.shape[-2]
        padded = torch.nn.functional.pad(y, (0, 0, self.ku, self.kl))
        diagonals = [torch.linalg.vecdot(x, padded[..., row : row + n, :]) for row in range(self.kl + self.ku + 1)]
        return torch.stack(diagonals, dim=-2)


def _side_by_side(x: Tensor, batch: torch.Size) -> Tensor:
    """Return the members of `x` that share one member of `batch` as the columns of one matrix."""
    sizes = (1,) * (x.ndim - 2 - len(batch)) + tuple(batch)
    shared = [dimension for dimension, size in enumerate(sizes) if size != x.shape[dimension]]
    columns = math.prod(x.shape[dimension] for dimension in shared) * x.shape[-1]
    return x.movedim(shared, list(range(-len(shared), 0))).reshape(*batch, x.shape[-2], columns)


class _Solve(torch.autograd.Function):  # type: ignore[misc]
    @staticmethod
    def forward(operator: Operator, a: Tensor, b: Tensor, check_finite: bool, return_info: bool) -> Any:
        answer = operator.run(a, b, check_finite, return_info)
        # PyTorch forbids changing an output in place if it is a view.
        return (answer[0].detach(), answer[1]) if return_info else answer.detach()

    @staticmethod
    def setup_context(ctx: Any, inputs: tuple[Any, ...], output: Any) -> None:
        ctx.operator, a, b, _, return_info = inputs
        ctx.b_shape = b.shape
        ctx.save_for_backward(a, output[0] if return_info else output)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor, *_: Tensor) -> tuple[Tensor | None, ...]:
        a, x = ctx.saved_tensors
        is_vector = len(ctx.b_shape) == 1
        if is_vector:
            x, gradient = x.unsqueeze(-1), gradient.unsqueeze(-1)
        adjoint, entries = ctx.operator.adjoint(a)
        y, _info = adjoint.solve(entries, gradient, False, True)
        of_a = None
        if ctx.needs_input_grad[1]:
            of_a = -ctx.operator.outer(_side_by_side(y, a.shape[:-2]), _side_by_side(x, a.shape[:-2]))
        of_b = (y.squeeze(-1) if is_vector else y).sum_to_size(ctx.b_shape) if ctx.needs_input_grad[2] else None
        return None, of_a, of_b, None, None
