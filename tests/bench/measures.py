"""Every linear measure, source and reference model, beside igraph and SciPy."""

import tempfile
from pathlib import Path

import common
import harness
import reference
import scipy.sparse
import scipy.sparse.linalg


def heat_by_scipy(network):
    generator = -0.1 * (scipy.sparse.diags(network.strength) - network.adjacency).tocsr()
    return lambda seeds: scipy.sparse.linalg.expm_multiply(generator, network.vector(seeds))


def main():
    options = common.parser(__doc__).parse_args()
    network = reference.Network.read(options.network)
    lists = common.Lists(network)

    def peer(call, repeats):
        return common.median_seconds(call, (lists.draw(50) for _ in range(repeats)))

    with common.index_of(
        options, *common.KERNELS
    ) as index, tempfile.TemporaryDirectory() as folder:
        sparse = harness.build(options.network, Path(folder) / "sparse.swx", "--sparse")
        common.warm(sparse)
        with harness.Server(index, sparse) as server:
            common.settle(server)

            def ours(repeats=100, name=index.stem, fresh=dict, **fields):
                requests = [{"seeds": lists.draw(50), **fields, **fresh()} for _ in range(repeats)]
                return common.request_seconds(server, name, requests)

            for measure in reference.MEASURES:
                ours(measure=measure)
            for measure in list(reference.MEASURES)[1:]:
                common.report(measure, ours(200, measure=measure), "rwr", ours(200))

            solve = {"source": "solve", "null": "none"}
            for restart in (0.5, 0.05):
                trial = common.Lists(network).draw(50)
                reply = server.call(
                    index.stem, seeds=trial, restart=restart, include="all", limit=10**9, **solve
                )
                found = reference.columns(reply, network)["score"]
                error = abs(found - common.exact_walk(network, trial, restart)).max()
                walk = peer(common.power_iteration(network, restart, error), 15)
                seconds = ours(30, restart=restart, **solve)
                common.report(
                    f"scores by solving, r = {restart}", seconds, "SciPy power iteration", walk
                )
            heat = peer(heat_by_scipy(network), 5)
            common.report(
                "heat scores by solving",
                ours(30, measure="heat", **solve),
                "SciPy expm_multiply",
                heat,
            )

            walk, background = common.pagerank_seconds(network), lists.draw(8000)

            def inside():
                return {"seeds": list(lists.rng.choice(background, 50, replace=False))}

            for task, seconds in {
                "a new 8,000-gene background": ours(
                    9, fresh=lambda: {"background": lists.draw(8000)}
                ),
                "the same one, with new seeds in it": ours(30, background=background, fresh=inside),
                "the same one, with new seeds anywhere": ours(30, background=background),
                "top-1000 rows": ours(source="topk"),
                "the default query on a sparse index": ours(name="sparse"),
            }.items():
                common.report(task, seconds, "igraph PageRank", walk)
            common.report("10,000 draws", ours(3, draws=10000), "10,000 igraph calls", 10000 * walk)
        print(f"the sparse index is {sparse.stat().st_size / 1e6:.0f} MB")


if __name__ == "__main__":
    main()
