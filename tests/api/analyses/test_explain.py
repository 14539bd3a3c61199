"""Shares against dense algebra, paths against igraph, and the histogram against enumeration."""

import harness
import numpy as np
import pytest
import reference
from numpy.testing import assert_allclose


def test_the_middle_of_a_path(build):
    reply = harness.query(build("A B\nB C\n"), ["A", "C"], "explain", node="B")
    assert reply["node"]["score"] == pytest.approx(1 / 3)
    assert [row["contribution"] for row in reply["contributions"]] == pytest.approx([1 / 6] * 2)
    assert sorted(entry["paths"] for entry in reply["paths"]) == [[["B", "A"]], [["B", "C"]]]


@pytest.mark.parametrize("measure", reference.MEASURES)
def test_contributions(small, measure):
    for case in small:
        network = case.network
        seeds, model = reference.random_query(case.rng, network, 12)
        node = case.rng.choice([*seeds, *network.names[:6]])
        reply = case.server.call(
            case.name, "explain", seeds=seeds, node=node, measure=measure, **model
        )
        gives = network.kernel(measure)[network.place[node]]
        gives = gives * reference.scaled(network.vector(seeds), measure)
        rows = reply["contributions"]
        found = np.array([row["contribution"] for row in rows])
        assert_allclose(found, [gives[network.place[row["seed"]]] for row in rows], 1e-5, 1e-6)
        assert {row["seed"]: row["weight"] for row in rows} == pytest.approx(seeds)
        assert list(abs(found)) == sorted(abs(found), reverse=True)
        assert not found.any() or sum(row["share"] for row in rows) == pytest.approx(1)
        query = case.ask(seeds, measure=measure, **model)
        assert reply["node"]["score"] == query["score"][network.place[node]]


@pytest.mark.parametrize("source", [{"source": "solve"}, {"source": "topk", "top_k": 20}, {}])
def test_contributions_add_up_on_any_source(demo_server, repair, source):
    reply = demo_server.call("demo", "explain", seeds=repair, node="TP53", limit=2, **source)
    listed = [row["contribution"] for row in reply["contributions"]]
    total = sum(listed) + reply["summary"]["unlisted_contribution"]
    assert len(listed) == 2 and total == pytest.approx(reply["node"]["score"], rel=1e-5)


def test_paths_are_the_likeliest_shortest_ones(small):
    most = 0
    for case in small:
        network, graph = case.network, case.network.igraph()
        node, *seeds = case.rng.choice(network.names, 30, replace=False)
        node = network.names[network.degree.argmax()]
        reply = case.server.call(
            case.name, "explain", seeds=seeds, node=node, path_seeds=100, max_paths=4
        )
        step = network.adjacency.toarray() / network.strength[:, None]
        listed = {entry["seed"]: entry for entry in reply["paths"]}
        for row in reply["contributions"]:
            paths = graph.get_all_shortest_paths(network.place[node], network.place[row["seed"]])
            assert row["distance"] == (len(paths[0]) - 1 if paths else None)
            assert (row["seed"] in listed) == bool(row["distance"])
            if row["distance"]:
                entry = listed[row["seed"]]
                chance = {
                    tuple(network.names[v] for v in p): step[p[:-1], p[1:]].prod() for p in paths
                }
                found = [chance[path] for path in dict.fromkeys(map(tuple, entry["paths"]))]
                assert_allclose(found, sorted(chance.values(), reverse=True)[:4])
                assert entry["count"] == len(paths)
                most = max(most, len(paths))
    assert most > 4


def test_long_paths_are_counted_and_not_listed(build):
    diamonds = "".join(f"a{i} {m}{i}\n{m}{i} a{i + 1}\n" for i in range(70) for m in "bc")
    reply = harness.query(build(diamonds), ["a50", "a70"], "explain", node="a0", null="none")
    assert [(e["count"], len(e["paths"])) for e in reply["paths"]] == [
        (2**50, 3),
        (pytest.approx(2**70), 0),
    ]
    assert reply["null"] is None


@pytest.mark.parametrize("null", ["conditional", "paper"])
def test_the_histogram_is_that_of_the_null(tiny, null):
    for case in tiny:
        network = case.network
        seeds, model = reference.random_query(case.rng, network, 3)
        node = case.rng.choice([*seeds, *network.names[:2]])
        h = case.server.call(case.name, "explain", seeds=seeds, node=node, null=null, **model)[
            "null"
        ]
        v, y = network.place[node], reference.scaled(network.vector(seeds), "rwr")
        held = v if null == "conditional" else None
        scores = reference.enumerate_scores(
            network.kernel()[v], y, network.bins(seeds, **model), held
        )
        edges, below = np.array(h["edges"]), np.cumsum(h["counts"]) / h["draws"]
        assert below[-1] == 1 and edges[0] <= h["observed"] <= edges[-1]
        assert np.all(below >= (scores[:, None] < edges[1:] - 1e-6).mean(axis=0) - 0.025)
        assert np.all(below <= (scores[:, None] <= edges[1:] + 1e-6).mean(axis=0) + 0.025)
        steps = np.diff(np.log(edges) if h["scale"] == "log" else edges)
        assert_allclose(steps, steps[0], rtol=1e-4)


def test_refusals(refusal):
    assert "node is required" in refusal("explain", seeds=["TP53"])
    assert "NOPE (unknown)" in refusal("explain", seeds=["TP53"], node="NOPE")
    assert "such as rwr" in refusal(
        "explain", seeds=["TP53", "ATM"], node="MYC", measure="betweenness"
    )
