"""Prints a case file for basalt-bench: a seeded sample of every routine, precision, option, size and count."""

import argparse
import random
from itertools import product

# Just past the edges of the kernels' size classes.
ORDERS = (2, 3, 5, 9, 13, 17, 25, 33, 49, 65, 97, 129, 257)
WIDTHS = (0, 1, 2, 3, 5, 9, 13, 17, 33, 65)
COUNTS = (1, 10, 1000, 1_000_000)

# Each routine's choices for each of its letter arguments.
LETTERS = {
    **dict.fromkeys(("gbtrf", "gbtrs", "gbsv", "gtsv", "getrf", "gesv", "getri", "inverse"), ()),
    **dict.fromkeys(("geqrf", "gelqf", "ungqr", "unglq", "ger", "gerc"), ()),
    **dict.fromkeys(("pbtrf", "pbtrs", "pbsv", "potrf", "potrs", "posv"), ("lu",)),
    **dict.fromkeys(("getrs", "gemv"), ("ntc",)),
    **dict.fromkeys(("unmqr", "unmlq"), ("lr", "nc")),
    **dict.fromkeys(("symm", "hemm"), ("lr", "lu")),
    **dict.fromkeys(("trmm", "trsm"), ("lr", "lu", "ntc", "nu")),
    "gels": ("nc",),
    "gemm": ("ntc", "ntc"),
    "syrk": ("lu", "nt"),
    "herk": ("lu", "nc"),
}


def draw_case(draw: random.Random, routine: str, most_work: float) -> str:
    letters = "".join(draw.choice(list(product(*LETTERS[routine]))))
    name = f"{routine}_{letters}" if letters else routine
    while True:
        is_band = routine[:2] in ("gb", "pb", "gt")
        n = draw.choice(ORDERS) * (4 if is_band else 1)
        kl, ku = (min(draw.choice(WIDTHS), n - 1) if is_band else 0 for _ in range(2))
        nrhs = draw.choice((1, 1, 3, 17))
        count = draw.choice(COUNTS)
        column = 2 * kl + ku + 1 if is_band else n
        # Moving an entry costs about as much as twenty products.
        if count * n * (column + nrhs) * (20 + nrhs + (kl if is_band else n)) <= most_work:
            return f"{name},{draw.choice('sdcz')},{n},{n},{n},{kl},{ku},{nrhs},{count}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--each", type=int, default=24, help="cases a routine")
    parser.add_argument("--most-work", type=float, default=3e8, help="about the products of the largest case")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    draw = random.Random(options.seed)
    print("routine,prec,m,n,k,kl,ku,nrhs,batch")
    for routine in LETTERS:
        for _ in range(options.each):
            print(draw_case(draw, routine, max(options.most_work, 1e4)))


if __name__ == "__main__":
    main()
