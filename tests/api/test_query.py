"""The query's fields, its reply and its errors."""

import csv
import io

import harness
import pytest

SEEDS = ["BRCA1", "BRCA2", "ATM", "FANCA", "FANCD2"]
ROUTE = "/v1/networks/demo/query"


def test_every_seed_is_accounted_for(demo_server):
    reply = demo_server.call("demo", seeds=["ATM", "nothing", "ATM", "brca1"])
    account = [(seed["input"], seed["status"], seed["node"]) for seed in reply["seeds"]]
    assert account == [
        ("ATM", "matched", "ATM"),
        ("nothing", "unknown", None),
        ("ATM", "duplicate", "ATM"),
        ("brca1", "matched", "BRCA1"),
    ]
    assert reply["summary"]["seeds_used"] == 2
    assert "not for research" in reply["network"]["title"]


@pytest.mark.parametrize(
    "sort, key",
    [
        ("p", lambda row: (row["p"], -row["z"], row["node"])),
        ("z", lambda row: (-row["z"], row["node"])),
        ("score", lambda row: (-row["score"], row["node"])),
    ],
)
def test_order_limit_and_include_change_no_number(demo_server, sort, key):
    every = demo_server.call("demo", seeds=SEEDS, include="all", limit=1e30)["results"]
    assert len(every) == 534
    for include, wanted in {"all": (True, False), "seeds": (True,), "others": (False,)}.items():
        expected = sorted((row for row in every if row["seed"] in wanted), key=key)
        for limit in (0, 1, 7, 100, 9999):
            reply = demo_server.call("demo", seeds=SEEDS, sort=sort, include=include, limit=limit)
            ranked = [{**row, "rank": i + 1} for i, row in enumerate(expected[:limit])]
            assert reply["results"] == ranked
            assert reply["summary"]["significant"] == sum(row["significant"] for row in expected)


def test_the_order_of_seeds_changes_no_row(demo_server):
    forward, backward = (demo_server.call("demo", seeds=s) for s in (SEEDS, SEEDS[::-1]))
    assert forward["results"] == backward["results"]


def test_parameters_repeat_the_request(demo_server):
    reply = demo_server.call("demo", seeds=SEEDS, measure="diffusion")
    assert (reply["parameters"]["gamma"], reply["parameters"]["null"]) == (1, "conditional")
    assert demo_server.call("demo", seeds=SEEDS, **reply["parameters"]) == reply


def test_tsv_holds_the_same_rows(demo_server):
    fields = {"seeds": SEEDS, "null": "none", "limit": 5}
    rows = demo_server.call("demo", **fields)["results"]
    text = demo_server.post(ROUTE, {**fields, "format": "tsv"}).text
    table = list(csv.DictReader(io.StringIO(text), delimiter="\t"))
    assert [list(row) for row in table] == [list(row) for row in rows]
    assert [float(row["score"]) for row in table] == [row["score"] for row in rows]
    assert {(row["p"], row["significant"]) for row in table} == {("NA", "false")}
    header = demo_server.post(ROUTE, {**fields, "format": "tsv", "limit": 0}).text
    assert header == text.splitlines(keepends=True)[0]


def test_names_stay_text(build):
    names = ["=1+1", "@x", 'a"b\\c', "<img>", "é"]
    index = build("".join(f"hub\t{name}\n" for name in names))
    assert {row["node"] for row in harness.query(index, ["hub"])["results"]} == set(names)
    text = harness.run("query", index, "hub", "--format=tsv").stdout
    cells = {row["node"] for row in csv.DictReader(io.StringIO(text), delimiter="\t")}
    assert cells == {"'=1+1", "'@x", *names[2:]}


def test_candidates_carry_their_input(demo_server):
    reply = demo_server.call("demo", seeds=SEEDS, candidates=["rad51", "PINK1", "nothing"])
    assert [(r["node"], r["input"]) for r in reply["results"]] == [
        ("RAD51", "rad51"),
        ("PINK1", "PINK1"),
    ]
    assert [entry["status"] for entry in reply["candidates"]] == ["matched", "matched", "unknown"]


def test_seeds_outside_the_background_are_reported(demo_server):
    reply = demo_server.call(
        "demo", seeds=["ATM", "TP53"], background=["ATM", "PINK1", "MDM2", "x"]
    )
    assert any("added to it: TP53" in warning for warning in reply["warnings"])
    assert any("x (unknown)" in warning for warning in reply["warnings"])


@pytest.mark.parametrize(
    "fields, said",
    [
        ({"seeds": None}, "seeds is required"),
        ({"seeds": []}, "empty"),
        ({"seeds": ["Z"]}, "Z (unknown)"),
        ({"seeds": 5}, "seeds must be a list"),
        ({"seeds": ["ATM", 7157]}, "holds 7157"),
        ({"seeds": {"ATM": "x"}}, 'holds "x"'),
        ({"seeds": {"ATM": 0}}, "every weight is 0"),
        ({"seeds": {"ATM": 1e300}}, "the weight of ATM"),
        ({"restart": 0}, "above 0 and at most 1, not 0"),
        ({"restart": -1}, "not -1"),
        ({"restart": 1.5}, "not 1.5"),
        ({"restart": "x"}, 'not "x"'),
        ({"restart": 1e-200, "null": "none"}, "use a larger value"),
        ({"limit": 1.5}, "whole number"),
        ({"limit": True}, "not true"),
        ({"null": "normal"}, "one of conditional, paper, none"),
        ({"limt": 5}, 'did you mean "limit"'),
        ({"gamma": 2}, "does not apply to measure rwr"),
        ({"null": "none", "sort": "p"}, "sort by score"),
        ({"where": ["padj<0.05"]}, "applies to a table"),
        (
            {"restart": 0.3},
            "which has 0.5; set draws, use null none for scores alone, "
            "or rebuild with --restart 0.3",
        ),
        ({"measure": "heat"}, "rebuild with --kernel heat:0.1"),
        ({"measure": "laplacian", "source": "topk"}, "use source auto"),
        ({"source": "topk", "top_k": 5000}, "rebuild with --top-k 5000"),
        ({"top_k": 5}, "source topk"),
        ({"strata": "kinases"}, "--classes NAME=FILE"),
        ({"strata": {"a": 1}}, "strata a must be a list"),
        ({"background": "table"}, "results table"),
        ({"background": SEEDS}, "already filtered"),
        ({"draws": 10**7, "seeds": SEEDS + ["TP53"]}, "limit"),
    ],
    ids=str,
)
def test_errors_name_the_cause(demo_server, fields, said):
    response = demo_server.post(ROUTE, {"seeds": SEEDS, **fields})
    assert response.status == 422 and said in response.json()["detail"], response.text


def test_a_sparse_index_says_what_it_lacks(build):
    done = harness.run("query", build("A B\nB C\n", "--sparse"), "A", "--source=dense", code=1)
    assert "rebuild without --sparse" in done.stderr
