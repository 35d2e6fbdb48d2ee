"""Times the cases of sweep_cases.py through the C interface on one CPU thread, with and without padding. Prints CSV.

The floor is the longer of two times: to move each operand once, and to do the routine's products at the rate of a
large gemm. Matrices have dominant diagonals, so no rows are swapped.
"""

import argparse
import csv
import ctypes
import functools
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

DTYPES = {"s": np.float32, "d": np.float64, "c": np.complex64, "z": np.complex128}

# A routine's arguments after its letters. A is square and B has nrhs columns; x is a vector with an increment.
# The numbers are its products in units of n^3 and of n^2 nrhs, where a band's width stands for all but one n.
ROUTINES = {
    "gbtrf": ("n n kl ku band pivots info", 1, 0),
    "gbtrs": ("plain n kl ku nrhs band pivots B info", 0, 2),
    "gbsv": ("n kl ku nrhs band pivots B info", 1, 2),
    "gtsv": ("n nrhs small large small B info", 0, 0),
    "pbtrf": ("n kl hermitian info", 1 / 2, 0),
    "pbtrs": ("n kl nrhs hermitian B info", 0, 2),
    "pbsv": ("n kl nrhs hermitian B info", 1 / 2, 2),
    "getrf": ("n n A pivots info", 1 / 3, 0),
    "getrs": ("n nrhs A pivots B info", 0, 1),
    "gesv": ("n nrhs A pivots B info", 1 / 3, 1),
    "getri": ("n A pivots info", 2 / 3, 0),
    "inverse": ("n A A null null info", 1, 0),
    "potrf": ("n A info", 1 / 6, 0),
    "potrs": ("n nrhs A B info", 0, 1),
    "posv": ("n nrhs A B info", 1 / 6, 1),
    **dict.fromkeys(("geqrf", "gelqf"), ("n n A small", 2 / 3, 0)),
    **dict.fromkeys(("ungqr", "unglq"), ("n n n A small", 2 / 3, 0)),
    **dict.fromkeys(("unmqr", "unmlq"), ("n n n A small A", 1, 0)),
    "gels": ("n n nrhs A B info", 2 / 3, 3 / 2),
    "gemm": ("n n n scalar A A scalar A", 1, 0),
    "gemv": ("n n scalar A x scalar x", 0, 0),
    **dict.fromkeys(("ger", "gerc"), ("n n scalar x x A", 0, 0)),
    **dict.fromkeys(("symm", "hemm"), ("n n scalar A A scalar A", 1, 0)),
    "syrk": ("n n scalar A scalar A", 1 / 2, 0),
    "herk": ("n n real A real A", 1 / 2, 0),
    **dict.fromkeys(("trmm", "trsm"), ("n n scalar A A", 1 / 2, 0)),
}


def least_seconds(work: Callable[[], object], prepare: Callable[[], object] = lambda: None) -> float:
    times: list[float] = []
    while len(times) < 3 or sum(times) < 2e-3:
        prepare()
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


@functools.cache
def products_a_second(precision: str) -> float:
    a = np.ones((1024, 1024), DTYPES[precision])
    return 1024**3 / least_seconds(lambda: a @ a)


@dataclass(frozen=True)
class Case:
    routine: str
    letters: str
    precision: str
    sizes: dict[str, int]
    count: int

    def member(self, kind: str, padding: int) -> np.ndarray:
        """Return an array argument's member, with a row for each of LAPACK's columns."""
        n, kl, ku = (self.sizes[name] for name in ("n", "kl", "ku"))
        if kind == "pivots":
            return np.arange(1, n + 1, dtype=np.int32)
        rows = {"band": 2 * kl + ku + 1, "hermitian": kl + 1, "A": n, "B": n}.get(kind)
        shape = (n,) if rows is None else (self.sizes["nrhs"] if kind == "B" else n, rows + padding)
        member = np.random.default_rng(0).uniform(0.2 / n, 0.4 / n, shape).astype(DTYPES[self.precision])
        diagonals: dict[str, Any] = {"band": kl + ku, "hermitian": 0 if self.letters == "l" else kl, "A": np.arange(n)}
        if kind in diagonals:
            member[np.arange(n), diagonals[kind]] = 1
        return member + 1 if kind == "large" else member

    def scalar(self, is_real: bool) -> Any:
        part = ctypes.c_float if self.precision in "sc" else ctypes.c_double
        fields = [(name, part) for name in (("re",) if is_real or self.precision in "sd" else ("re", "im"))]
        return type("Scalar", (ctypes.Structure,), {"_fields_": fields})(0.5)

    def floor_seconds(self, operand_bytes: int) -> float:
        n, kl, ku, nrhs = (self.sizes[name] for name in ("n", "kl", "ku", "nrhs"))
        _, of_cube, of_square = ROUTINES[self.routine]
        lower, upper = {"gb": (kl, ku), "pb": (kl, kl)}.get(self.routine[:2], (n, n))
        products = self.count * n * (of_cube * lower * upper + of_square * (lower + upper) / 2 * nrhs)
        halves = np.ones((2, operand_bytes // 2), np.uint8)
        return max(products / products_a_second(self.precision), least_seconds(lambda: np.copyto(*halves)))


def measure(library: ctypes.CDLL, queue: ctypes.c_void_p, case: Case, padding: int) -> tuple[float, int]:
    """Return the seconds of a call, and the bytes of its operands."""
    info = np.zeros(case.count, np.int32)
    values = {
        "plain": ctypes.c_char(b"n"),
        "null": ctypes.c_void_p(),
        "info": ctypes.c_void_p(info.ctypes.data),
        "scalar": case.scalar(False),
        "real": case.scalar(True),
    } | {name: ctypes.c_int64(size) for name, size in case.sizes.items()}
    arguments: list[Any] = [ctypes.c_char(letter.encode()) for letter in case.letters]
    operands = []
    for kind in ROUTINES[case.routine][0].split():
        if kind in values:
            arguments.append(values[kind])
            continue
        member = case.member(kind, padding)
        batch = np.empty((case.count, *member.shape), member.dtype)
        operands.append((batch, member))
        steps = [member.shape[-1]] if member.ndim == 2 else [1] if kind == "x" else []
        arguments += [ctypes.c_void_p(batch.ctypes.data), *map(ctypes.c_int64, [*steps, member.size])]

    name = "geru" if case.routine == "ger" else case.routine
    call = functools.partial(
        library[f"basalt_{case.precision}{name}_strided"], queue, *arguments, ctypes.c_int64(case.count)
    )

    def refill() -> None:
        for batch, member in operands:
            batch[...] = member

    seconds = least_seconds(call, refill)
    refill()
    if call() != 0 or info.any():
        raise RuntimeError(f"{case} failed")
    return seconds, sum(batch.nbytes for batch, _ in operands)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", type=Path)
    parser.add_argument("--library", default="libbasalt.so.0")
    parser.add_argument("--padding", type=int, default=3, help="rows to add to each leading dimension")
    options = parser.parse_args()
    library = ctypes.CDLL(options.library)
    queue = ctypes.c_void_p()
    library.basalt_queue_create_cpu(1, ctypes.byref(queue))

    output = csv.writer(sys.stdout, lineterminator="\n")
    with options.cases.open(newline="", encoding="utf-8-sig") as file:
        rows = csv.DictReader(file)
        output.writerow([*(rows.fieldnames or ()), "us", "padded_us", "floor_us"])
        for row in rows:
            routine, _, letters = row["routine"].partition("_")
            sizes = {name: int(row[name]) for name in ("n", "kl", "ku", "nrhs")}
            case = Case(routine, letters, row["prec"], sizes, int(row["batch"]))
            packed, operand_bytes = measure(library, queue, case, 0)
            padded, _ = measure(library, queue, case, options.padding)
            times = (packed, padded, case.floor_seconds(operand_bytes))
            output.writerow([*row.values(), *(f"{1e6 * seconds:.2f}" for seconds in times)])


if __name__ == "__main__":
    main()
