"""The plots and tables of paper.py. `results[part, network, size]` lists the replicates."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullFormatter, NullLocator
from PIL import Image

SIZES = (20, 50, 100, 500, 1000)
DRAWS = (100, 1000, 10000)
TOP = {"top-1000": 1000, "top-100": 100, "top-10": 10}

# Table 1 of the paper: precision and recall of its iterative method and its three sparse indexes.
PUBLISHED = {
    20: [(0.97, 0.98), (0.97, 0.97), (0.95, 0.95), (0.92, 0.72)],
    50: [(0.98, 0.99), (0.98, 0.98), (0.97, 0.98), (0.96, 0.94)],
    100: [(0.99, 1.00), (0.99, 0.99), (0.99, 1.00), (0.98, 0.99)],
    500: [(0.99, 1.00), (0.99, 0.99), (0.99, 0.99), (0.99, 0.99)],
    1000: [(0.97, 0.96), (0.97, 0.96), (0.97, 0.96), (0.96, 0.96)],
}
STYLES = {
    "iterative": {"color": "#cc79a7", "marker": "D"},
    "full index": {"color": "black", "marker": "o"},
    "full rows": {"color": "black", "marker": "o"},
    "top-1000": {"color": "#0072b2", "marker": "s", "linestyle": "--"},
    "top-100": {"color": "#009e73", "marker": "^"},
    "top-10": {"color": "#d55e00", "marker": "v"},
}


def grid(rows, columns, height):
    figure = Figure((10, height), layout="constrained")
    return figure, figure.subplots(rows, columns, sharex=True, sharey="row", squeeze=False)


def draw(axes, x, curves, scale):
    for method, y in curves.items():
        axes.plot(x, y, label=method, markersize=4, linewidth=1.2, **STYLES[method])
    axes.set(xscale="log", yscale=scale)
    axes.set_xticks(x, [f"{value:,}" for value in x])
    axes.xaxis.set_minor_locator(NullLocator())
    if scale == "log":
        axes.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
        axes.yaxis.set_major_formatter("{x:g}")
        axes.yaxis.set_minor_formatter(NullFormatter())
    axes.margins(x=0.17)
    axes.grid(color="0.9")


def save(figure, x_label, path):
    figure.supxlabel(x_label, fontsize="medium")
    handles, labels = figure.axes[0].get_legend_handles_labels()
    figure.legend(
        handles,
        labels,
        loc="upper center",
        bbox_to_anchor=(0.5, 0),
        ncol=len(labels),
        frameon=False,
    )
    figure.savefig(path, dpi=90, bbox_inches="tight")
    Image.open(path).convert("RGB").quantize(64, Image.FASTOCTREE).save(path, optimize=True)
    print(f"Wrote {path}")


def plot_times(results, networks, path):
    figure, cells = grid(1, len(networks), 3.3)
    for axes, network in zip(cells[0], networks):
        times = [results["times", network, size][0] for size in SIZES]
        draw(axes, SIZES, {method: [1000 * t[method] for t in times] for method in times[0]}, "log")
        axes.set_title(network)
    cells[0, 0].set_ylabel("milliseconds a request")
    save(figure, "seeds", path)


def average(replicates, method, draws, quantity):
    return np.mean([replicate[method][str(draws)][quantity] for replicate in replicates])


def plot_by_draws(results, networks, labels, scale, path):
    """One row for each network and quantity, and one column for each size."""
    rows = [(network, quantity) for network in networks for quantity in labels]
    figure, cells = grid(len(rows), len(SIZES), 1.9 * len(rows) + 0.5)
    for row, (network, quantity) in zip(cells, rows):
        row[0].set_ylabel(f"{network}\n{labels[quantity]}")
        for axes, size in zip(row, SIZES):
            found = results["accuracy", network, size]
            curves = {m: [average(found, m, draws, quantity) for draws in DRAWS] for m in found[0]}
            draw(axes, DRAWS, curves, scale)
    for axes, size in zip(cells[0], SIZES):
        axes.set_title(f"{size:,} seeds")
    save(figure, "draws", path)


def precision_and_recall(replicates, method, among):
    """Means over the lists for which each is defined."""
    calls = [replicate[method][str(DRAWS[-1])][among] for replicate in replicates]
    shares = ([c["both"] / c[total] for c in calls if c[total]] for total in ("made", "true"))
    return [np.mean(values) if values else np.nan for values in shares]


def print_table(results, network, among, published=None):
    def pair(values):
        return "{:.2f} / {:.2f}".format(*values).replace("nan", "–")

    methods = ["full rows", *TOP]
    print(f"\n{network}, {among}: precision / recall at {DRAWS[-1]:,} draws\n")
    print("| seeds | from | lists | exact calls |", " | ".join(methods), "|")
    print("|---" * (4 + len(methods)) + "|")
    for size in SIZES:
        found = results["accuracy", network, size]
        true = np.mean([r[methods[0]][str(DRAWS[-1])][among]["true"] for r in found])
        ours = (pair(precision_and_recall(found, method, among)) for method in methods)
        print(f"| {size} | Seedwalk | {len(found)} | {true:.1f} |", " | ".join(ours), "|")
        if published:
            print("| | paper | 50 | |", " | ".join(map(pair, published[size])), "|")


def write(results, networks, folder):
    errors = {"mean": "error of the mean", "sd": "error of the sd"}
    plot_times(results, networks, folder / "paper-time.png")
    plot_by_draws(results, networks, errors, "log", folder / "paper-error.png")
    plot_by_draws(results, networks, {"tau": "Kendall's τ"}, "linear", folder / "paper-tau.png")
    for network in networks:
        print_table(results, network, "all", PUBLISHED if network == "STRING" else None)
        print_table(results, network, "others")
