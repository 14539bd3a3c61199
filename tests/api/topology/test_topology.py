"""The scale-aware and the standard measures, against independent references."""

import itertools
import os
import random

import harness
import igraph
import numpy as np
import pytest
import scale_space as ss
from numpy.testing import assert_allclose
from scipy.sparse.csgraph import connected_components
from scipy.special import comb
from scipy.stats import spearmanr


def path(length, prefix="p"):
    return [(f"{prefix}{i}", f"{prefix}{i + 1}") for i in range(length - 1)]


def star(leaves, hub="hub"):
    return [(hub, f"{hub}{i}") for i in range(leaves)]


def tangle(nodes, edges, seed=0):
    lines = harness.random_edges(nodes, edges, seed).splitlines()
    return sorted({tuple(sorted(line.split())) for line in lines})


def weighted(edges, decades=3):
    rng = random.Random(1)
    return [(a, b, 700 * 10 ** -rng.uniform(0, decades)) for a, b in edges]


class Scan:
    """Both commands' output for every node and pair, as arrays of [node or pair, cell]."""

    def __init__(self, folder, first, second=(), *flags, pairs=None, **options):
        self.first, self.second, self.names = first, second, ss.names_of(first, second)
        self.pairs = pairs or list(itertools.combinations(self.names, 2))
        for name, rows in [("first", first), ("second", second), ("pairs", self.pairs)]:
            (folder / name).write_text(ss.text_of(rows))
        flags += ("--layer=second",) * bool(second) + ("--linear", "--node-output=nodes")
        done = harness.run(
            "topology", "pairs", "first", "--pairs=pairs", *flags, cwd=folder, **options
        )
        links, nodes = ss.read_table(done.stdout), ss.read_table((folder / "nodes").read_text())
        order = np.argsort(nodes["node"], kind="stable")
        self.nodes = {key: x[order].reshape(len(self.names), -1) for key, x in nodes.items()}
        self.links = {key: x.reshape(len(self.pairs), -1) for key, x in links.items()}
        assert list(zip(self.links["node_a"][:, 0], self.links["node_b"][:, 0])) == self.pairs
        self.a, self.b = np.searchsorted(self.names, np.array(self.pairs).T)

    def matrix(self, alpha):
        mixed = (1 - alpha) * ss.adjacency(self.first, self.names)
        return mixed + alpha * ss.adjacency(self.second, self.names) if alpha else mixed

    def check(self, cell, kernel, connected=None):
        nodes, s, j = ss.measures(kernel, connected)
        for name, expected in nodes.items():
            slack = 1e-5 if name == "betweenness_linear" else 0  # a difference of sums of s
            assert_allclose(self.nodes[name][:, cell], expected, 1e-4, slack, err_msg=name)
        links = {name: values[:, cell] for name, values in self.links.items()}
        assert_allclose(links["shortest_path"], s[self.a, self.b], 0, 1e-4)
        assert_allclose(links["jaccard"], j[self.a, self.b], 1e-4, 1e-275)
        for name in ["centrality", "clustering", "betweenness"]:
            a, b = nodes[name][self.a], nodes[name][self.b]
            assert_allclose(links[f"{name}_mean"], (a + b) / 2, 1e-4)
            assert (abs(links[f"{name}_difference"] - abs(a - b)) <= 1e-5 * (a + b)).all()


GRAPHS = {
    "path": (path(30), (), 170),
    "star": (star(15), (), 40),
    "weighted": (weighted(tangle(18, 26)), (), 90),
    "disconnected": (path(6) + star(4) + [("x", "y")] + tangle(8, 14), (), 60),
    "two layers": (weighted(tangle(9, 12), 1), path(5, "n") + [("n2", "x"), ("y", "z")], 60),
}


@pytest.mark.parametrize("name", GRAPHS)
def test_default_grid_agrees_with_high_precision(tmp_path, name):
    first, second, digits = GRAPHS[name]
    scan = Scan(tmp_path, first, second)
    grid = list(itertools.product(ss.ALPHAS if second else [0], ss.BETAS))
    assert_allclose(np.c_[scan.nodes["alpha"][0], scan.nodes["beta"][0]], grid, 1e-11)
    for i, alpha in enumerate(ss.ALPHAS if second else [0]):
        for k, kernel in enumerate(ss.exact_kernels(scan.matrix(alpha), ss.BETAS, digits)):
            scan.check(20 * i + k, kernel)


@pytest.mark.parametrize("vectors", ["baseline", "avx2", "avx512"])
def test_many_tiles_with_a_hub_and_a_tail(tmp_path, vectors):
    edges = tangle(130, 500) + star(140, "n0") + path(14) + [("p0", "n5")]
    rng, betas = random.Random(0), [0.0001, 0.05, 0.7, 10, 300]
    pairs = [tuple(rng.sample(ss.names_of(edges), 2)) for _ in range(500)] + [("p13", "n07")]
    flag, environment = "--beta=" + ",".join(map(str, betas)), {"SEEDWALK_VECTORS": vectors}
    scan = Scan(tmp_path, edges, (), flag, pairs=pairs, env={**os.environ, **environment})
    for cell, beta in enumerate(betas):
        scan.check(cell, ss.series_kernel(scan.matrix(0), beta))


def test_entries_too_small_for_a_double_take_the_floor(tmp_path):
    scan = Scan(tmp_path, path(90), (), "--beta=0.0001")
    scan.check(0, ss.series_kernel(scan.matrix(0), 0.0001), np.full((90, 90), True))
    ends = scan.pairs.index(("p0", "p89"))
    assert scan.links["shortest_path"][ends] == pytest.approx(-np.log(1e-280))
    assert scan.links["jaccard"][ends] < 1e-200
    assert all(np.isfinite(scan.nodes[name]).all() for name in ss.NODE_MEASURES)


def graph_of(matrix):
    return igraph.Graph.Adjacency((matrix > 0).tolist(), mode="undirected")


def test_small_scales_give_the_classical_measures(tmp_path):
    scan = Scan(tmp_path, tangle(80, 150), (), "--beta=1e-9")
    graph = graph_of(scan.matrix(0))
    hops = np.array(graph.distances())
    assert_allclose(scan.links["shortest_path"][:, 0] / -np.log(1e-9), hops[scan.a, scan.b], 0.06)
    assert scan.links["jaccard"].max() < 1e-8
    assert_allclose(scan.nodes["centrality"][:, 0] / 1e-9, graph.degree(), 1e-6)
    # The limit is the classical sum with a binomial weight on each path, so it ranks nearly alike.
    walks = np.array([np.linalg.matrix_power(scan.matrix(0), k) for k in range(hops.max() + 1)])
    paths = np.take_along_axis(walks, hops[None], 0)[0] * (hops > 0)
    limit = [
        (np.outer(count, count) * comb(hops, far) / np.maximum(paths, 1))[
            far[:, None] + far == hops
        ].sum()
        for count, far in zip(paths, hops)
    ]
    assert_allclose(scan.nodes["betweenness"][:, 0] * 80**2, limit, 1e-4, 1e-4)
    assert spearmanr(scan.nodes["betweenness"][:, 0], graph.betweenness())[0] > 0.98
    assert spearmanr(scan.nodes["betweenness_linear"][:, 0], graph.closeness())[0] > 0.99


def test_large_scales_give_the_components(tmp_path):
    scan = Scan(tmp_path, tangle(70, 150) + star(200) + path(5), (), "--beta=10000")
    label = connected_components(scan.matrix(0))[1]
    size, together = np.bincount(label)[label], label[scan.a] == label[scan.b]
    expected = np.where(together, np.log(size[scan.a]), np.inf)
    assert_allclose(scan.links["shortest_path"][:, 0], expected, 1e-5)
    assert_allclose(scan.links["jaccard"][:, 0], together, 1e-4)
    assert_allclose(scan.nodes["centrality"][:, 0], 1 - 1 / size, 1e-5)
    assert_allclose(scan.nodes["clustering"][:, 0], 1, 1e-4)
    assert_allclose(scan.nodes["shortest_path"][:, 0], np.log(size), 1e-5)


def test_standard_measures_agree_with_igraph(tmp_path):
    first, second = weighted(tangle(90, 300)), tangle(40, 60, 1) + path(270)
    rng = random.Random(0)
    pairs = [tuple(rng.sample(ss.names_of(first, second)[:130], 2)) for _ in range(900)]
    pairs += [("p0", "p269"), ("p260", "p2")]
    scan = Scan(tmp_path, first, second, "--alpha=0", "--beta=1", "--standard", pairs=pairs)
    for layer, alpha in [("first", 0), ("second", 1), ("union", 0.5)]:
        graph = graph_of(scan.matrix(alpha))
        hops = np.array(graph.distances(), dtype=float)
        nodes = {
            "degree": graph.degree(),
            "closeness": (0.5**hops).sum(1) - 1,
            "betweenness": graph.betweenness(),
            "clustering": graph.transitivity_local_undirected(mode="zero"),
        }
        ends = list(zip(scan.a.tolist(), scan.b.tolist()))
        links = {
            "hops": hops[scan.a, scan.b],
            "jaccard": graph.similarity_jaccard(pairs=ends, loops=False),
        }
        for name, values in nodes.items():
            assert_allclose(scan.nodes[f"standard_{name}_{layer}"][:, 0], values, 1e-9)
            a, b = np.array(values)[scan.a], np.array(values)[scan.b]
            links |= {f"{name}_mean": (a + b) / 2, f"{name}_difference": abs(a - b)}
        for name, values in links.items():
            assert_allclose(scan.links[f"standard_{name}_{layer}"][:, 0], values, 1e-9, 1e-9)


def test_kernel_is_that_of_the_heat_measure(tmp_path, build):
    edges = weighted(tangle(40, 120), 1)
    pairs = [("n0", f"n{i}") for i in range(1, 40)]
    scan = Scan(tmp_path, edges, (), "--beta=0.7", pairs=pairs)
    reply = harness.query(build(ss.text_of(edges)), ["n0"], measure="heat", time=0.7, null="none")
    score = {row["node"]: row["score"] for row in reply["results"]}
    kernel = np.exp(-scan.links["shortest_path"][:, 0])
    assert_allclose(kernel, [score[b] for _, b in pairs], 1e-4, 1e-7)
