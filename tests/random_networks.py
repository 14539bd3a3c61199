"""Seeded random graphs, indexed in every way and served together."""

import contextlib
import tempfile
from pathlib import Path

import harness
import numpy as np
import reference

KERNELS = ["--restart=0.5", "--restart=0.15", "--kernel=laplacian:1", "--kernel=heat:0.1"]
EVERY_ROW = {"include": "all", "limit": 10**9}


class Case:
    """One graph, its server, and a generator for what a test draws."""

    def __init__(self, name, network, rng):
        self.name, self.network, self.rng, self.server = name, network, rng, None

    def ask(self, seeds, **fields):
        reply = self.server.call(self.name, seeds=seeds, **EVERY_ROW, **fields)
        return reference.columns(reply, self.network)


@contextlib.contextmanager
def served(count, sizes, density, *flags):
    """Cases that take turns at being unweighted, sparse, and built by each method."""
    with tempfile.TemporaryDirectory(prefix="seedwalk-") as folder:
        cases = []
        for i in range(count):
            rng = np.random.default_rng(i)
            edges = reference.random_edges(rng, rng.integers(*sizes), density, weighted=i % 3 > 0)
            method = ["--method", ["direct", "iteration"][i % 2]] + ["--sparse"] * (i % 5 == 4)
            index = Path(folder) / f"g{i}.swx"
            harness.build(reference.edge_text(edges), index, *KERNELS, *method, *flags)
            cases.append(Case(index.stem, reference.Network.from_edges(edges), rng))
        with harness.Server(folder, "--idle-seconds=3600") as server:
            for case in cases:
                case.server = server
            yield cases
