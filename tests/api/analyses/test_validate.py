"""Held-out ranks against plain queries, and coherence against enumeration."""

import itertools

import harness
import numpy as np
import pytest
import reference
import scipy.stats


def test_a_triangle_finds_its_own(build):
    reply = harness.query(build("A B\nB C\nA C\nC D\nD E\n"), list("ABC"), "validate")
    assert [row["rank_by_score"] for row in reply["results"]] == [1, 1, 1]
    assert reply["summary"]["auc_by_score"] == 1 and reply["summary"]["ranked"] == 3


@pytest.mark.parametrize(
    "fields",
    [{}, {"measure": "heat"}, {"null": "paper"}, {"measure": "betweenness"}, {"draws": 50}],
)
def test_each_fold_is_a_query_without_the_seed(small, fields):
    for case in small:
        network, seeds = case.network, {}
        while len(seeds) < 4:
            seeds, model = reference.random_query(case.rng, network, 7)
        reply = case.server.call(case.name, "validate", seeds=seeds, **model, **fields)
        assert [row["node"] for row in reply["results"]] == list(seeds)
        linear = fields.get("measure") != "betweenness"
        for by in ["score", "z"][: 1 + linear]:
            wins = []
            for row in reply["results"]:
                rest = {name: weight for name, weight in seeds.items() if name != row["node"]}
                values = case.ask(rest, **model, **fields)[by]
                signs = set(np.sign(list(rest.values())))
                values = np.nan_to_num(
                    abs(values) if len(signs) > 1 or not linear else values * signs.pop(),
                    nan=-1e300,
                )
                rivals = values[network.vector(seeds) == 0]
                own = values[network.place[row["node"]]]
                tied = np.isclose(rivals, own, rtol=1e-6, atol=0)
                assert row[f"rank_by_{by}"] == 1 + np.sum((rivals > own) & ~tied) + tied.sum() / 2
                test = scipy.stats.mannwhitneyu(
                    [own], np.where(tied, own, rivals), method="asymptotic"
                )
                wins.append(test.statistic / len(rivals))
            assert reply["summary"][f"auc_by_{by}"] == pytest.approx(np.mean(wins))
            ranks = [row[f"rank_by_{by}"] for row in reply["results"]]
            assert reply["summary"][f"median_rank_by_{by}"] == np.median(ranks)


@pytest.mark.parametrize("measure", ["rwr", "effective_importance", "laplacian"])
@pytest.mark.parametrize("source", ["auto", "solve"])
def test_coherence_is_that_of_every_permutation(tiny, measure, source):
    for case in tiny:
        network, seeds = case.network, {}
        while len(seeds) < 2:
            seeds, model = reference.random_query(case.rng, network, 3)
        fields = {"measure": measure, "source": source, "coherence_draws": 4000, **model}
        found = case.server.call(case.name, "validate", seeds=seeds, **fields)["coherence"]
        kernel, size = network.kernel(measure), abs(np.array(list(seeds.values())))
        np.fill_diagonal(kernel, 0)
        nodes, bins = [network.place[name] for name in seeds], network.bins(seeds, **model)
        choices = [next(members for members in bins if v in members) for v in nodes]

        def score(placed):
            return (
                size / size.max() @ kernel[np.ix_(placed, placed)] @ reference.scaled(size, measure)
            )

        scores = np.array([score(p) for p in itertools.product(*choices) if len(set(p)) == len(p)])
        assert found["score"] == pytest.approx(score(nodes), abs=1e-6)
        assert found["expected"] == pytest.approx(scores.mean(), abs=0.08 * scores.std() + 1e-6)
        assert found["sd"] == pytest.approx(scores.std(), rel=0.15, abs=1e-6)
        assert found["p"] == pytest.approx(np.mean(scores >= score(nodes) - 1e-7), abs=0.035)


def test_a_pathway_hangs_together(demo_server, repair):
    reply = demo_server.call("demo", "validate", seeds=repair)
    assert reply["summary"]["auc_by_z"] > 0.95 and reply["coherence"]["p"] == pytest.approx(
        1 / 1001
    )


def test_long_lists_are_sampled(demo_server, repair):
    whole = demo_server.call("demo", "validate", seeds=repair)["results"]
    samples = [
        demo_server.call("demo", "validate", seeds=repair, holdouts=5, rng_seed=s)["results"]
        for s in (0, 1)
    ]
    assert samples[0] != samples[1]
    assert all(len(rows) == 5 and all(row in whole for row in rows) for rows in samples)


def test_candidates_are_the_only_rivals(demo_server, repair):
    reply = demo_server.call(
        "demo", "validate", seeds=repair, candidates=["MYC", "SNCA", repair[0]]
    )
    assert reply["summary"]["ranked"] == 3 and all(row["z"] for row in reply["results"])


def test_threads_change_nothing(demo_index, repair):
    one, two = (harness.query(demo_index, repair, "validate", threads=n) for n in (1, 2))
    assert one == two


def test_one_seed_is_refused(refusal):
    assert "at least 2" in refusal("validate", seeds=["TP53", "NOPE"])


@pytest.mark.parametrize("null", ["conditional", "paper"])
def test_folds_of_a_long_list_have_their_own_z(small, null):
    """Few of its bins change from fold to fold."""
    for case in small:
        seeds, model = {}, {}
        while len(seeds) < 25:
            seeds, model = reference.random_query(case.rng, case.network, 40)
        reply = case.server.call(case.name, "validate", seeds=seeds, null=null, **model)
        for row in reply["results"]:
            rest = {name: weight for name, weight in seeds.items() if name != row["node"]}
            z = case.ask(rest, null=null, **model)["z"][case.network.place[row["node"]]]
            assert row["z"] == (None if np.isnan(z) else pytest.approx(z, rel=1e-6, abs=1e-7))


def test_coherence_of_many_draws_is_the_same_from_rows_and_solves(demo_server, repair):
    fields = {"seeds": repair, "coherence_draws": 50000}
    rows, solves = (
        demo_server.call("demo", "validate", source=source, **fields)["coherence"]
        for source in ("dense", "solve")
    )
    assert rows == pytest.approx(solves, rel=1e-4)
