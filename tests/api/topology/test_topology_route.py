"""`build --topology`, and the route that serves it."""

import json

import harness
import numpy as np
import pytest
import scale_space as ss
from numpy.testing import assert_allclose

FIRST = harness.random_edges(60, 150) + "".join(f"t{i}\tt{i + 1}\n" for i in range(20)) + "t0\tn3\n"
SECOND = "n1\tn50\nn1\textra\nn7\tn8\nfar\taway\n"
ROUTE = "/v1/networks/net/topology"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("topology")
    (folder / "second.tsv").write_text(SECOND)
    harness.build(FIRST, folder / "net.swx", "--topology", "--layer", folder / "second.tsv")
    return folder


@pytest.fixture(scope="module")
def server(folder):
    with harness.Server(folder / "net.swx") as running:
        yield running


def command(folder, name, *flags, **options):
    args = ["topology", name, "net.tsv", "--layer=second.tsv", *flags]
    return ss.read_table(harness.run(*args, cwd=folder, **options).stdout)


def column(reply, name):
    return [np.inf if row[name] is None else row[name] for row in reply["results"]]


def test_description(server, folder):
    entry = server.get("/v1/networks/net").json()["topology"]
    assert entry["alpha"] == ss.ALPHAS and entry["beta"] == pytest.approx(ss.BETAS)
    assert entry["layers"] == [["net.tsv"], ["second.tsv"]] and entry["nodes"] == 84
    harness.run("verify", folder / "net.swx")
    assert not list(folder.glob("*.checkpoint"))


def test_profiles_are_the_commands(server, folder):
    table = command(folder, "nodes")
    reply = server.call("net", "topology", nodes=["extra", "FOO", "N5"])
    assert [entry["status"] for entry in reply["nodes"]] == ["matched", "unknown", "matched"]
    rows = np.concatenate([np.flatnonzero(table["node"] == name) for name in ["extra", "n5"]])
    for name, values in table.items():
        assert column(reply, name) == list(values[rows])
    one = server.get(f"{ROUTE}?nodes=n5&alpha=0.4&beta=0.0134").json()
    assert one["results"] == [reply["results"][120 + 41]]


@pytest.mark.parametrize("order, sign", [("descending", -1), ("ascending", 1)])
@pytest.mark.parametrize("measure", ss.NODE_MEASURES)
def test_ranking(server, measure, order, sign):
    fields = {"alpha": 0.2, "beta": 10, "measure": measure, "order": order}
    reply = server.call("net", "topology", **fields)
    assert column(reply, "rank") == list(range(1, 85))
    assert (np.diff(sign * np.array(column(reply, measure))) >= 0).all()
    profiles = server.call("net", "topology", nodes=column(reply, "node"), alpha=0.2, beta=10)
    assert column(profiles, measure) == column(reply, measure)
    assert server.call("net", "topology", limit=3, **fields)["results"] == reply["results"][:3]
    some = server.call("net", "topology", view="ranking", nodes=["n1", "t9"], **fields)
    assert column(some, "node") == [x for x in column(reply, "node") if x in ("n1", "t9")]


def test_pairs_on_demand_agree_with_the_dense_way(server, folder):
    pairs = ["n1,n50", "t20 n9", "extra\tn2", "far,away", "far,n1", "n7,n8", "t3,t4", "n8,n7"]
    lines = "".join(pair.replace(",", " ").replace("\t", " ") + "\n" for pair in pairs)
    table = command(folder, "pairs", "--pairs=-", stdin=lines)
    reply = server.call("net", "topology", pairs=pairs)
    assert list(reply["results"][0]) == list(table)
    for name, values in table.items():
        if name.startswith("node"):
            assert column(reply, name) == list(values)
        else:
            assert_allclose(column(reply, name), values, 2e-5, err_msg=name)
    one = server.call("net", "topology", pairs="t20,n9", alpha=0.6, beta=10)
    assert one["results"] == [reply["results"][120 + 79]]


def test_spread(server, folder):
    edges = {tuple(sorted(line.split())) for line in (FIRST + SECOND).splitlines()}
    tables = {
        "nodes": command(folder, "nodes"),
        "edges": command(folder, "pairs", "--pairs=-", stdin=ss.text_of(edges)),
    }
    rows = server.call("net", "topology", view="spread")["results"]
    assert len(rows) == 12 * 120
    for row in rows[::7]:
        table = tables[row["of"]]
        cell = (table["alpha"] == row["alpha"]) & (table["beta"] == row["beta"])
        values = np.sort(table[row["measure"]][cell])
        for key, percent in {"q05": 5, "q25": 25, "median": 50, "q75": 75, "q95": 95}.items():
            expected = values[-(-percent * len(values) // 100) - 1]
            assert (np.inf if row[key] is None else row[key]) == pytest.approx(expected, 1e-6)


def test_an_unknown_node_of_a_pair_is_named(server):
    reply = server.call("net", "topology", pairs=["n1,FOO", "n1,n2"], alpha=0, beta=10)
    assert len(reply["results"]) == 1 and "FOO (unknown)" in reply["warnings"][0]


@pytest.mark.parametrize(
    "fields, word",
    [
        ({"pairs": ["n1,FOO"]}, "FOO (unknown)"),
        ({"pairs": ["n1"]}, "two names"),
        ({"pairs": ["n1,n2,n3"]}, "two names"),
        ({"pairs": [""]}, "two names"),
        ({"pairs": []}, "no pair"),
        ({"pairs": ["n1,n2"] * 9}, "limit of 8"),
        ({"pairs": ["n1,n2"], "nodes": ["n1"]}, "takes no nodes"),
        ({"view": "profile"}, "needs the field nodes"),
        ({"nodes": ["FOO"]}, "FOO"),
        ({"beta": 5}, "5.561"),
        ({"alpha": 0.5}, "0.4, 0.6"),
    ],
)
def test_refusals(server, fields, word):
    response = server.post(ROUTE, fields)
    assert 400 <= response.status < 500 and word in response.json()["detail"]


def test_no_rows(server):
    assert server.get(f"{ROUTE}?limit=0&format=tsv").text.count("\n") == 1


def test_the_command_line_prints_the_reply(server, folder):
    done = harness.run("topology", "show", folder / "net.swx", "n1", "n2", "--format=json")
    assert json.loads(done.stdout) == server.call("net", "topology", nodes=["n1", "n2"])


def test_an_index_without_topology_says_how_to_get_it(build, tmp_path):
    assert "--topology" in harness.run("topology", "show", build("A\tB\n"), code=1).stderr
    args = ["build", tmp_path / "net.tsv", "-o", tmp_path / "other.swx", "--beta=1"]
    assert "--topology" in harness.run(*args, code=2).stderr


def test_the_demo_has_topology(demo_server):
    assert len(demo_server.call("demo", "topology", nodes=["TP53"])["results"]) == 20
