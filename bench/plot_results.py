"""Plots the output of basalt-bench: each case's speed-up over its peer, by routine."""

import argparse
import csv
from collections import defaultdict
from pathlib import Path
from statistics import geometric_mean

import matplotlib.pyplot as plt


def read_speed_ups(path: Path) -> dict[str, list[float]]:
    speed_ups = defaultdict(list)
    with path.open(newline="") as file:
        for row in csv.DictReader(file):
            if row["peer_us"]:
                speed_ups[row["routine"].partition("_")[0]].append(float(row["peer_us"]) / float(row["us"]))
    return speed_ups


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path)
    parser.add_argument("picture", type=Path)
    parser.add_argument("--title", default="")
    options = parser.parse_args()

    speed_ups = read_speed_ups(options.results)
    routines = sorted(speed_ups, key=lambda routine: geometric_mean(speed_ups[routine]))
    figure, axes = plt.subplots(figsize=(8, 1.2 + 0.2 * len(routines)), layout="constrained")
    for routine in routines:
        values = speed_ups[routine]
        colours = ["tab:red" if value < 1 else "tab:blue" for value in values]
        axes.scatter(values, [routine] * len(values), s=12, c=colours, alpha=0.6, linewidths=0)
        axes.scatter([geometric_mean(values)], [routine], marker="|", c="black")
    axes.axvline(1, color="grey", linewidth=0.8)
    axes.set_xscale("log", base=2)
    axes.xaxis.set_major_formatter("{x:g}")
    axes.set_xlabel("The peer's time over Basalt's. A bar is a geometric mean.")
    axes.set_title(options.title, parse_math=False)
    axes.margins(y=0.03)
    figure.savefig(options.picture)


if __name__ == "__main__":
    main()
