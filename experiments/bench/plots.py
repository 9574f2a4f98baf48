#!/usr/bin/env python3
"""Draws the stored figures of the censuses and of the benchmarks. It needs matplotlib.

plots.py censuses experiments/censuses/results.json experiments/censuses/saved.svg
plots.py ratios experiments/peers/seconds.csv experiments/peers/ratios.svg
"""

import argparse
import csv
import json
from pathlib import Path

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, NullFormatter

# Far apart in lightness, so that they differ in grey too.
DARK, LIGHT = "#1f3a93", "#f29e2e"


def logarithmic(axes: Axes, label: str) -> None:
    """Gives a chart of rows its scale."""
    axes.set_xscale("log")
    axes.set_xlabel(label)
    axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:,g}"))
    axes.xaxis.set_minor_formatter(NullFormatter())
    axes.grid(color="0.9")
    axes.set_axisbelow(True)


def censuses(source: Path) -> Figure:
    """Scans and time of each census, with and without symmetry reduction."""
    results = json.loads(source.read_text())
    names = list(results)
    figure = Figure(figsize=(9, 3.6), layout="constrained")
    panels = figure.subplots(1, 2, sharey=True)
    measures = {"scans": "grids scanned", "seconds": "CPU time (s)"}
    for axes, (key, label) in zip(panels, measures.items(), strict=True):
        fast, slow = ([results[name][key][way] for name in names] for way in ("with", "without"))
        axes.hlines(names, fast, slow, color="0.6", zorder=1)
        axes.scatter(slow, names, color=LIGHT, marker="^", s=70, label="--no-symmetry")
        axes.scatter(fast, names, color=DARK, marker="s", label="one grid of each class")
        logarithmic(axes, label)
    panels[0].set_ylabel("census")
    panels[0].invert_yaxis()
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=2)
    figure.suptitle("What symmetry reduction saves")
    return figure


def ratios(source: Path) -> Figure:
    """The peer's time over cluesat's, for each job that a benchmark has recorded."""
    with source.open() as file:
        rows = list(csv.DictReader(file))
    names = [f"{row['job']} ({row['peer']})" for row in rows]
    values = [float(row["peer_seconds"]) / float(row["cluesat_seconds"]) for row in rows]
    figure = Figure(figsize=(9, 1.3 + 0.3 * len(rows)), layout="constrained")
    axes = figure.subplots()
    bars = axes.barh(names, [value - 1 for value in values], left=1, height=0.6, color=DARK)
    axes.bar_label(bars, [f"{value:.{int(value < 10)}f}×" for value in values], padding=4)
    logarithmic(axes, "the peer's CPU time ÷ cluesat's (above 1, cluesat is faster)")
    axes.grid(visible=False, axis="y")
    axes.set_xlim(min(1, *values), 1.6 * max(values))
    axes.set_ylim(len(rows) - 0.4, -0.6)
    axes.set_ylabel("job (peer)")
    figure.suptitle("cluesat beside the best peer for each job, on one thread")
    return figure


def main() -> None:
    plots = {"censuses": censuses, "ratios": ratios}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("plot", choices=plots)
    parser.add_argument("source", type=Path)
    parser.add_argument("picture", type=Path)
    arguments = parser.parse_args()
    # Text stays text, and the same figures give the same file.
    matplotlib.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "cluesat"})
    blank = dict.fromkeys(["Creator", "Date", "Format", "Type"])
    plots[arguments.plot](arguments.source).savefig(arguments.picture, metadata=blank)


if __name__ == "__main__":
    main()
