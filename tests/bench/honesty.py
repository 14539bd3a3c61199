"""How often random lists get p < 0.001, over the nominal rate, for every measure and model; and
how many held-out pathway genes come back."""

import common  # first, as it makes the modules in tests/ importable

import calibration

import harness
import numpy as np
import reference


def main():
    options = common.parser(__doc__).parse_args()
    network = reference.Network.read(options.network)
    names, by_degree = network.names, network.degree / network.degree.sum()
    background = common.Lists(network).draw(3000)
    kinases = set((harness.DATA / "human/kinases.tsv").read_text().split()) & set(names)
    rich = np.array([15.0 if name in kinases else 1.0 for name in names])
    rows = [
        (f"{weights}, {drawn}", names, chance, {"weights": weights})
        for weights in calibration.WEIGHTS
        for drawn, chance in (("uniform", None), ("by degree", by_degree))
    ]
    rows += [
        (f"{measure}, {drawn}", names, chance, {"measure": measure})
        for measure in list(reference.MEASURES)[1:]
        for drawn, chance in (("uniform", None), ("by degree", by_degree))
    ]
    rows += [
        ("a background of 3,000", background, None, {"background": background}),
        ("kinases as strata", names, rich / rich.sum(), {"strata": {"k": sorted(kinases)}}),
    ]
    with common.index_of(options, *common.KERNELS) as index, harness.Server(index) as server:
        print(f"{'seeds':<34}", *(f"{size:>6}" for size in calibration.SIZES), " any discovery")
        for title, pool, chance, fields in rows:
            rates, called = calibration.error_rates(server, index.stem, pool, chance, **fields)
            print(f"{title:<34}", *(f"{rate:6.2f}" for rate in rates.values()), f"{called:8.1%}")
        pathways = reference.read_sets(harness.DATA / "human/ReactomePathways.gmt.gz")
        for null in ("conditional", "paper", "none"):
            share = calibration.recall(server, index.stem, network, pathways, null=null)
            print(f"held-out genes in the top 100, null {null}: {share:.1%}")


if __name__ == "__main__":
    main()
