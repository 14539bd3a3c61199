"""Set betweenness over HTTP beside igraph: scores with and without the pair index, and the exact
mean. It also requires that both give the same numbers."""

import ctypes
import ctypes.util
import tempfile
import time
from pathlib import Path

import common
import harness
import numpy as np
import reference

FIELDS = {"measure": "betweenness"}
EVERY_ROW = {"include": "all", "limit": 10**9}


class Vector(ctypes.Structure):
    """igraph_vector_t or igraph_vector_int_t, as a view of an array."""

    _fields_ = [(name, ctypes.c_void_p) for name in ("begin", "room", "end")]

    def __init__(self, array):
        self.array, end = array, array.ctypes.data + array.nbytes
        super().__init__(array.ctypes.data, end, end)


class Selector(ctypes.Structure):
    """igraph_vs_t"""

    _fields_ = [("type", ctypes.c_int), ("data", ctypes.c_int64 * 2)]


def subset_betweenness(network):
    """igraph_betweenness_subset as a function of the seeds. python-igraph 0.10.2 does not wrap it,
    so this calls the C library of version 0.10."""
    library = ctypes.CDLL(ctypes.util.find_library("igraph"))
    library.igraph_vss_all.restype = library.igraph_vss_vector.restype = Selector
    graph = ctypes.create_string_buffer(1024)  # more than an igraph_t takes
    edges = Vector(np.array(network.igraph().get_edgelist(), np.int64))
    assert library.igraph_create(graph, ctypes.byref(edges), ctypes.c_int64(0), False) == 0

    def call(seeds):
        members = Vector(np.array([network.place[name] for name in seeds], np.int64))
        score = Vector(np.zeros(len(network.names)))
        everyone, ends = library.igraph_vss_all(), library.igraph_vss_vector(ctypes.byref(members))
        failed = library.igraph_betweenness_subset(
            graph, ctypes.byref(score), everyone, False, ends, ends, None
        )
        assert not failed
        return score.array

    return call


def time_scores(server, network, lists):
    peer, seeds = subset_betweenness(network), [lists.draw(50) for _ in range(40)]
    peer_seconds = common.median_seconds(peer, seeds[:15])
    for name, task in ("plain", "50 seeds"), ("pairs", "50 seeds, pair index"):
        reply = server.call(name, seeds=seeds[0], **FIELDS, **EVERY_ROW)
        np.testing.assert_allclose(
            reference.columns(reply, network)["score"], 2 * peer(seeds[0]), rtol=1e-6
        )
        seconds = common.request_seconds(server, name, [{"seeds": s, **FIELDS} for s in seeds])
        common.report(task, seconds, "igraph subset betweenness", peer_seconds)


def time_mean(server, network, lists, with_peer):
    requests = [{"seeds": lists.draw(50), "null": "paper", **FIELDS} for _ in range(3)]
    seconds = common.request_seconds(server, "plain", requests)
    if not with_peer:
        print(f"the exact mean took {common.duration(seconds)}")
        return
    graph, start = network.igraph(), time.perf_counter()
    theirs = graph.betweenness()
    peer_seconds = time.perf_counter() - start
    common.report("50 seeds, exact mean", seconds, "igraph, all pairs", peer_seconds)
    # With one bin, every pair has the same chance of being drawn.
    reply = server.call("plain", **requests[0], bins="uniform", **EVERY_ROW)
    chance = 50 * 49 / (len(theirs) * (len(theirs) - 1))
    np.testing.assert_allclose(
        reference.columns(reply, network)["expected"], 2 * chance * np.array(theirs), rtol=1e-6
    )


def main():
    parser = common.parser(__doc__)
    parser.add_argument("--quick", action="store_true", help="skip igraph's pass over all pairs")
    options = parser.parse_args()
    network = reference.Network.read(options.network)
    with tempfile.TemporaryDirectory(prefix="seedwalk-") as folder:
        for name, flags in ("plain", []), ("pairs", ["--paths"]):  # the kernel plays no part
            index = Path(folder) / f"{name}.swx"
            harness.build(options.network, index, "--restart=1", "--sparse", *flags)
        with harness.Server(folder, "--idle-seconds=3600") as server:
            common.settle(server)
            lists = common.Lists(network)
            time_scores(server, network, lists)
            time_mean(server, network, lists, not options.quick)


if __name__ == "__main__":
    main()
