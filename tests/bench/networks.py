"""Builds and analyses on networks that nothing was tuned to, beside igraph."""

import argparse
import functools
import random
import statistics

import tempfile
from pathlib import Path

import common
import harness
import igraph
import numpy as np
import reference
import scipy.sparse.linalg

FILES = {
    "yeast": "yeast/string_v12_physical_700.tsv.gz",
    "yeast-genetic": "yeast/genetic_costanzo2010.tsv.gz",
    "yeast-coexpression": "yeast/coexpression_gasch_top100k.tsv.gz",
    "biogrid-3": "human/biogrid_3.4.126_physical_symbols.tsv.gz",
    "biogrid-4": "human/biogrid_4.4.232_all_symbols.tsv.gz",
    "bionev": "human/string_bionev_ensp.tsv.gz",
    "string": harness.STRING,
}
GENERATED = {"dense": (20000, 300), "large": (160000, 10)}  # nodes, and edges for each
CASES = {name: (name, []) for name in [*FILES, *GENERATED]}
CASES.update({f"restart-{r}": ("string", [f"--restart={r}"]) for r in (0.05, 0.9)})


def edge_list(name, folder):
    if name in FILES:
        return harness.DATA / FILES[name]
    random.seed(1)
    edges = igraph.Graph.Barabasi(*GENERATED[name]).get_edgelist()
    path = folder / f"{name}.tsv"
    path.write_text("gene_a\tgene_b\n" + "".join(f"g{a}\tg{b}\n" for a, b in edges))
    return path


def z_error(server, network, seeds, restart):
    """The largest error of z among some nodes, against rows that SciPy solves for."""
    rows = server.call("net", seeds=seeds, limit=10**9)["results"]
    y, bins = reference.scaled(network.vector(seeds), "rwr"), network.bins(seeds)
    root = np.sqrt(network.strength)
    walk = network.adjacency.multiply((1 - restart) / root).multiply(1 / root[:, None]).tocsr()
    matrix, errors = scipy.sparse.identity(len(y)) - walk, []
    for row in [row for row in rows[:2] + rows[:: len(rows) // 3] if row["z"] is not None]:
        v = network.place[row["node"]]
        solved, failed = scipy.sparse.linalg.cg(
            matrix, restart * network.vector([row["node"]]), tol=1e-11, atol=0
        )
        entries, mean, variance = root[v] * solved / root, 0, 0
        for members in (members[members != v] for members in bins):
            size = len(members)
            mean += entries[members].mean() * y[members].sum()
            variance += size**2 * entries[members].var() * y[members].var() / max(size - 1, 1)
        assert not failed
        z = (entries @ y - mean) / np.sqrt(variance)
        errors.append(abs(row["z"] - z) / max(1, abs(z)))
    return max(errors)


def gene_sets(network, path):
    """Reactome where the network has its symbols, and else as many random sets."""
    if "TP53" in network.place:
        return harness.DATA / "human/ReactomePathways.gmt.gz"
    lists = common.Lists(network, 3)
    sets = ["\t".join([f"set{i}", "", *lists.draw(10 + i % 80)]) for i in range(2500)]
    path.write_text("\n".join(sets))
    return path


def jobs(lists):
    """Title, analysis, seeds, a function for further fields, and the fewest PageRank calls that
    would give the job's scores."""
    half = len(lists.network.names) // 2
    for size in (1, 50, 500, 5000):
        if size < half:
            yield f"{size} seeds", "query", size, dict, 1
    yield "every row", "query", 50, lambda: {"limit": 10**9}, 1
    if half < 50000:  # beyond, the index is sparse and a background is a solve for each member
        yield "a new background", "query", 50, lambda: {"background": lists.draw(half)}, 1
    for size in (50, 500):
        yield f"subnetwork, {size}", "subnetwork", size, dict, 1
        yield f"explain, {size}", "explain", size, lambda: {"node": lists.draw(1)[0]}, 1
        yield f"enrich, {size}", "enrich", size, dict, 1
        yield f"compare, {size}", "compare", size, lambda: {"other": lists.draw(size)}, 2
        yield f"validate, {size}", "validate", size, dict, min(size, 100)


def time_jobs(title, timer, lists, walk):
    """Each job runs for about half a second, and at least three times."""
    for job, analysis, size, more, calls in jobs(lists):
        times = []
        while len(times) < 3 or (sum(times) < 0.5 and len(times) < 60):
            times.append(timer([{"seeds": lists.draw(size), **more()}], analysis))
        peer = f"igraph PageRank x {calls}"
        common.report(f"  {title}: {job}", statistics.median(times), peer, calls * walk)


def time_case(title, path, flags, index):
    network = reference.Network.read(path)
    lists, library = common.Lists(network), gene_sets(network, index.with_name("sets.gmt"))
    seconds, peak_bytes = common.measure("build", path, "-o", index, "--gene-sets", library, *flags)
    print(
        f"{title}: {len(network.names):,} nodes, {network.adjacency.nnz // 2:,} edges; built in "
        f"{common.duration(seconds)} with {peak_bytes / 1e6:.0f} MB; "
        f"{index.stat().st_size / 1e6:.0f} MB on disk"
    )
    common.warm(index)
    with harness.Server(index, "--idle-seconds=3600", "--max-work-seconds=600") as server:
        common.settle(server)
        restart = server.call("net", seeds=lists.draw(5))["parameters"]["restart"]
        walk = min(common.pagerank_seconds(network, repeats=5, restart=restart) for _ in range(3))
        time_jobs("HTTP", functools.partial(common.request_seconds, server, "net"), lists, walk)
        print(f"  z is within {z_error(server, network, lists.draw(50), restart):.0e} of SciPy's")
    time_jobs("command", functools.partial(common.command_seconds, index), lists, walk)
    seconds = common.command_seconds(index, ({"seeds": lists.draw(50)} for _ in "abc"), cold=True)
    common.report("  command: 50 seeds, cold page cache", seconds, "igraph PageRank x 1", walk)


def main():
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("cases", nargs="*", metavar="|".join(CASES), default=list(CASES))
    for title in options.parse_args().cases:
        name, flags = CASES[title]
        with tempfile.TemporaryDirectory(prefix="seedwalk-") as folder:
            time_case(title, edge_list(name, Path(folder)), flags, Path(folder) / "net.swx")


if __name__ == "__main__":
    main()
