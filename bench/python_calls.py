"""Times each Python function beside the same work through the C interface, and beside its peer. Prints CSV.

The peer is NumPy or SciPy on the CPU, and torch.linalg on a GPU. Inputs are in C order, and options have their
defaults. The C interface gets LAPACK's layout, in arrays that are refilled outside the timing.
"""

import argparse
import ctypes
import functools
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import scipy.linalg

import basalt

Work = Callable[[], object]

DTYPES = {"s": "float32", "d": "float64", "c": "complex64", "z": "complex128"}


@dataclass
class Case:
    name: str
    ours: Work
    peer: Callable[[int], object] | None
    """Works on so many members."""
    routines: list[tuple[Any, ...]] = field(default_factory=list)
    """Calls of the C interface, less the queue and the count."""
    refills: list[tuple[Any, Any]] = field(default_factory=list)


class Machine:
    def __init__(self, is_gpu: bool, precision: str, clock: Callable[[], float]) -> None:
        self.precision = precision
        self.clock = clock
        self.is_gpu = is_gpu
        self.library = ctypes.CDLL("libbasalt.so.0")
        self.queue = ctypes.c_void_p()
        self.xp: Any = np
        if is_gpu:
            import torch

            self.xp = torch
            self.library.basalt_queue_create_cuda(0, None, ctypes.byref(self.queue))
        else:
            self.library.basalt_queue_create_cpu(0, ctypes.byref(self.queue))
        self.options = {"dtype": getattr(self.xp, DTYPES[precision]), "device": "cuda" if is_gpu else "cpu"}

    def random(self, *shape: int) -> Any:
        if self.is_gpu:
            return self.xp.randn(shape, **self.options)
        real, imaginary = np.random.default_rng(shape).standard_normal((2, *shape))
        return (real + 1j * imaginary if self.precision in "cz" else real).astype(DTYPES[self.precision])

    def integers(self, *shape: int) -> Any:
        return self.xp.empty(shape, dtype=self.xp.int32, device=self.options["device"])

    def seconds(self, work: Work, prepare: Work = lambda: None) -> float:
        """Return the least time of a call, from at least 3 and from 0.05 s of them."""
        wait = self.xp.cuda.synchronize if self.is_gpu else lambda: None
        times: list[float] = []
        began = self.clock()
        while len(times) < 3 or self.clock() - began < 0.05:
            prepare()
            wait()
            start = self.clock()
            work()
            wait()
            times.append(self.clock() - start)
        return min(times)

    def seconds_of_peer(self, peer: Callable[[int], object], count: int) -> float:
        """Scale up from a part of the batch, if that already takes long enough to hide what a call costs."""
        some = min(count, 16)
        while (seconds := self.seconds(functools.partial(peer, some))) < 0.02 and some < count:
            some = min(count, 8 * some)
        return seconds * count / some

    def seconds_in_c(self, case: Case, count: int) -> float:
        def convert(value: Any) -> Any:
            if value is None:
                return ctypes.c_void_p()
            if isinstance(value, int | bytes):
                return ctypes.c_int64(value) if isinstance(value, int) else ctypes.c_char(value)
            return ctypes.c_void_p(value.data_ptr() if self.is_gpu else value.ctypes.data)

        calls = [
            (self.library[f"basalt_{self.precision}{name}_strided"], [self.queue, *map(convert, (*arguments, count))])
            for name, *arguments in case.routines
        ]

        def refill() -> None:
            for target, source in case.refills:
                target[...] = source

        def run() -> None:
            for function, arguments in calls:
                if function(*arguments) != 0:
                    raise RuntimeError(f"{function.__name__} failed")

        return self.seconds(run, refill)


def dense_cases(machine: Machine, n: int, count: int) -> Iterator[Case]:
    xp = machine.xp
    a, b = machine.random(count, n, n), machine.random(count, n, 1)
    # In single precision, some of many random matrices would be judged rank deficient.
    a += 2 * n**0.5 * xp.eye(n, **machine.options) * (machine.precision in "sc")
    definite = a @ a.mT.conj() + n * xp.eye(n, **machine.options)
    work, x, tau = (xp.empty_like(array) for array in (a, b, b))
    piv, info = machine.integers(count, n), machine.integers(count)
    matrix, vector, refills = (work, n, n * n), (x, n, n), [(work, a.mT), (x, b)]
    peers = xp.linalg
    lapack = peers if machine.is_gpu else scipy.linalg
    factors = basalt.lu_factor(a)
    their_factors = functools.cache(lambda some: lapack.lu_factor(a[:some]))

    def their_lu_solve(some: int) -> object:
        lu, pivots = their_factors(some)
        return peers.lu_solve(lu, pivots, b[:some]) if machine.is_gpu else lapack.lu_solve((lu, pivots), b[:some])

    def their_lstsq(some: int) -> object:
        # SciPy's default is the slower SVD.
        options = {} if machine.is_gpu else {"lapack_driver": "gelsy"}
        return lapack.lstsq(a[:some], b[:some], **options)

    gesv = ("gesv", n, 1, *matrix, piv, n, *vector, info)
    yield Case("solve", lambda: basalt.solve(a, b), lambda some: peers.solve(a[:some], b[:some]), [gesv], refills)
    yield Case("solve with info", lambda: basalt.solve(a, b, return_info=True), None, [gesv], refills)
    inverse = ("inverse", n, *matrix, *matrix, None, None, info)
    yield Case("inv", lambda: basalt.inv(a), lambda some: peers.inv(a[:some]), [inverse], refills)
    potrf = ("potrf", b"L", n, *matrix, info)
    yield Case(
        "cholesky",
        lambda: basalt.cholesky(definite, True),
        lambda some: peers.cholesky(definite[:some]),
        [potrf],
        [(work, definite)],
    )
    qr = [("geqrf", n, n, *matrix, tau, n), ("ungqr", n, n, n, *matrix, tau, n)]
    yield Case("qr", lambda: basalt.qr(a), lambda some: peers.qr(a[:some]), qr, refills)
    yield Case("lq", lambda: basalt.lq(a), None, qr, refills)
    getrf = ("getrf", n, n, *matrix, piv, n, info)
    yield Case("slogdet", lambda: basalt.slogdet(a), lambda some: peers.slogdet(a[:some]), [getrf], refills)
    yield Case("lu_factor", lambda: basalt.lu_factor(a), lambda some: lapack.lu_factor(a[:some]), [getrf], refills)
    getrs = ("getrs", b"N", n, 1, *matrix, piv, n, *vector, info)
    yield Case("lu_solve", lambda: basalt.lu_solve(factors, b), their_lu_solve, [getrs], [(x, b)])
    gels = ("gels", b"N", n, n, 1, *matrix, *vector, info)
    yield Case("lstsq", lambda: basalt.lstsq(a, b), their_lstsq, [gels], refills)


def band_cases(machine: Machine, kl: int, ku: int, n: int, count: int) -> Iterator[Case]:
    xp, ld = machine.xp, 2 * kl + ku + 1
    ab, b = machine.random(count, kl + ku + 1, n), machine.random(count, n, 1)
    work, x = xp.zeros((count, n, ld), **machine.options), xp.empty_like(b)
    piv, info = machine.integers(count, n), machine.integers(count)
    matrix, vector, refills = (work, ld, ld * n, piv, n), (x, n, n), [(work[..., kl:], ab.mT), (x, b)]
    factors = basalt.lu_factor_banded((kl, ku), ab)

    def peer(some: int) -> object:
        return [scipy.linalg.solve_banded((kl, ku), ab[k], b[k]) for k in range(some)]

    gbsv = ("gbsv", n, kl, ku, 1, *matrix, *vector, info)
    yield Case(
        f"solve_banded {kl} {ku}",
        lambda: basalt.solve_banded((kl, ku), ab, b),
        None if machine.is_gpu else peer,
        [gbsv],
        refills,
    )
    yield Case(
        f"solve_banded {kl} {ku} with info",
        lambda: basalt.solve_banded((kl, ku), ab, b, return_info=True),
        None,
        [gbsv],
        refills,
    )
    gbtrf = ("gbtrf", n, n, kl, ku, *matrix, info)
    yield Case(f"lu_factor_banded {kl} {ku}", lambda: basalt.lu_factor_banded((kl, ku), ab), None, [gbtrf], refills)
    gbtrs = ("gbtrs", b"N", n, kl, ku, 1, *matrix, *vector, info)
    yield Case(f"BandLU.solve {kl} {ku}", lambda: factors.solve(b), None, [gbtrs], [(x, b)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--gpu", action="store_true")
    parser.add_argument("--cpu-time", action="store_true", help="for one thread on a busy machine")
    parser.add_argument("--precision", choices=DTYPES, default="d")
    parser.add_argument("--orders", type=int, nargs="+", default=[128, 64, 32, 16, 8, 4])
    parser.add_argument("--count", type=int, help="members of every batch, in place of a fixed amount of data")
    parser.add_argument("--only", default="", help="the start of the functions' names")
    options = parser.parse_args()
    machine = Machine(options.gpu, options.precision, time.process_time if options.cpu_time else time.perf_counter)
    entries = 2**25 if options.gpu else 2**22

    def report(cases: Iterator[Case], n: int, count: int) -> None:
        for case in cases:
            in_c = machine.seconds_in_c(case, count)
            if case.name.startswith(options.only):
                ours = machine.seconds(case.ours)
                peer = machine.seconds_of_peer(case.peer, count) if case.peer else np.nan
                sys.stdout.write(f"{case.name},{n},{count},{ours * 1e6:.1f},{in_c * 1e6:.1f},{peer * 1e6:.1f}\n")

    sys.stdout.write("function,n,count,us,c_us,peer_us\n")
    report(dense_cases(machine, 4, 1), 4, 1)
    report(band_cases(machine, 1, 1, 4, 1), 4, 1)
    for kl, ku, n in (1, 1, 128), (2, 3, 512), (10, 7, 256):
        count = options.count or 2 * entries // ((kl + ku + 1) * n)
        report(band_cases(machine, kl, ku, n, count), n, count)
    for n in options.orders:
        count = options.count or entries // n**2
        report(dense_cases(machine, n, count), n, count)


if __name__ == "__main__":
    main()
