"""Order on a GPU."""

import numpy as np
import pytest
from support import assert_close, band, random, regular, require

import basalt

torch = require("torch")
pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="no GPU")

BUSY_CYCLES = 10**9


def test_pytorch_calls_only_enqueue_on_the_current_stream(rng):
    ab, a = band(rng, (500,), 2, 3, 30)
    b = random(rng, (500, 30, 1))
    given = [torch.tensor(array, device="cuda") for array in (ab, a, b)]
    late = [torch.zeros_like(tensor) for tensor in given]
    torch.cuda.synchronize()

    def solves():
        options = {"return_info": True}
        return basalt.solve_banded((2, 3), late[0], late[2], **options), basalt.solve(late[1], late[2], **options)

    with torch.cuda.stream(stream := torch.cuda.Stream()):
        solves()
        torch.cuda._sleep(BUSY_CYCLES)
        for target, source in zip(late, given, strict=True):
            target.copy_(source)
        answers = solves()
        assert not stream.query()
        for x, info in answers:
            assert_close(x.numpy(force=True), np.linalg.solve(a, b))
            assert not info.any()


def test_cupy_calls_only_enqueue_on_the_current_stream(rng):
    cupy = pytest.importorskip("cupy")
    a = regular(rng, (500,), 8)
    given, late = cupy.array(a), cupy.zeros(a.shape)
    cupy.cuda.Device().synchronize()
    with cupy.cuda.Stream(non_blocking=True) as stream:
        basalt.inv(late, return_info=True)
        with torch.cuda.stream(torch.cuda.ExternalStream(stream.ptr)):
            torch.cuda._sleep(BUSY_CYCLES)
        late[...] = given
        x, _ = basalt.inv(late, return_info=True)
        assert not stream.done
        assert_close(x.get(), np.linalg.inv(a))


def test_a_graph_replays_on_new_data(rng):
    a, b = (torch.tensor(array, device="cuda") for array in (regular(rng, (64,), 70), random(rng, (64, 70, 2))))
    stream, graph = torch.cuda.Stream(), torch.cuda.CUDAGraph()
    torch.cuda.synchronize()
    with torch.cuda.stream(stream):
        basalt.solve(a, b)
    with torch.cuda.graph(graph, stream=stream):
        x, _ = basalt.solve(a, b, return_info=True)
    a.copy_(torch.tensor(regular(rng, (64,), 70)))
    graph.replay()
    assert_close(x.numpy(force=True), np.linalg.solve(a.numpy(force=True), b.numpy(force=True)))


def test_calls_go_on_after_freeing_workspaces(rng):
    a = torch.tensor(regular(rng, (4,), 200), device="cuda")
    before = basalt.inv(a)
    basalt.free_workspaces()
    assert torch.equal(basalt.inv(a), before)


def test_devices_do_not_mix():
    with pytest.raises(ValueError, match="b is on the CPU, but a is on GPU 0"):
        basalt.solve(torch.eye(2, device="cuda"), torch.ones(2))
