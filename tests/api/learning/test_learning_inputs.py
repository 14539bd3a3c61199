"""The stated rules for awkward classes and features, and the refusals of classify and map."""

import json
import re

import harness
import learners
import numpy as np
import pytest
from learners import read_table

NAMES = [f"g{i}" for i in range(200)]


def run(command, *flags, **options):
    return harness.run("topology", command, *flags, **options)


@pytest.fixture
def values():
    return np.random.default_rng(0).normal(size=(200, 4))


@pytest.fixture
def nodes(tmp_path, values):
    return [
        learners.write_matrix(tmp_path / "x.npy", NAMES, values),
        learners.write_gmt(tmp_path / "x.gmt", {"a": NAMES[:80], "b": NAMES[80:160]}),
    ]


@pytest.fixture
def pairs(tmp_path):
    rng = np.random.default_rng(0)
    rows = learners.random_pairs(100, 3000, rng)
    return learners.write_matrix(tmp_path / "p.npy", rows, rng.normal(size=(3000, 2))), rows


def test_a_small_class_is_left_out_and_a_lone_one_stands_against_the_rest(nodes, tmp_path):
    classes = {"a": NAMES[:20], "small": NAMES[20:39] + ["g20", "nobody"]}
    done = run("classify", nodes[0], learners.write_gmt(tmp_path / "s.gmt", classes))
    assert "fewer than 20 usable nodes (--min-class-size): small (19)" in done.stderr
    assert "nobody (unknown)" in done.stderr
    (row,) = read_table(done.stdout)
    assert (row["task"], row["size_a"], row["size_b"]) == ("a vs rest", "20", "180")
    refusal = run("classify", *nodes, "--min-class-size=81", code=1).stderr
    assert "no class has 81 usable members" in refusal and "a (80), b (80)" in refusal


def test_each_class_can_stand_against_the_rest(nodes):
    table = read_table(run("classify", *nodes, "--against-rest").stdout)
    assert [(row["task"], row["size_b"]) for row in table] == [
        ("a vs rest", "120"),
        ("b vs rest", "120"),
        ("mean", "NA"),
    ]


def test_a_pair_in_two_classes_is_left_out_only_between_them(pairs, tmp_path):
    flag, rows = pairs
    turned = [(b, a) for a, b in rows[700:1500]]
    one = learners.write_pair_class(tmp_path, "one", rows[:800] + rows[:10])
    done = run("classify", flag, one, learners.write_pair_class(tmp_path, "two", turned))
    assert "100 pairs are in more than one class" in done.stderr
    assert [(row["task"], row["size_a"], row["size_b"]) for row in read_table(done.stdout)] == [
        ("one vs random", "800", "800"),
        ("two vs random", "800", "800"),
        ("one vs two", "700", "700"),
        ("mean", "NA", "NA"),
    ]


def test_a_class_of_one_genes_pairs_cannot_be_split_by_genes(pairs, tmp_path):
    flag, rows = pairs
    star = learners.write_pair_class(tmp_path, "star", [row for row in rows if "g5" in row])
    refusal = run("classify", flag, star, code=1).stderr
    assert "star vs random has no AUC" in refusal and "--split pairs" in refusal
    wide = learners.write_pair_class(tmp_path, "wide", rows[:1000])
    table = read_table(run("classify", flag, star, wide).stdout)
    assert [row["auc"] == "NA" for row in table] == [True, False, True, False]
    assert table[-1]["auc"] == table[1]["auc"]


def test_a_constant_feature_is_left_out(nodes, values, tmp_path):
    plain = run("classify", *nodes).stdout
    extra = np.column_stack([values, np.full(200, 0.1), np.full(200, np.inf)])
    learners.write_matrix(tmp_path / "x.npy", NAMES, extra)
    done = run("classify", *nodes)
    assert done.stdout == plain
    assert "2 of 6 features left out for being constant, such as f4" in done.stderr
    learners.write_matrix(tmp_path / "x.npy", NAMES, extra[:, 4:])
    assert "every feature is constant" in run("classify", *nodes, code=1).stderr
    assert "nothing to map" in run("map", *nodes, code=1).stderr


@pytest.mark.parametrize("classifier", ["network", "nearest_mean"])
def test_features_that_are_constant_on_a_task_give_chance(nodes, values, tmp_path, classifier):
    values[:160] = 1
    learners.write_matrix(tmp_path / "x.npy", NAMES, values)
    (row,) = read_table(run("classify", *nodes, "--classifier", classifier).stdout)
    assert (row["auc"], row["selected"]) == ("0.5", "0")


def test_a_matrix_that_numpy_saved_by_rows_gives_the_same(nodes, values, tmp_path):
    plain = run("classify", *nodes).stdout
    np.save(tmp_path / "x.npy", values.astype(np.float32))
    assert run("classify", *nodes).stdout == plain


@pytest.mark.parametrize(
    "spoil, message",
    [
        (lambda path, values: np.save(path, values), "not a NumPy matrix of float32"),
        (lambda path, _: path.write_bytes(b""), "not a NumPy matrix of float32"),
        (lambda path, _: path.write_bytes(path.read_bytes()[:-1]), "cut short"),
        (lambda path, values: np.save(path, np.float32(values[1:])), "has 199 rows"),
        (lambda path, values: np.save(path, np.float32(values * [1, np.nan, 1, 1])), "f1 has a"),
        (lambda path, _: path.with_suffix(".rows.tsv").unlink(), "x.rows.tsv"),
        (lambda path, _: path.with_suffix(".rows.tsv").write_text("g1\n"), "heading node"),
        (lambda path, _: path.with_suffix(".columns.tsv").write_text("a\nb\n"), "expected a name"),
    ],
)
def test_a_damaged_matrix_is_refused(nodes, values, tmp_path, spoil, message):
    spoil(tmp_path / "x.npy", values)
    assert message in run("classify", *nodes, code=1).stderr


@pytest.mark.parametrize(
    "command, flag, message",
    [
        ("classify", "--split=pairs", "for pair classes"),
        ("classify", "--classifier=forest", "network or nearest_mean"),
        ("classify", "--families=kernel", "needs a network"),
        ("classify", "--families=scale", 'not "scale"'),
        ("classify", "--folds=1", "from 2 to 20"),
        ("classify", "--beta=1", "drop them or --features"),
        ("classify", "--pair-class=a=b", "does not go with"),
        ("map", "--perplexity=nan", "--perplexity must be"),
        ("map", "--linkage=0", "--linkage must be"),
    ],
)
def test_wrong_calls(nodes, command, flag, message):
    assert message in run(command, *nodes, flag, code=2).stderr


def test_classes_and_features_of_different_kinds_are_refused(nodes, pairs):
    assert "those of topology nodes" in run("classify", pairs[0], nodes[1], code=2).stderr
    assert "NAME=FILE" in run("classify", pairs[0], "--pair-class=file.tsv", code=2).stderr
    assert "is taken" in run("map", pairs[0], "--pair-class=random=a", code=2).stderr
    assert "--standard" in run("classify", *nodes, "--families=standard", code=1).stderr
    assert "lower --perplexity" in run("map", *nodes, "--limit=90", code=1).stderr


@pytest.mark.parametrize("command", ["classify", "map"])
@pytest.mark.parametrize("name", ["x.npy", "x.rows.tsv", "x.gmt"])
def test_no_output_replaces_an_input(nodes, tmp_path, command, name):
    before = (tmp_path / name).read_bytes()
    assert "already uses" in run(command, *nodes, "--report", tmp_path / name, code=2).stderr
    assert (tmp_path / name).read_bytes() == before


@pytest.mark.parametrize("command", ["classify", "map"])
def test_names_stay_text(nodes, tmp_path, command):
    odd = {"=1+1": NAMES[:80], "</script><!--": NAMES[80:160]}
    classes = learners.write_gmt(tmp_path / "odd.gmt", odd)
    table = run(command, nodes[0], classes, "--report", tmp_path / "r.html").stdout
    assert "'=1+1" in table and not re.search(r"(^|\t)=", table, re.MULTILINE)
    page = (tmp_path / "r.html").read_text()
    assert page.count("</script>") == 2
    data = json.loads(re.search(r'id="report">(.*?)</script>', page, re.DOTALL)[1])
    assert "</script><!--" in (data.get("classes") or data["auc"][0]["class_b"])
