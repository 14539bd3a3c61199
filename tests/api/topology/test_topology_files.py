"""What `topology nodes` and `pairs` read and write, what they refuse, and how they resume."""

import csv
import fcntl
import gzip
import os
import re
import resource
import subprocess

import harness
import numpy as np
import pytest
import scale_space as ss
from numpy.testing import assert_allclose

NETWORK = "A\tB\nB\tC\nC\tA\nC\tD\nD\tE\nX\tY\n"


@pytest.fixture
def topology(tmp_path):
    """topology(*args, files={name: text or bytes}) runs the command in a folder with net.tsv."""

    def run(*args, files=None, **options):
        for name, text in {"net.tsv": NETWORK, **(files or {})}.items():
            (tmp_path / name).write_bytes(text.encode() if isinstance(text, str) else text)
        return harness.run("topology", *args, cwd=tmp_path, **options)

    return run


def rows_of(path):
    return list(csv.DictReader(path.read_text().splitlines(), delimiter="\t"))


def test_columns(topology):
    header = topology("nodes", "net.tsv").stdout.split("\n")[0].split("\t")
    assert header == ["node", "alpha", "beta", *ss.NODE_MEASURES]
    header = topology("pairs", "net.tsv", "--pairs=-", stdin="A B\n").stdout.split("\n")[0]
    assert header.split("\t") == ["node_a", "node_b", "alpha", "beta"] + [
        "shortest_path",
        "jaccard",
        *(
            f"{name}_{kind}"
            for name in ["centrality", "clustering", "betweenness"]
            for kind in ["mean", "difference"]
        ),
    ]


@pytest.mark.parametrize("command, width", [("nodes", 480 + 12), ("pairs", 960 + 30)])
def test_matrix_holds_the_table(topology, tmp_path, command, width):
    files = {"second.tsv": "A\tE\nE\tZ\n", "pairs": "A\tE\nZ\tB\nX\tA\n"}
    args = [command, "net.tsv", "--layer=second.tsv", "--standard"]
    args += ["--pairs=pairs"] * (command == "pairs")
    table = ss.read_table(topology(*args, files=files).stdout)
    topology(*args, "-o", "out.npy")
    matrix = np.load(tmp_path / "out.npy")
    rows, columns = rows_of(tmp_path / "out.rows.tsv"), rows_of(tmp_path / "out.columns.tsv")
    assert matrix.shape == (len(rows), width) and matrix.dtype == np.float32
    assert len({column["name"] for column in columns}) == width
    for key in rows[0]:
        assert [row[key] for row in rows] == list(table[key][::120])
    for values, column in zip(matrix.T, columns):
        if column["family"] == "standard":
            expected = table[column["name"]][::120]
        else:
            cell = [table[axis] == float(column[axis]) for axis in ["alpha", "beta"]]
            expected = table[column["measure"]][cell[0] & cell[1]]
        assert_allclose(values, expected, 1e-6)
    assert len(list(tmp_path.glob("out*"))) == 3


def by_node(done):
    table = ss.read_table(done.stdout)
    order = np.argsort(table["node"], kind="stable")
    return list(table["node"][order]), np.array([table[key][order] for key in ss.NODE_MEASURES])


def test_a_layer_may_come_in_several_files(topology):
    files = {"a": "A\tB\nB\tC\nC\tA\n", "b": "C\tD\nD\tE\nX\tY\nB\tA\n"}
    files |= {"c": "A\tE\n", "d": "E\tA\nE\tZ\n", "second": "A\tE\nE\tZ\n"}
    names, whole = by_node(topology("nodes", "net.tsv", "--layer=second", files=files))
    split = by_node(topology("nodes", "a", "b", "--layer=c", "--layer=d"))
    assert split[0] == names
    assert_allclose(split[1], whole, 1e-5)


def test_layers_are_joined_by_name_but_distinct_nodes_stay_apart(topology):
    files = {"lower": "a\te\n", "both": "a\tA\n", "other": "P\tQ\n"}
    done = topology("nodes", "net.tsv", "--layer=lower", "--beta=1", "--alpha=1", files=files)
    assert by_node(done)[0] == list("ABCDEXY") and "2 of them by another name" in done.stderr
    done = topology("nodes", "net.tsv", "--layer=both", "--beta=1", "--alpha=1")
    assert by_node(done)[0] == list("ABCDEXYa")
    assert "--aliases" in topology("nodes", "net.tsv", "--layer=other").stderr


@pytest.mark.parametrize(
    "text",
    [
        "gene1,gene2,score\r\nA,E,0.5\r\nb,C,1\r\n",
        '\ufeff"","from","to"\n"1","A","E"\n"2","B","C"\n',
        '"from" "to"\n"7" "A" "E"\n"9" "B" "C"\n',
        "Table S1\n\nfrom\t\tto\nA\t\tE\nB\t\tC\n",
        "# chosen pairs\nA   E\n\nB C",
        gzip.compress(b"A;E\nB;C\n"),
    ],
)
def test_pair_lists_as_they_are_saved(topology, text):
    args = ["pairs", "net.tsv", "--pairs=list", "--beta=1"]
    clean = topology(*args, files={"list": "A\tE\nB\tC\n"})
    assert topology(*args, files={"list": text}).stdout == clean.stdout


def test_unusable_pairs_are_reported(topology):
    args = ["pairs", "net.tsv", "--pairs=-", "--beta=1"]
    done = topology(*args, stdin="A\tFOO\nA\tB\nC\tC\nFOO\tBAR\n")
    assert len(done.stdout.splitlines()) == 2
    assert "2 of 4 pairs left out" in done.stderr and "FOO (unknown), BAR (unknown)" in done.stderr
    assert "one node twice" in done.stderr
    assert "FOO (unknown)" in topology(*args, stdin="A\tFOO\n", code=1).stderr
    assert "two names" in topology(*args, stdin="A\tB\nC\n", code=1).stderr
    assert "no pair" in topology(*args, stdin="", code=1).stderr


def test_nodes_are_shown_by_name_and_found_by_alias(topology):
    files = {"names": "A\tAlpha\nZ\tZeta\n", "aliases": "Z\tlast\n", "second": "A\tZ\n"}
    args = ["pairs", "net.tsv", "--layer=second", "--names=names", "--aliases=aliases", "--pairs=-"]
    table = ss.read_table(topology(*args, stdin="alpha last\n", files=files).stdout)
    assert [table[key][0] for key in list(table)[:4]] == ["Alpha", "Zeta", "A", "Z"]


def test_names_cannot_become_formulas(topology):
    assert "\n'=1+1\t" in topology("nodes", "f", "--beta=1", files={"f": "A\t=1+1\nA\tB\n"}).stdout


@pytest.mark.parametrize(
    "args, code, word",
    [
        ([], 2, "needs a command"),
        (["edges"], 2, "edges"),
        (["pairs", "net.tsv"], 2, "--pairs"),
        (["nodes", "net.tsv", "--alpha=0.5"], 2, "--layer"),
        (["nodes", "net.tsv", "--layer=net.tsv", "--alpha=1.5"], 2, "1.5"),
        (["nodes", "net.tsv", "--beta=0"], 2, "--beta"),
        (["nodes", "net.tsv", "--beta=1,nan"], 2, "nan"),
        (["nodes", "net.tsv", "--beta=,"], 2, "empty"),
        (["nodes", "net.tsv", "--beta=" + ",".join(map(str, range(1, 202)))], 2, "at most 200"),
        (["nodes", "net.tsv", "-o", "./net.tsv"], 2, "already uses"),
        (["nodes", "net.tsv", "-o", "nowhere/out.tsv"], 1, "nowhere/out.tsv"),
        (["nodes", "net.tsv", "--checkpoint=net.tsv"], 1, "not a checkpoint"),
        (["nodes", "net.tsv", "--layer=missing"], 1, "missing"),
    ],
)
def test_wrong_calls_lose_nothing(topology, tmp_path, args, code, word):
    assert word in topology(*args, code=code).stderr
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("net.tsv", NETWORK)]


def test_too_large_a_network_is_refused_with_the_estimate(topology, tmp_path):
    star = "".join(f"hub\tn{i}\n" for i in range(400000))
    done = topology("nodes", "star", "-o", "out.npy", files={"star": star}, code=1, timeout=60)
    assert re.search(r"needs about 4\d{3}\.\d GB", done.stderr) and "400001 nodes" in done.stderr
    assert not list(tmp_path.glob("out*"))


def test_results_do_not_depend_on_threads(topology):
    files = {"big": harness.random_edges(300, 900)}
    one, three = (topology("nodes", "big", f"--threads={n}", files=files) for n in (1, 3))
    assert one.stdout == three.stdout


def limit_files(size):
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


def test_a_run_that_is_cut_off_resumes(topology, tmp_path):
    files = {"big": harness.random_edges(100, 300), "list": "n1 n2\nn3 A\nA E\n"}
    args = ["pairs", "big", "--layer=net.tsv", "--pairs=list", "-o", "out.tsv"]
    whole = topology(*args[:-2], files=files).stdout
    checkpoint, cell_bytes = tmp_path / "out.tsv.checkpoint", 8 * (2 + 5 * 107 + 2 * 3)

    def cut_off():
        """The system ends the run in the middle of writing its 31st cell."""
        assert topology(*args, code=None, preexec_fn=limit_files(int(30.5 * cell_bytes))).returncode
        assert not (tmp_path / "out.tsv").exists()

    def finish(done_before):
        assert f"{done_before} of 120 scales are done" in topology(*args).stderr
        assert (tmp_path / "out.tsv").read_text() == whole and not checkpoint.exists()
        (tmp_path / "out.tsv").unlink()

    cut_off()
    finish(30)

    cut_off()
    damaged = bytearray(checkpoint.read_bytes())
    damaged[int(7.5 * cell_bytes)] ^= 1
    checkpoint.write_bytes(damaged)
    finish(7)

    cut_off()
    with checkpoint.open() as held:
        fcntl.flock(held, fcntl.LOCK_EX)
        assert "another run" in topology(*args, code=1).stderr
    assert "unfinished run" in topology(*args, "--beta=1", code=1).stderr
    assert "unfinished run" in topology(*args, files={"list": "n1 n2\nn3 A\nA D\n"}, code=1).stderr
    (tmp_path / "list").write_text(files["list"])
    finish(30)


def test_a_long_run_says_what_it_will_take_and_where_it_resumes(tmp_path):
    (tmp_path / "long").write_text(harness.random_edges(4000, 8000))
    command = [harness.SEEDWALK, "topology", "nodes", tmp_path / "long", "--threads=1"]
    options = {"env": {**os.environ, "XDG_CACHE_HOME": str(tmp_path)}, "text": True}
    with subprocess.Popen(command, stderr=subprocess.PIPE, **options) as child:
        line = next(line for line in child.stderr if "GB of memory" in line)
        child.kill()
    assert "about" in line and str(next((tmp_path / "seedwalk").iterdir())) in line
