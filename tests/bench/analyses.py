"""Each analysis over HTTP, against one igraph personalised PageRank in the same run."""

import statistics
from pathlib import Path

import common
import harness
import reference

REPEATS = 15


def times(server, name, label, analysis, requests, peer_seconds, target):
    common.request_seconds(server, name, requests[:2], analysis)
    seconds = common.request_seconds(server, name, requests[2:], analysis)
    common.report(f"{label} (target: {1 / target:.2g}x)", seconds, "igraph PageRank", peer_seconds)


def time_analyses(server, name, lists, size, peer_seconds):
    def requests(more=dict):
        return [{"seeds": lists.draw(size), **more()} for _ in range(REPEATS + 2)]

    for analysis, more, target in [
        ("subnetwork", dict, 1),
        ("explain", lambda: {"node": lists.draw(1)[0]}, 1),
        ("compare", lambda: {"other": lists.draw(size)}, 1),
        ("enrich", dict, 3),
        ("validate", dict, 10),
    ]:
        label = f"{analysis}, {size} seeds"
        times(server, name, label, analysis, requests(more), peer_seconds, target)


def time_diseases(server, name, network, diseases, peer_seconds):
    found = [[gene for gene in genes if gene in network.place] for genes in diseases.values()]
    for size in (10, 60, 400):
        nearest = sorted(found, key=lambda genes: abs(len(genes) - size))[: REPEATS + 2]
        middle = statistics.median(map(len, nearest))
        requests = [{"seeds": genes} for genes in nearest]
        label = f"subnetwork, diseases of {middle} genes"
        times(server, name, label, "subnetwork", requests, peer_seconds, 1)
    seconds = common.request_seconds(server, name, [{"sets": diseases}] * 3, "batch")
    label = f"batch of {len(diseases)} diseases"
    peer = f"{len(diseases)} igraph PageRanks"
    common.report(f"{label} (target: 3x)", seconds, peer, len(diseases) * peer_seconds)

    def query_each(lists):
        for genes in lists:
            server.post(f"/v1/networks/{name}/query", {"seeds": genes})

    single = common.median_seconds(query_each, [diseases.values()] * 3)
    common.report(label, seconds, f"{len(diseases)} queries", single)


def main():
    parser = common.parser(__doc__)
    parser.add_argument("--gene-sets", default=harness.DATA / "human/ReactomePathways.gmt.gz")
    parser.add_argument(
        "--lists", type=Path, default=harness.DATA / "human/diseases_knowledge.gmt.gz"
    )
    parser.add_argument("--sizes", type=int, nargs="+", default=[50], help="of random seed lists")
    options = parser.parse_args()
    network = reference.Network.read(options.network)
    diseases = reference.read_sets(options.lists)
    with common.index_of(options, "--gene-sets", options.gene_sets) as index:
        with harness.Server(index, "--idle-seconds=3600") as server:
            common.settle(server)
            peer_seconds = common.pagerank_seconds(network)
            for size in options.sizes:
                time_analyses(server, index.stem, common.Lists(network), size, peer_seconds)
            time_diseases(server, index.stem, network, diseases, peer_seconds)


if __name__ == "__main__":
    main()
