"""The command line: calls, exit codes, where output goes, and agreement with HTTP."""

import gzip
import json
import os
import pty
import re
import subprocess

import pytest
from harness import EXAMPLES, SEEDWALK, query, run

SEEDS = ["BRCA1", "BRCA2", "ATM", "RAD51"]
RING = "".join(f"n{i}\tn{(i + step) % 30}\n" for i in range(30) for step in (1, 2 + i % 3))


def commands():
    return re.findall(r"^  (\w+)  +[A-Z]", run("--help").stdout, re.MULTILINE)


def test_the_start_loads_no_heavy_library():
    needed = subprocess.run(["ldd", SEEDWALK], capture_output=True, text=True, check=True).stdout
    assert "liblmdb" in needed
    assert not re.search("archive|cholmod|lapack|microhttpd|blas", needed)


def test_version_and_help():
    assert re.fullmatch(r"seedwalk \d+\.\d+\.\d+\n", run("--version").stdout)
    assert {"build", "serve", "info", "verify", "query"} <= set(commands())
    for name in commands():
        assert f"seedwalk {name} " in run(name, "--help").stdout
    assert "--min-bin-size" in run("help", "query").stdout
    assert "--min-score" in run("build", "--help").stdout


@pytest.mark.parametrize(
    "words, named",
    [
        ([], "Usage"),
        (["walk"], "walk"),
        (["query"], "INDEX"),
        (["query", "@"], "seeds"),
        (["query", "@", "ATM", "--limt", "3"], "--limt"),
        (["query", "@", "ATM", "--limit", "many"], "many"),
        (["query", "@", "ATM", "--limit", "-3"], "not -3\n"),
        (["query", "@", "ATM", "--format", "yaml"], "yaml"),
        (["query", "@", "ATM", "--threads", "0"], "--threads"),
        (["query", "@", "--seeds", "-", "--candidates", "-"], "standard input"),
        (["info", "@", "@"], "too many"),
        (["info", "@", "--format", "yaml"], "yaml"),
        (["build", "net.tsv"], "-o"),
        (["build", "absent.tsv", "-o", "x.swx", "--restart", "7"], "restart"),
        (["serve", "@", "--port", "70000"], "--port"),
        (["serve", "@", "--max-seconds", "nan"], "--max-seconds"),
        (["serve", "@", "--port", "0", "--cors", "example.org"], "origin"),
    ],
)
def test_wrong_call_exits_2(demo_index, words, named):
    done = run(*[demo_index if word == "@" else word for word in words], code=2)
    assert named in done.stderr and not done.stdout


def test_other_failures_exit_1(demo_index, tmp_path):
    for words, named in [
        (["query", tmp_path / "absent.swx", "ATM"], "absent.swx"),
        (["query", demo_index, "--seeds", "absent.txt"], "absent.txt"),
        (["query", demo_index, "NOT_A_GENE"], "NOT_A_GENE"),
        (["info", EXAMPLES / "demo.tsv"], "demo.tsv"),
        (["serve", tmp_path], "no usable index"),
    ]:
        done = run(*words, code=1)
        assert named in done.stderr and not done.stdout


def test_failed_write_is_a_failure(demo_index):
    with open("/dev/full", "w") as full:
        command = [SEEDWALK, "query", demo_index, "ATM"]
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert done.returncode == 1 and "No space" in done.stderr


@pytest.mark.parametrize("form", ["json", "tsv"])
def test_prints_the_http_reply(demo_index, demo_server, form):
    printed = run("query", demo_index, *SEEDS, "--format", form, "--limit", 7).stdout
    fields = {"seeds": "\n".join(SEEDS), "format": form, "limit": 7}
    assert printed == demo_server.post("/v1/networks/demo/query", fields).text


def test_every_way_to_give_seeds_agrees(demo_index, tmp_path):
    text = "\n".join(SEEDS) + "\n"
    (tmp_path / "list").write_text(text)
    (tmp_path / "list.txt.gz").write_bytes(gzip.compress(text.encode()))
    expected = run("query", demo_index, *SEEDS).stdout
    for words in (["--seeds", "list"], ["list.txt.gz"], ["-"], ["--seeds", ",".join(SEEDS)]):
        assert run("query", demo_index, *words, stdin=text, cwd=tmp_path).stdout == expected


def test_table_is_the_tsv_aligned_under_the_title(demo_index):
    done = run("query", demo_index, *SEEDS, "NOT_A_GENE", "--limit", 20)
    title, blank, *lines = done.stdout.splitlines()
    assert "not for research" in title.lower() and not blank
    assert "NOT_A_GENE" in done.stderr and "NOT_A_GENE" not in done.stdout
    heading, *rows = (line.split() for line in lines)
    exact = query(demo_index, SEEDS, limit=20)["results"]
    assert [row[heading.index("node")] for row in rows] == [row["node"] for row in exact]
    for name in ("score", "z", "p"):
        shown = [float(row[heading.index(name)]) for row in rows]
        assert shown == pytest.approx([row[name] for row in exact], rel=6e-3)
    end = lines[0].index("degree") + len("degree")
    assert all(line[end - 1].isdigit() and line[end] == " " for line in lines[1:])


def test_table_keeps_names_that_look_like_numbers(build):
    index = build("source\ttarget\nA\t2310009E13\nA\t1.10\n")
    assert {"2310009E13", "1.10"} <= set(run("query", index, "A", "--null", "none").stdout.split())


def test_messages_cannot_steer_the_terminal(demo_index):
    done = run("query", demo_index, "ATM", "\x1b[2Jé", code=None)
    assert "\x1b" not in done.stdout + done.stderr and done.stderr


def test_strata_from_files_equal_stored_classes(build, tmp_path):
    pairs = []
    for name, members in (("low", range(8)), ("high", range(20, 30))):
        (tmp_path / name).write_text("".join(f"n{i}\n" for i in members))
        pairs.append(f"{name}={tmp_path / name}")
    index = build(RING, *(f"--classes={pair}" for pair in pairs))

    def results(**fields):
        return query(index, ["n1", "n22"], min_bin_size=2, **fields)["results"]

    assert results(strata=pairs) == results(strata=["low", "high"]) != results()


def test_info_and_verify(demo_index, demo_server):
    printed = run("info", demo_index, "--format", "json").stdout
    assert printed == demo_server.get("/v1/networks/demo").text
    nodes = json.loads(printed)["nodes"]
    assert re.search(rf"^nodes +{nodes}$", run("info", demo_index).stdout, re.MULTILINE)
    assert run("verify", demo_index).stdout.endswith(": ok\n")


def test_build_reports_on_standard_error(tmp_path):
    done = run("build", "-", "-o", tmp_path / "ring.swx", stdin=RING)
    assert not done.stdout and "\r" not in done.stderr
    assert re.search(r"Wrote .*ring.swx: .* s \(writing .* s, syncing .* s\)", done.stderr)


def test_build_shows_time_left_on_a_terminal(long_build):
    screen, terminal = pty.openpty()
    environment = {**os.environ, "TERM": "xterm"}
    with subprocess.Popen(long_build, stderr=terminal, env=environment) as process:
        os.close(terminal)
        shown = b""
        while not re.search(rb"\r\[[# ]+\] +\d+% .* left", shown):
            shown += os.read(screen, 4096)
        process.terminate()
    os.close(screen)
