import numpy as np
import pytest
from support import assert_close, band, random, regular, require

import basalt

torch = require("torch")

BATCHES = [((), (4,)), ((2,), (2, 4, 2)), ((), (3, 4, 1)), ((2,), (4,)), ((2, 1), (2, 4, 1))]


def check_gradients(function, tensors, *arrays):
    inputs = [tensors.put(array).requires_grad_() for array in arrays]
    assert torch.autograd.gradcheck(function, inputs)
    assert torch.autograd.gradgradcheck(function, inputs, fast_mode=True)


@pytest.mark.parametrize("kind", [np.float64, np.complex128])
@pytest.mark.parametrize(("batch", "of_b"), BATCHES)
def test_gradients_of_solve(tensors, rng, kind, batch, of_b):
    check_gradients(basalt.solve, tensors, regular(rng, batch, 4, kind), random(rng, of_b, kind))


@pytest.mark.parametrize("kind", [np.float64, np.complex128])
@pytest.mark.parametrize(("batch", "of_b"), BATCHES)
@pytest.mark.parametrize("widths", [(2, 1), (0, 5)])
def test_gradients_of_solve_banded(tensors, rng, kind, batch, of_b, widths):
    ab = np.nan_to_num(band(rng, batch, *widths, 4, kind)[0])
    check_gradients(lambda ab, b: basalt.solve_banded(widths, ab, b), tensors, ab, random(rng, of_b, kind))


@pytest.mark.parametrize("flipped", [False, True])
@pytest.mark.parametrize("assume_a", ["diagonal", "tridiagonal", "lower triangular", "sym", "her", "pos"])
def test_gradients_follow_the_structure(tensors, rng, assume_a, flipped):
    a, b = random(rng, (3, 3), np.complex128) + 9 * np.eye(3), random(rng, (3,), np.complex128)
    check_gradients(lambda a, b: basalt.solve(a, b, assume_a=assume_a, transposed=flipped), tensors, a, b)


def test_gradients_come_with_info_and_mixed_types(tensors, rng):
    a = tensors.put(regular(rng, (2,), 3)).requires_grad_()
    b = tensors.put(random(rng, (3, 2), np.complex128))
    x, info = basalt.solve(a, b, overwrite_a=True, return_info=True)
    assert not info.any()
    (ours,) = torch.autograd.grad(x.abs().sum(), a)
    (theirs,) = torch.autograd.grad(torch.linalg.solve(a.to(b.dtype), b).abs().sum(), a)
    assert_close(tensors.get(ours), tensors.get(theirs))


REFUSERS = [
    *(basalt.inv, basalt.cholesky, basalt.slogdet, basalt.lu_factor, basalt.qr, basalt.lq),
    lambda a: basalt.lstsq(a, a.detach()),
    lambda a: basalt.lstsq(a.detach(), a),
    lambda a: basalt.lu_solve((a, [0, 1]), a.detach()),
    lambda a: basalt.lu_solve(basalt.lu_factor(a.detach()), a),
    lambda a: basalt.lu_factor_banded((0, 1), a + 1),
    lambda a: basalt.lu_factor_banded((0, 1), a.detach() + 1).solve(a),
]


@pytest.mark.parametrize("function", REFUSERS)
def test_nothing_detaches_silently(function):
    a = torch.eye(2, requires_grad=True)
    with pytest.raises(NotImplementedError, match="not differentiable"):
        function(a)
    with torch.no_grad():
        assert function(a) is not None


def test_forward_mode_is_refused():
    with torch.autograd.forward_ad.dual_level():
        a = torch.autograd.forward_ad.make_dual(torch.eye(2), torch.ones(2, 2))
        for function in basalt.inv, lambda a: basalt.solve(a, torch.ones(2)):
            with pytest.raises(NotImplementedError):
                function(a)


def test_lazy_conjugates_and_negations_count(tensors, rng):
    a = regular(rng, (), 3, np.complex128) * (1 + 1j)
    assert_close(tensors.get(basalt.inv(tensors.put(a).mH, overwrite_a=True)), np.linalg.inv(a.conj().T))
    assert_close(tensors.get(basalt.inv(tensors.put(a).conj().imag)), np.linalg.inv(-a.imag))


def test_autograd_notices_an_overwritten_tensor():
    weight, b = torch.ones(2, requires_grad=True), torch.ones(2)
    loss = (weight * b).sum()
    basalt.solve(2 * torch.eye(2), b, overwrite_b=True)
    with pytest.raises(RuntimeError, match="inplace"):
        loss.backward()


def test_parameters_and_inference_mode():
    with torch.inference_mode():
        x = basalt.solve(torch.nn.Parameter(2 * torch.eye(2)), torch.ones(2), overwrite_b=True)
    assert x.tolist() == [0.5, 0.5]


def test_a_zero_gradient_has_no_memory(tensors):
    a = tensors.put(np.eye(2)).requires_grad_()
    torch.sgn(basalt.solve(a, tensors.put(np.ones(2)))).sum().backward()
    np.testing.assert_array_equal(tensors.get(a.grad), np.zeros((2, 2)))


@pytest.mark.filterwarnings("ignore")
def test_traces_are_refused():
    from torch.fx.experimental.proxy_tensor import make_fx

    arguments = (torch.eye(3), torch.ones(3))
    with pytest.raises(TypeError, match="cannot be traced"):
        torch.jit.trace(lambda a, b: basalt.solve(a, b), arguments)
    for pre_dispatch in False, True:
        with pytest.raises(TypeError, match="cannot be traced"):
            make_fx(lambda a, b: basalt.solve(a, b), pre_dispatch=pre_dispatch)(*arguments)


def test_the_gradient_of_a_shared_matrix_is_made_once():
    # A gradient for each member would take 20 GB.
    n, count = 500, 10_000
    a = torch.eye(n, dtype=torch.float64, requires_grad=True)
    b = torch.zeros(count, n, 1, dtype=torch.float64)
    b[:, 0] = 1
    basalt.solve(a, b)[:, 1].sum().backward()
    assert a.grad[1, 0] == -count
    assert a.grad.count_nonzero() == 1
