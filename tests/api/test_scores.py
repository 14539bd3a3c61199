"""Scores of every linear measure, against worked values, dense algebra and igraph."""

import os

import harness
import numpy as np
import pytest
import random_networks
import reference
from numpy.testing import assert_allclose

PATH = "A B\nB C\n"


def scores(index, seeds, **fields):
    reply = harness.query(index, seeds, include="all", **{"null": "none", **fields})
    return [row["score"] for row in sorted(reply["results"], key=lambda row: row["node"])]


@pytest.fixture(scope="module")
def cases():
    with random_networks.served(10, (20, 70), 0.12) as found:
        yield found


@pytest.mark.parametrize(
    "measure, expected",
    [
        ("rwr", [7 / 12, 1 / 3, 1 / 12]),
        ("rwr_row", [7 / 12, 1 / 6, 1 / 12]),
        ("propagation", [0.583333, 0.235702, 0.083333]),
        ("effective_importance", [7 / 12, 1 / 6, 1 / 12]),
        ("diffusion", [7 / 12, 1 / 3, 1 / 12]),
        ("laplacian", [0.625, 0.25, 0.125]),
        ("heat", [0.909222, 0.086394, 0.004384]),
    ],
)
def test_path(build, measure, expected):
    assert_allclose(scores(build(PATH), ["A"], measure=measure), expected, atol=1e-6)


@pytest.mark.parametrize(
    "edges, seeds, fields, expected",
    [
        ("A B 9\nA C 1\n", ["A"], {}, [2 / 3, 3 / 10, 1 / 30]),
        ("A B 900\nA C 100\n", ["A"], {}, [2 / 3, 3 / 10, 1 / 30]),
        (PATH, {"A": 0.8, "C": 1.2}, {}, [17 / 60, 1 / 3, 23 / 60]),
        (PATH, {"A": 1, "C": -1}, {}, [1 / 4, 0, -1 / 4]),
        (PATH, ["A", "A", "C"], {}, [1 / 3, 1 / 3, 1 / 3]),
        (PATH, {"A": 1, "C": 3}, {"restart": 1}, [1 / 4, 0, 3 / 4]),
    ],
)
def test_weights(build, edges, seeds, fields, expected):
    assert_allclose(scores(build(edges), seeds, **fields), expected, atol=1e-6)


@pytest.mark.parametrize("method", ["direct", "iteration"])
def test_restart_of_one_can_be_indexed(build, method):
    index = build(PATH, "--restart=1", "--method", method)
    assert scores(index, ["A"], null="conditional") == pytest.approx([1, 0, 0])


@pytest.mark.parametrize("measure", reference.MEASURES)
def test_against_dense_algebra(cases, measure):
    parameter = reference.MEASURES[measure]
    for case in cases:
        seeds, _ = reference.random_query(case.rng, case.network, 20)
        y = reference.scaled(case.network.vector(seeds), measure)
        for value in (reference.DEFAULTS[parameter], 0.15, 0.003, case.rng.uniform(0.01, 1)):
            expected = case.network.kernel(measure, value) @ y
            for source in ("auto", "solve"):
                fields = {"measure": measure, parameter: value, "source": source, "null": "none"}
                found = case.ask(seeds, **fields)["score"]
                assert_allclose(found, expected, atol=1e-6 * max(1, np.abs(expected).max()))
                assert not found[expected == 0].any()


@pytest.mark.parametrize("method", ["direct", "iteration"])
def test_weights_of_many_magnitudes(build, method):
    edges = [(f"n{i:02}", f"n{i + 1:02}", 10.0**i) for i in range(24)]
    network = reference.Network.from_edges(edges)
    index = build(reference.edge_text(edges), "--method", method)
    for seed in ("n00", "n12"):
        for source in ("dense", "solve"):
            expected = network.kernel() @ network.vector([seed])
            assert_allclose(scores(index, [seed], source=source), expected, atol=1e-6)


@pytest.mark.parametrize("weighted", [False, True])
def test_rows_of_a_dense_network(build, serve, weighted):
    """They are solved by conjugate gradients, in float at 0.5 and in double at 0.02."""
    edges = reference.random_edges(np.random.default_rng(2), 200, 0.9, weighted)
    chain = ["n0", *(f"tail{i}" for i in range(12))]
    edges += [(a, b, 1) for a, b in [*zip(chain, chain[1:]), ("far", "off")]]
    network = reference.Network.from_edges(edges)
    assert network.degree.mean() > 64
    flags = ["--method=iteration", "--restart=0.5", "--restart=0.02", "--kernel=laplacian:1"]
    server = serve(build(reference.edge_text(edges), *flags))
    for measure, value in [("rwr", 0.5), ("rwr", 0.02), ("laplacian", 1)]:
        fields = {"measure": measure, reference.MEASURES[measure]: value, "source": "dense"}
        kernel = network.kernel(measure, value)
        for seed in ("n0", "n77", "tail11", "far"):
            reply = server.call("net", seeds=[seed], **fields, **random_networks.EVERY_ROW)
            found, expected = (
                reference.columns(reply, network)["score"],
                kernel[:, network.place[seed]],
            )
            assert_allclose(found, expected, atol=3e-7)
            assert not found[expected == 0].any()


def test_scaling_all_weights_changes_nothing(build):
    edges = reference.random_edges(np.random.default_rng(1), 60, 0.1)
    network, tables = reference.Network.from_edges(edges), []
    for scale in (1, 937.5, 1e-12):
        text = reference.edge_text([(a, b, weight * scale) for a, b, weight in edges])
        index = build(text, *random_networks.KERNELS)
        replies = (
            harness.query(index, network.names[:6], measure=measure, include="all")
            for measure in reference.MEASURES
        )
        tables.append([list(reference.columns(reply, network).values()) for reply in replies])
    assert_allclose(tables[1], tables[0], rtol=1e-5, atol=1e-9)
    assert_allclose(tables[2], tables[0], rtol=1e-5, atol=1e-9)


@pytest.mark.parametrize("method", ["direct", "iteration"])
@pytest.mark.parametrize("vectors", ["baseline", "avx2"])
def test_every_instruction_set_agrees(tmp_path, monkeypatch, vectors, method):
    network = reference.Network.read(harness.EXAMPLES / "demo.tsv")
    tables = []
    for level in (os.environ.get("SEEDWALK_VECTORS", ""), vectors):
        monkeypatch.setenv("SEEDWALK_VECTORS", level)
        flags = [*random_networks.KERNELS, "--method", method]
        index = harness.build(harness.EXAMPLES / "demo.tsv", tmp_path / "demo.swx", *flags)
        variants = [{}, {"null": "paper"}, {"draws": 200}, {"measure": "heat", "source": "solve"}]
        replies = (harness.query(index, network.names[::40], limit=999, **v) for v in variants)
        tables.append([reference.columns(reply, network) for reply in replies])
    for best, lower in zip(*tables):
        assert_allclose(lower["score"], best["score"], atol=1e-7)
        assert_allclose(lower["z"], best["z"], atol=1e-4)
        assert np.nanmedian(np.abs(np.log(lower["p"] / best["p"]))) < 1e-4


@pytest.mark.parametrize("weighted", [True, False])
def test_against_igraph_on_string(data, build, serve, string_index, weighted):
    network = reference.Network.read(data(harness.STRING), weighted)
    index = string_index if weighted else build(data(harness.STRING), "--unweighted", "--top-k=0")
    server, graph, rng = serve(index), network.igraph(), np.random.default_rng(3)
    for size in (1, 50, 1000):
        seeds = list(rng.choice(network.names, size, replace=False))
        expected = graph.personalized_pagerank(
            damping=0.5, reset=network.vector(seeds).tolist(), weights="weight"
        )
        for source in ("dense", "solve"):
            reply = server.call(index.stem, seeds=seeds, source=source, **random_networks.EVERY_ROW)
            worst = np.abs(reference.columns(reply, network)["score"] - expected).max()
            print(f"{size} seeds, {source}: largest error {worst:.2g}")
            assert worst < 1e-6
