"""Reproduces Figures 2 to 4 and Table 1 of Maxwell, Chance and Koyutürk (2017) on STRING and
BioGRID. Results are kept as they come, so a later call goes on where this one ended."""

import argparse
import json
import math
import time
from pathlib import Path

import common
import harness
import numpy as np
import paper_report
import reference
import scipy.stats
from paper_report import DRAWS, SIZES, TOP

NETWORKS = {
    "STRING": harness.STRING,
    "BioGRID": "human/biogrid_3.4.126_physical_symbols.tsv.gz",
}
TIMED_LISTS = 50
SPARSE = {name: {"source": "topk", "top_k": k} for name, k in TOP.items()}
TIMED = {"iterative": {"source": "solve"}, "full index": {"source": "dense"}, **SPARSE}
# Solving and the full index give the same rows, and so the same draws; the index is quicker.
SAMPLED = {"full rows": {"source": "dense"}, **SPARSE}


def statistics(server, network, **fields):
    """Every node's columns under the paper's null, by name, with NaN for no value."""
    fields |= {"null": "paper", "include": "all", "limit": 10**9, "format": "tsv"}
    response = server.post(f"/v1/networks/{network}/query", fields)
    assert response.status == 200, response.text
    header, *lines = response.text.replace("\tNA", "\tnan").splitlines()
    rows = sorted(line.partition("\t")[2] for line in lines)  # without the rank
    table = dict(zip(header.split("\t")[1:], zip(*(row.split("\t") for row in rows))))
    numbers = {name: np.array(table[name], float) for name in ("score", "expected", "sd", "z")}
    return numbers | {name: np.array(table[name]) == "true" for name in ("seed", "significant")}


def kendall(exact, found):
    """The paper's τ: concordant less discordant pairs, over all pairs. Where sd is 0, z is infinite
    or, if the score is as expected, undefined; a pair with such a node is neither."""

    def z(columns):
        with np.errstate(invalid="ignore"):
            beyond = (columns["score"] - columns["expected"]) * np.inf
        return np.where(np.isnan(columns["z"]), beyond, columns["z"])

    def pairs(count):
        return np.sum(count * (count - 1) / 2)

    both = np.array([z(exact), z(found)])
    x, y = both[:, ~np.isnan(both).any(axis=0)]
    untied = [pairs(len(x)) - pairs(np.unique(v, return_counts=True)[1]) for v in (x, y)]
    return scipy.stats.kendalltau(x, y)[0] * math.sqrt(untied[0] * untied[1]) / pairs(both.shape[1])


def compare(exact, found):
    def error(name):
        return np.abs(found[name] - exact[name]).sum() / np.abs(exact[name]).sum()

    def calls(among):
        true, made = exact["significant"] & among, found["significant"] & among
        return {"true": int(true.sum()), "made": int(made.sum()), "both": int((true & made).sum())}

    return {
        "mean": error("expected"),
        "sd": error("sd"),
        "tau": kendall(exact, found),
        "all": calls(True),
        "others": calls(~exact["seed"]),
    }


def measure_accuracy(server, name, network, size, replicate):
    """One seed list, by method and then by draws."""
    seeds = common.Lists(network, (size, replicate)).draw(size)
    exact = statistics(server, name, seeds=seeds)
    common_fields = {"seeds": seeds, "rng_seed": replicate}
    return {
        method: {
            str(draws): compare(
                exact, statistics(server, name, draws=draws, **common_fields, **source)
            )
            for draws in DRAWS
        }
        for method, source in SAMPLED.items()
    }


def measure_times(server, name, network, size, _):
    """Seconds for the scores of a list, once its rows have been read before."""
    lists = common.Lists(network, size)
    requests = [{"seeds": lists.draw(size), "null": "none"} for _ in range(TIMED_LISTS)]
    times = {}
    for method, source in TIMED.items():
        for _ in range(2):
            times[method] = common.request_seconds(server, name, [r | source for r in requests])
    return times


def plan(options):
    """What is to be measured, as (part, network, size, replicate)."""
    steps = [("times", name, size, 0) for name in NETWORKS for size in SIZES]
    for replicate in range(max(options.replicates)):
        sizes = [size for size, count in zip(SIZES, options.replicates) if replicate < count]
        steps += [("accuracy", name, size, replicate) for name in NETWORKS for size in sizes]
    return steps


def result_path(folder, step):
    return folder / "results" / ("-".join(map(str, step)) + ".json")


def measure(options, steps):
    deadline, indexes, networks = time.monotonic() + options.seconds, [], {}
    for name, file in NETWORKS.items():
        networks[name] = reference.Network.read(harness.DATA / file, weighted=False)
        indexes.append(options.folder / f"{name}.swx")
        if not indexes[-1].exists():
            harness.build(harness.DATA / file, indexes[-1], "--unweighted")
    with harness.Server(*indexes, "--idle-seconds=3600", "--cache-mb=1024") as server:
        for step in steps:
            if time.monotonic() > deadline:
                break
            part, name, size, replicate = step
            run = measure_times if part == "times" else measure_accuracy
            draft = options.folder / "draft.json"
            draft.write_text(json.dumps(run(server, name, networks[name], size, replicate)))
            draft.replace(result_path(options.folder, step))


def read_options():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--replicates",
        type=int,
        nargs="+",
        default=[50],
        metavar="N",
        help=f"seed lists of each size: one number, or one for each of {SIZES} (default: 50)",
    )
    parser.add_argument(
        "--folder",
        type=Path,
        default=harness.ROOT / "build" / "paper",
        help="for the indexes, the results and the plots (default: build/paper)",
    )
    parser.add_argument("--only", choices=["times", "accuracy"], help="measure this part alone")
    parser.add_argument("--seconds", type=float, default=math.inf, help="start no step after this")
    options = parser.parse_args()
    if len(options.replicates) == 1:
        options.replicates *= len(SIZES)
    if len(options.replicates) != len(SIZES) or min(options.replicates) < 1:
        parser.error(f"--replicates takes 1 or {len(SIZES)} numbers above 0")
    for file in NETWORKS.values():
        if not (harness.DATA / file).exists():
            parser.error(f"{harness.DATA / file} is missing; set SEEDWALK_DATA")
    return options


def main():
    options = read_options()
    (options.folder / "results").mkdir(parents=True, exist_ok=True)
    paths = {step: result_path(options.folder, step) for step in plan(options)}
    due = [s for s, path in paths.items() if not path.exists() and options.only in (None, s[0])]
    if due:
        measure(options, due)
    left = sum(not path.exists() for path in paths.values())
    if left:
        print(f"{left} of {len(paths)} steps are left; run this again to go on")
        return
    results = {}
    for step, path in paths.items():
        results.setdefault(step[:3], []).append(json.loads(path.read_text()))
    paper_report.write(results, list(NETWORKS), options.folder)


if __name__ == "__main__":
    main()
