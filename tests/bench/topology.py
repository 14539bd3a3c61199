"""The scale-space measures on the yeast layers.

nodes: every node measure at one alpha, against SciPy's recipe, which is extrapolated from a slice
http:  a stored profile against a default query, and a pair against SciPy's expm_multiply
grid:  the whole grid with 400,000 pairs"""

import argparse
import contextlib
import gzip
import random
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

import common
import harness
import numpy as np
import scale_space as ss
import scipy.linalg
import scipy.sparse.csgraph
import scipy.sparse.linalg

YEAST = harness.DATA / "yeast"
FIRST = YEAST / "biogrid_physical_orf.tsv.gz"
SECOND = [YEAST / "yeastract_2019_tf_target.tsv", YEAST / "macisaac_tf_target.tsv"]
LAYERS = [f"--layer={path}" for path in SECOND]
CLASSES = {
    "coe": "coexpression_gasch_top100k.tsv.gz",
    "gen": "genetic_costanzo2010.tsv.gz",
    "pt": "perturbation_hu2007.tsv.gz",
}


def read_pairs(path):
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt") as lines:
        pairs = {tuple(sorted(line.split()[:2])) for line in lines}
    return sorted((a, b) for a, b in pairs - {("target", "tf"), ("orf1", "orf2")} if a != b)


def read_layers():
    return read_pairs(FIRST), [pair for path in SECOND for pair in read_pairs(path)]


def choose_pairs():
    """400,000 of (a, b, class): up to 100,000 of each class, 100,000 in no class ("neg"), and more
    of those ("spare") to make up the number."""
    names, rng = ss.names_of(*read_layers()), random.Random(0)
    nodes, taken, rows = set(names), set(), []
    for name, file in CLASSES.items():
        pairs = [pair for pair in read_pairs(YEAST / file) if nodes.issuperset(pair)]
        taken.update(pairs)
        rows += [(*pair, name) for pair in rng.sample(pairs, min(len(pairs), 100000))]
    labelled = len(rows)
    while len(rows) < 400000:
        pair = tuple(sorted(rng.sample(names, 2)))
        if pair not in taken:
            taken.add(pair)
            rows.append((*pair, "neg" if len(rows) < labelled + 100000 else "spare"))
    return rows


def timed(call):
    start = time.perf_counter()
    return call(), time.perf_counter() - start


def time_nodes(alpha, output):
    """The command's time, and the median time between two scales' arrivals in its checkpoint."""
    command = [harness.SEEDWALK, "topology", "nodes", FIRST, *LAYERS, f"--alpha={alpha}"]
    checkpoint, start, arrivals = Path(f"{output}.checkpoint"), time.perf_counter(), {}
    with subprocess.Popen([*command, "-o", output]) as child:
        while child.poll() is None:
            with contextlib.suppress(FileNotFoundError):
                arrivals.setdefault(checkpoint.stat().st_size, time.perf_counter())
            time.sleep(0.02)
    assert child.returncode == 0
    gaps = np.diff(list(arrivals.values()))
    return time.perf_counter() - start, statistics.median(gaps[gaps > 0.05])


def bench_nodes(folder, _, alpha=0.2, scale=12):
    seconds, scale_seconds = time_nodes(alpha, folder / "nodes.tsv")
    first, second = read_layers()
    names = ss.names_of(first, second)
    n, rows = len(names), np.arange(0, len(names), 40)
    matrix = (1 - alpha) * ss.adjacency(first, names) + alpha * ss.adjacency(second, names)
    laplacian = np.diag(matrix.sum(1)) - matrix
    (values, vectors), eigh = timed(lambda: scipy.linalg.eigh(laplacian, driver="evd"))
    roots = vectors * np.exp(-ss.BETAS[scale] * values / 2)
    kernel, product = timed(lambda: roots @ roots.T)
    jaccard, cdist = timed(lambda: ss.jaccard(kernel[rows], kernel))
    cdist *= n / len(rows)
    off = np.where(kernel > 1e-14, kernel, 0) * (1 - np.eye(n))
    inverse = np.divide(1, off, out=np.zeros_like(off), where=off > 0)
    betweenness = ((off[rows] @ inverse) * off[rows]).sum(1) / n**2
    # The betweenness is a general product, which is twice the symmetric one.
    recipe = eigh + len(ss.BETAS) * (3 * product + cdist)
    common.report("all measures at one beta, Jaccard among them", scale_seconds, "cdist", cdist)
    common.report("all node measures at one alpha", seconds, "eigh, products, cdist", recipe)

    table = ss.read_table((folder / "nodes.tsv").read_text())
    found = np.argsort(table["node"], kind="stable").reshape(n, -1)[rows, scale]
    expected = {
        "centrality": off[rows].sum(1),
        "clustering": (off[rows] * jaccard).sum(1) / off[rows].sum(1),
        "betweenness": betweenness,
    }
    for name, theirs in expected.items():
        print(f"{name}: within {abs(table[name][found] - theirs).max() / theirs.max():.1e}", end="")
        print(
            f" of SciPy's largest, and {np.nanmax(abs(table[name][found] / theirs - 1)):.1e} each"
        )


def scipy_pair_seconds(first, second, names, beta=0.2):
    """Two columns at every alpha. The cost is linear in beta, and is extrapolated to the last."""
    layers = [scipy.sparse.csr_matrix(ss.adjacency(edges, names)) for edges in (first, second)]
    seconds = 0
    for alpha in ss.ALPHAS:
        step = -beta * scipy.sparse.csgraph.laplacian((1 - alpha) * layers[0] + alpha * layers[1])
        step, sources = step.tocsr(), np.eye(len(names), 2)
        seconds += timed(lambda: scipy.sparse.linalg.expm_multiply(step, sources))[1]
    return seconds * ss.BETAS[-1] / beta


def bench_http(folder, index):
    index = index or harness.build(FIRST, folder / "yeast.swx", "--topology", *LAYERS)
    first, second = read_layers()
    seeds, names, rng = ss.names_of(first), ss.names_of(first, second), random.Random(0)
    with harness.Server(index) as server:

        def median(analysis, requests):
            return common.request_seconds(server, index.stem, requests, analysis)

        query = median("query", [{"seeds": rng.sample(seeds, 50)} for _ in range(200)])
        profile = median("topology", [{"nodes": [rng.choice(names)]} for _ in range(200)])
        common.report("a stored profile", profile, "a default query", query)
        times = [median("topology", [{"pairs": " ".join(rng.sample(names, 2))}]) for _ in range(9)]
    peer = scipy_pair_seconds(first, second, names)
    common.report("a pair at every alpha and beta", statistics.median(times), "expm_multiply", peer)
    print(f"  the longest pair took {common.duration(max(times))}")


def bench_grid(folder, _):
    (folder / "pairs.tsv").write_text(ss.text_of(choose_pairs()))
    files = [f"--pairs={folder}/pairs.tsv", f"--output={folder}/pairs.npy"]
    seconds, peak_bytes = common.measure("topology", "pairs", FIRST, *LAYERS, "--standard", *files)
    print(f"6 x 20 with 400,000 pairs: {common.duration(seconds)}, {peak_bytes / 1e9:.2f} GB")


def main():
    parts = {"nodes": bench_nodes, "http": bench_http, "grid": bench_grid}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("part", choices=parts)
    parser.add_argument("--index", type=Path, help="for http: the layers' index, with --topology")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="seedwalk-") as folder:
        parts[options.part](Path(folder), options.index)


if __name__ == "__main__":
    main()
