"""The server under load, with wrk sharing its processors.

    /usr/bin/python3 tests/bench/load.py [throughput] [lanes] [soak] [--index string.swx]

throughput  default queries of 50 fresh seeds, against one process of igraph's PageRank a core
lanes       the default query's median time, idle and beside two 10,000-draw requests
soak        200,000 mixed requests on 64 connections: errors and memory
"""

import argparse
import ctypes
import gzip
import json
import multiprocessing
import os
import random
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

import common
import harness
import igraph
import traffic

CORES = len(os.sched_getaffinity(0))

# Arguments: a file of JSON names, a file of "coding method path body" templates, a random seed.
# In a template, @N@ becomes N fresh names in JSON and #N# the same in a query string.
WRK_SCRIPT = r"""
local names, templates = {}, {}
function init(arguments)
  for line in io.lines(arguments[1]) do names[#names + 1] = line end
  for line in io.lines(arguments[2]) do templates[#templates + 1] = line end
  math.randomseed(tonumber(arguments[3]))
end
local function draw(count)
  local chosen = {}
  for i = 1, tonumber(count) do
    local j = math.random(i, #names)
    names[i], names[j] = names[j], names[i]
    chosen[i] = names[i]
  end
  return table.concat(chosen, ",")
end
local function escaped(count)
  local plain = draw(count):gsub('"', "")
  return (plain:gsub("[^%w,]", function(c) return ("%%%02X"):format(c:byte()) end))
end
function request()
  local template = templates[math.random(#templates)]
  local coding, method, path, body = template:match("(%S+) (%S+) (%S+) (.*)")
  return wrk.format(method, (path:gsub("#(%d+)#", escaped)), {["Accept-Encoding"] = coding},
                    (body:gsub("@(%d+)@", draw)))
end
function done(summary, latency)
  local e = summary.errors
  print(("[%d, %d, %d, %d, %d]"):format(summary.requests, summary.duration,
        e.connect + e.read + e.write + e.status + e.timeout,
        latency:percentile(50), latency:percentile(99)))
end
"""


class Bench:
    def __init__(self, server, network, folder):
        self.server, self.folder = server, folder
        with gzip.open(network, "rt") as lines:
            self.edges = [line.rstrip("\n").split("\t") for line in lines][1:]
        self.names = sorted({name for edge in self.edges for name in edge[:2]})
        self.base = "/v1/networks/" + server.get("/v1/networks").json()["networks"][0]["name"]
        (folder / "wrk.lua").write_text(WRK_SCRIPT)
        (folder / "names").write_text("".join(json.dumps(name) + "\n" for name in self.names))

    def template(self, route="query", coding="identity", **fields):
        body = json.dumps({"seeds": ["@50@"], **fields}).replace('"@', "@").replace('@"', "@")
        return f"{coding} POST {self.base}/{route} {body}"

    def wrk(self, templates, connections, seconds):
        """Returns requests, requests a second, errors, and the median and 99th centile in ms."""
        (self.folder / "templates").write_text("\n".join(templates) + "\n")
        command = ["wrk", "-t1", f"-c{connections}", f"-d{seconds}s", "--timeout=60s", "-swrk.lua"]
        command += [self.server.url, "names", "templates", str(random.randrange(2**31))]
        output = subprocess.check_output(command, cwd=self.folder, text=True)
        count, spent_us, errors, median_us, p99_us = json.loads(output.splitlines()[-1])
        return count, count / spent_us * 1e6, errors, median_us / 1000, p99_us / 1000


def pagerank_rate(edges, seconds, start, rates):
    ctypes.CDLL("libgomp.so.1").omp_set_num_threads(1)

    weighted = len(edges[0]) > 2
    rows = [(*edge[:2], float(edge[2])) for edge in edges] if weighted else edges
    graph = igraph.Graph.TupleList(rows, weights=weighted)
    weights = graph.es["weight"] if weighted else None
    start.wait()
    began, calls = time.perf_counter(), 0
    while time.perf_counter() - began < seconds:
        seeds = random.sample(range(graph.vcount()), 50)
        graph.personalized_pagerank(damping=0.5, reset_vertices=seeds, weights=weights)
        calls += 1
    rates.put(calls / (time.perf_counter() - began))


def throughput(bench):
    start, rates = multiprocessing.Barrier(CORES), multiprocessing.Queue()
    for _ in range(CORES):
        multiprocessing.Process(target=pagerank_rate, args=(bench.edges, 4, start, rates)).start()
    peer = sum(rates.get() for _ in range(CORES))
    print(f"igraph, {CORES} processes: {peer:.0f} PageRanks/s")
    bench.wrk([bench.template()], 8, 2)
    met = True
    for connections, coding in ((1, "identity"), (8, "identity"), (64, "identity"), (64, "gzip")):
        _, rate, errors, median, p99 = bench.wrk([bench.template(coding=coding)], connections, 4)
        print(
            f"Seedwalk, {connections:2} connections, {coding:8}: {rate:5.0f} replies/s, "
            f"{rate / peer:4.1f} times igraph; median {median:.2f} ms, 99% {p99:.1f} ms, "
            f"{errors} errors"
        )
        met &= errors == 0 and (connections == 1 or rate >= 3 * peer)
    return met


def lanes(bench):
    server, path = bench.server, bench.base + "/query"

    def median_ms():
        times = []
        for _ in range(500):
            fields = {"seeds": random.sample(bench.names, 50)}
            began = time.perf_counter()
            assert server.post(path, fields).status == 200
            times.append(time.perf_counter() - began)
        return statistics.median(times) * 1000

    def repeat_long_request():
        client = server.client()
        while not ended.is_set():
            fields = {"seeds": random.sample(bench.names, 50), "draws": 10000}
            statuses.append(client.post(path, fields).status)

    bench.wrk([bench.template()], 8, 2)
    idle = median_ms()
    ended, statuses = threading.Event(), []
    clients = [threading.Thread(target=repeat_long_request) for _ in range(2)]
    for client in clients:
        client.start()
    traffic.until(lambda: traffic.gauge(server, "seedwalk_running_requests") == 2)
    busy = median_ms()
    ended.set()
    for client in clients:
        client.join()
    print(
        f"Median: {idle:.2f} ms idle, {busy:.2f} ms beside two 10,000-draw requests, "
        f"{busy / idle:.2f} times"
    )
    return busy <= 4 * idle and set(statuses) == {200}


def soak(bench):
    analyses = [bench.template()] * 4 + [
        bench.template(coding="gzip"),
        bench.template(seeds=["@5@"], sort="z"),
        bench.template(seeds=["@200@"], null="paper", include="all"),
        bench.template(null="none", format="tsv", limit=1000),
        bench.template(candidates=["@200@"]),
        bench.template(source="topk"),
        bench.template("subnetwork"),
        f"identity GET {bench.base}/query?seeds=#20#&limit=10 ",
    ]
    look_ups = [
        bench.template("parse"),
        f"identity GET {bench.base}/nodes?q=#1# ",
        f"gzip GET {bench.base} ",
        "gzip GET / ",
        "identity GET /healthz ",
        "gzip GET /metrics ",
    ]
    mix = analyses + 2 * look_ups  # half of each
    total, failed, memory = 0, 0, []
    while total < 200_000:
        count, rate, errors, _, p99 = bench.wrk(mix, 64, 10)
        total, failed = total + count, failed + errors
        allocated, cache = (
            traffic.gauge(bench.server, f"seedwalk_{name}_bytes") / 1e6
            for name in ("allocated", "cache")
        )
        memory.append(allocated - cache)
        print(
            f"{total:7} requests, {failed} errors, {rate:5.0f}/s, 99% {p99:4.0f} ms; "
            f"{memory[-1]:.1f} MB allocated beside a cache of {cache:.1f} MB"
        )
    half = len(memory) // 2
    early, late = statistics.median(memory[: max(half, 1)]), statistics.median(memory[half:])
    print(f"Median memory: {early:.0f} MB in the first half, {late:.0f} MB in the second")
    return failed == 0 and late <= 1.1 * early + 5


def main():
    parts = {part.__name__: part for part in (throughput, lanes, soak)}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("parts", nargs="*", default=list(parts))
    parser.add_argument(
        "--network",
        type=Path,
        default=harness.DATA / harness.STRING,
        help="gzipped TSV with a header",
    )
    parser.add_argument("--index", type=Path, help="its index; built if not given")
    options = parser.parse_args()
    chosen = [
        parts.get(name) or parser.error(f"no part is called {name}") for name in options.parts
    ]
    subprocess.run([harness.ROOT / "deploy/install.sh", "bench"], check=True)
    with tempfile.TemporaryDirectory(prefix="seedwalk-") as folder:
        index = options.index or harness.build(options.network, Path(folder) / "network.swx")
        common.warm(index)
        with harness.Server(index, "--idle-seconds=3600") as server:
            common.settle(server)
            bench = Bench(server, options.network, Path(folder))
            missed = [part.__name__ for part in chosen if not part(bench)]
    sys.exit(f"Missed its target: {', '.join(missed)}" if missed else 0)


if __name__ == "__main__":
    main()
