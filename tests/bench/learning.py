"""Selection and t-SNE on the 960 features of yeast pairs.

selection: 25 steps of forward selection on each of two folds, against the same in NumPy
sklearn:   the whole map of 50,000 pairs, against scikit-learn's PCA and t-SNE
opentsne:  the same against openTSNE, in the Python that --opentsne names"""

import argparse
import multiprocessing
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import common
import harness
import learners
import numpy as np
import scale_space_paper as paper
from sklearn.decomposition import PCA
from sklearn.manifold import TSNE
from threadpoolctl import threadpool_info, threadpool_limits
from topology import timed

FEATURES, STEPS, FOLD_ROWS = 960, 25, 16000
THREADS = len(os.sched_getaffinity(0))
OPENTSNE = """
import sys, time, numpy, openTSNE
values, start = numpy.load(sys.argv[1]), time.perf_counter()
numpy.save(sys.argv[1], openTSNE.TSNE(n_jobs=int(sys.argv[2]), random_state=0).fit(values))
print(time.perf_counter() - start)
"""


def sample(features, count, folder, allowed=lambda pair: True):
    """A matrix of `count` distinct pairs: its flag, the pairs and the values."""
    names = map(str.split, (features / "pairs.rows.tsv").read_text().splitlines()[1:])
    rows = {frozenset(pair): (row, tuple(pair)) for row, pair in enumerate(names) if allowed(pair)}
    rows = list(rows.values())
    chosen = [rows[i] for i in np.random.default_rng(0).choice(len(rows), count, replace=False)]
    matrix, places = np.load(features / "pairs.npy", mmap_mode="r"), [row for row, _ in chosen]
    values = np.array([matrix[:, c][places] for c in range(FEATURES)]).T
    values = np.minimum(values, np.where(np.isfinite(values), values, 0).max(0) + 1)
    pairs = [pair for _, pair in chosen]
    return learners.write_matrix(folder / "sample.npy", pairs, values), pairs, values


def standardised(values):
    return (values - values.mean(0, dtype=float).astype(np.float32)) / values.std(0)


def select_fold(values, label, threads):
    with threadpool_limits(threads):
        x = np.ascontiguousarray(standardised(values).T)
        weights = learners.network_weights(0, STEPS)
        (_, curve), seconds = timed(lambda: learners.select_features(x, label, weights, STEPS))
    return curve[-1], seconds


def bench_selection(features, folder, _):
    """On two cores. NumPy's time is the selection's alone, and Seedwalk's the whole command's, with
    its reading and its final test."""
    coe, gen = (
        set(map(frozenset, map(str.split, (features / f"{name}.tsv").read_text().splitlines())))
        for name in ("coe", "gen")
    )
    either = coe ^ gen
    flag, pairs, values = sample(features, 2 * FOLD_ROWS, folder, lambda p: frozenset(p) in either)
    label = np.array([frozenset(pair) in coe for pair in pairs], dtype=np.float32)
    flags = [
        learners.write_pair_class(folder, name, [p for p, y in zip(pairs, label) if y == wanted])
        for name, wanted in (("coe", 1), ("gen", 0))
    ]
    flags += ["--split=pairs", "--folds=2", "--random=0", f"--sample={2 * FOLD_ROWS}"]
    flags += [f"--max-features={STEPS}", f"--patience={STEPS}", "--threads=2"]
    command = ["topology", "classify", flag, *flags]
    _, seconds = timed(lambda: harness.run(*command))
    _, with_curves = timed(lambda: harness.run(*command, "--curves", folder / "curves.tsv"))
    folds = list(zip(np.split(values, 2), np.split(label, 2)))
    task = "forward selection over 960 features"
    aucs, times = zip(*(select_fold(*fold, threads=2) for fold in folds))
    common.report(task, seconds, "NumPy, threads in BLAS", sum(times))
    with multiprocessing.Pool(2) as pool:
        _, times = zip(*pool.starmap(select_fold, [(*fold, 1) for fold in folds]))
    common.report(task, seconds, "NumPy, a process a fold", max(times))
    common.report("  with a test after every step", with_curves, "the same", max(times))
    kernels = {pool.get("architecture") for pool in threadpool_info()} - {None}
    print(f"  NumPy ran on OpenBLAS's kernels for {', '.join(kernels)}")
    last = learners.read_table((folder / "curves.tsv").read_text())[-1]
    print(f"  inner AUC {float(last['inner_auc']):.4f}, NumPy's {np.mean(aucs):.4f}")


def compare_maps(features, folder, options, peer, embed):
    """Seedwalk's time is the whole command's, with the clustering. The peer gets 50 components."""
    flag, _, values = sample(features, options.pairs, folder)
    done, seconds = timed(lambda: harness.run("topology", "map", flag))
    table = learners.read_table(done.stdout)
    points = np.column_stack([learners.column(table, "x"), learners.column(table, "y")])
    values = np.ascontiguousarray(standardised(values))
    reduced, pca_seconds = timed(lambda: PCA(50, random_state=0).fit_transform(values))
    peer_points, peer_seconds = embed(reduced)
    common.report(f"t-SNE of {options.pairs} pairs", seconds, peer, pca_seconds + peer_seconds)
    ours, theirs = learners.trustworthiness(values, [points, peer_points], np.arange(2000))
    print(f"  trustworthiness of 10 neighbours {ours:.4f}, {peer}'s {theirs:.4f}")


def bench_sklearn(features, folder, options):
    tsne = TSNE(init="pca", learning_rate="auto", n_jobs=THREADS, random_state=0)
    compare_maps(
        features, folder, options, "scikit-learn", lambda x: timed(lambda: tsne.fit_transform(x))
    )


def bench_opentsne(features, folder, options):
    def embed(values):
        np.save(folder / "peer.npy", values)
        command = [options.opentsne, "-c", OPENTSNE, folder / "peer.npy", str(THREADS)]
        seconds = float(subprocess.check_output(command))
        return np.load(folder / "peer.npy"), seconds

    if options.opentsne:
        compare_maps(features, folder, options, "openTSNE", embed)
    else:
        print("openTSNE is skipped without --opentsne", file=sys.stderr)


def main():
    parts = {"selection": bench_selection, "sklearn": bench_sklearn, "opentsne": bench_opentsne}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("parts", nargs="*", metavar="PART", help="default: all")
    parser.add_argument("--opentsne", metavar="PYTHON", help="an interpreter that has openTSNE")
    parser.add_argument("--pairs", type=int, default=50000, help="in the maps; at least 2000")
    paper.add_features_option(parser)
    options = parser.parse_args()
    if unknown := set(options.parts) - set(parts):
        parser.error(f"there is no part {unknown.pop()}")
    with paper.features_in(options.features) as features, tempfile.TemporaryDirectory() as folder:
        for part in options.parts or parts:
            parts[part](features, Path(folder), options)


if __name__ == "__main__":
    main()
