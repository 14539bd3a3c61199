"""The experiments of Hulsman, Dimitrakopoulos and de Ridder (2014), on the yeast data.

nodes:    MIPS classes, one against one
pairs:    the classes of interaction, with the paper's split
genes:    the same, with the test's genes kept out of training
linear:   the paper's split with the nearest-mean classifier
shuffled: the controls, with labels dealt at random
map:      the map of 400,000 pairs"""

import argparse
import contextlib
import os
import subprocess
import tempfile
import time
from pathlib import Path

import common  # noqa: F401
import harness
import learners
import topology

MIPS = topology.YEAST / "mips_funcat_level1.gmt"


def add_features_option(parser):
    parser.add_argument(
        "--features", type=Path, help="a folder that keeps the features, which are slow to compute"
    )


@contextlib.contextmanager
def features_in(folder):
    """A folder with pairs.npy, nodes.npy and each class's pairs, made unless it has them."""
    with tempfile.TemporaryDirectory(prefix="seedwalk-") as temporary:
        folder = folder or Path(temporary)
        if not (folder / "pairs.npy").exists():
            folder.mkdir(parents=True, exist_ok=True)
            rows = topology.choose_pairs()
            learners.write_pair_class(folder, "pairs", [row[:2] for row in rows])
            for name in topology.CLASSES:
                learners.write_pair_class(folder, name, [row[:2] for row in rows if row[2] == name])
            command = [harness.SEEDWALK, "topology", "pairs", topology.FIRST, *topology.LAYERS]
            command += ["--pairs", folder / "pairs.tsv", "--standard", "-o", folder / "pairs.npy"]
            subprocess.run([*command, "--node-output", folder / "nodes.npy"], check=True)
        yield folder


def pair_flags(features):
    classes = [f"--pair-class={name}={features / name}.tsv" for name in topology.CLASSES]
    return ["--features", features / "pairs.npy", *classes]


def node_flags(features):
    return [topology.FIRST, *topology.LAYERS, "--features", features / "nodes.npy"] + [
        "--node-classes",
        MIPS,
    ]


def run(*arguments):
    """Prints the command's time and its peak memory, which counts mapped files."""
    start = time.perf_counter()
    child = subprocess.Popen([harness.SEEDWALK, "topology", *arguments])
    _, status, usage = os.wait4(child.pid, 0)
    assert status == 0
    print(f"{time.perf_counter() - start:.1f} s, {usage.ru_maxrss * 1024 / 1e9:.2f} GB", flush=True)


def classify(name, options, *flags):
    print(f"\n{name}", flush=True)
    table = options.output / f"{name}.tsv"
    flags += ("--families", options.families) if options.families else ()
    run("classify", *flags, "-o", table, "--report", table.with_suffix(".html"))
    rows = learners.read_table(table.read_text())
    for task in dict.fromkeys(row["task"] for row in (rows if len(rows) < 50 else rows[-1:])):
        cells = [
            f"{row['features']} {float(row['auc']):.3f} ± {float(row['sd']):.3f}"
            f" ({float(row['selected']):4.1f} features)"
            for row in rows
            if row["task"] == task
        ]
        print(f"{task:<15}", "   ".join(cells), flush=True)


def draw_map(features, output):
    print("\nmap", flush=True)
    tables = ["-o", output / "map.tsv", "--enrichment", output / "clusters.tsv"]
    run("map", *pair_flags(features), *tables, "--report", output / "map.html")
    rows = learners.read_table((output / "clusters.tsv").read_text())
    large = {row["cluster"] for row in rows if int(row["size"]) > 500}
    enriched = [row for row in rows if row["enriched"] == "true"]
    sizes = {row["cluster"]: int(row["size"]) for row in enriched}
    pure = [row for row in enriched if int(row["members"]) > 0.75 * int(row["size"])]
    print(
        f"{len(large)} clusters of over 500 pairs, {len(large & set(sizes))} of them enriched, "
        f"{len(large & {row['cluster'] for row in pure})} over 75% one class; "
        f"{sum(sizes.values())} pairs in enriched clusters"
    )
    for name in topology.CLASSES:
        own = [row for row in enriched if row["class"] == name]
        best = max(own, key=lambda row: int(row["members"]) * float(row["log_odds"]))
        signature = ", ".join(best[f"signature_{i}"] for i in "123")
        print(f"{name}: {len(own)} clusters; {best['members']} of {best['size']}: {signature}")


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("parts", nargs="*", metavar="PART", help="default: all")
    parser.add_argument("--families", help="as for topology classify")
    parser.add_argument("--output", type=Path, help="a folder that keeps the tables and reports")
    add_features_option(parser)
    options = parser.parse_args()
    with features_in(options.features) as features, tempfile.TemporaryDirectory() as temporary:
        options.output = options.output or Path(temporary)
        options.output.mkdir(parents=True, exist_ok=True)
        nodes, pairs = node_flags(features), pair_flags(features)
        control = "--shuffle-labels", "--families=scale_aware"
        experiments = {
            "nodes": {"nodes": nodes},
            "pairs": {"pairs": [*pairs, "--split=pairs"]},
            "genes": {"genes": pairs},
            "linear": {"linear": [*pairs, "--split=pairs", "--classifier=nearest_mean"]},
            "shuffled": {
                "shuffled_nodes": [*nodes, *control],
                "shuffled_pairs": [*pairs, "--split=pairs", *control],
                "shuffled_genes": [*pairs, *control],
            },
            "map": {},
        }
        if unknown := set(options.parts) - set(experiments):
            parser.error(f"there is no part {unknown.pop()}")
        for part in options.parts or experiments:
            for name, flags in experiments[part].items():
                classify(name, options, *flags)
            if part == "map":
                draw_map(features, options.output)


if __name__ == "__main__":
    main()
