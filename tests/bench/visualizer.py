"""Times the visualizer in Chromium, from a click to the frame that shows its result.

A figure is timed beside Cytoscape.js drawing the same graph, already in hand, with its `cose`
layout. The other controls are timed on the default figure and on the largest one."""

import argparse
import gzip
import json
import os
import shutil
import statistics
import subprocess
import tempfile
from pathlib import Path

import common
import harness

REACTOME = "human/ReactomePathways.gmt.gz"
DISEASES, GO = "human/diseases_knowledge.gmt.gz", "human/go_2024-04.gmt.gz"
MIPS = "yeast/mips_funcat_level2.gmt"
HUMAN_LISTS = {
    "Parkinson's disease": (DISEASES, "Parkinson's disease"),
    "cancer": (DISEASES, "Cancer"),
    "ribosome (GO)": (GO, "GO:0022626"),
    "cytosol (GO)": (GO, "GO:0005829"),
}
YEAST_LISTS = {"ribosome biogenesis": (MIPS, "12.01"), "cell cycle": (MIPS, "10.03")}
NETWORKS = {  # the edges, the pathways, and lists of which the last gives the largest figure
    "string": (harness.STRING, REACTOME, HUMAN_LISTS),
    "yeast": ("yeast/biogrid_physical_orf.tsv.gz", MIPS, YEAST_LISTS),
    "biogrid-3": ("human/biogrid_3.4.126_physical_symbols.tsv.gz", REACTOME, HUMAN_LISTS),
    "biogrid-4": ("human/biogrid_4.4.232_all_symbols.tsv.gz", REACTOME, HUMAN_LISTS),
}
LARGEST = 2000
DOWNLOADS = ["SVG", "PNG", "Drawn genes", "All genes", "Pathways", "CX2", "GraphML", "SIF"]


def members(file, name):
    with (gzip.open if file.endswith(".gz") else open)(harness.DATA / file, "rt") as lines:
        return next(line for line in lines if line.startswith(f"{name}\t")).strip().split("\t")[2:]


def browse(server, visits, repeats):
    """For each visit, the median seconds of each of its actions."""
    chromium = os.environ.get("CHROMIUM") or shutil.which("chromium")
    order = {"url": server.url, "chromium": chromium, "visits": visits * repeats}
    printed = subprocess.check_output(
        ["node", Path(__file__).with_suffix(".cjs")],
        input=json.dumps(order).encode(),
        env={**os.environ, "NODE_PATH": str(harness.ROOT / "web/node_modules")},
    )
    runs = json.loads(printed)
    return [
        [statistics.median(times) for times in zip(*runs[i :: len(visits)])]
        for i in range(len(visits))
    ]


def graph_of(server, network, seeds, **fields):
    reply = server.call(network, "subnetwork", seeds=seeds, **fields)
    return {"nodes": [row["node"] for row in reply["nodes"]], "edges": reply["edges"]}


def size_of(graph):
    return f"{len(graph['nodes']):,} genes, {len(graph['edges']):,} edges"


def time_figures(server, network, lists, repeats):
    lists = {"a list's first gene": next(iter(lists.values()))[:1], **lists}
    graphs = [graph_of(server, network, seeds) for seeds in lists.values()]
    ours = [{"actions": [["search", seeds]]} for seeds in lists.values()]
    times = browse(server, ours + [{"graph": graph} for graph in graphs], repeats)
    for (name, seeds), graph, [own], [peer] in zip(
        lists.items(), graphs, times, times[len(ours) :]
    ):
        common.report(f"  {name} ({len(seeds):,})", own, f"cose: {size_of(graph)}", peer)


def time_controls(server, network, lists, repeats):
    *_, other, seeds = lists.values()
    actions = {
        "zoom, first frame": ["click", "+"],
        "explain a gene": ["chooseRow"],
        "colour by z": ["set", "Colour by", "z"],
        "move the slider": ["set", "False discovery rate", 4],
        "whole-network table": ["set", "Genes to list", "all"],
        "sort it by name": ["click", "Gene"],
        "search it": ["set", "Search genes", "1"],
        "Pathways": ["click", "Pathways"],
        "highlight one": ["chooseRow"],
        "Checks": ["click", "Checks"],
        "Compare": ["click", "Compare"],
        "compare a list": ["compare", other],
        "Export": ["click", "Export"],
        **{f"download {label}": ["download", label] for label in DOWNLOADS},
    }
    starts = [["search", seeds]], [["search", seeds], ["set", "Draw at most", LARGEST]]
    visits = [{"actions": [*start, *actions.values()]} for start in starts]
    default, largest = browse(server, visits, repeats)
    sizes = [size_of(graph_of(server, network, seeds, max_nodes=cap)) for cap in (200, LARGEST)]
    print(f"  {'':<24}{sizes[0]:>28}{sizes[1]:>28}")
    for name, *times in zip(["draw it", *actions], default, largest[1:]):
        print(f"  {name:<24}" + "".join(f"{common.duration(t):>28}" for t in times), flush=True)


def main():
    parts = {"figures": time_figures, "controls": time_controls}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("networks", nargs="*", default=NETWORKS, help=", ".join(NETWORKS))
    parser.add_argument("--only", choices=parts)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--folder", type=Path, help="where indexes are kept from call to call")
    options = parser.parse_args()
    subprocess.run([harness.ROOT / "web/install.sh", "all"], check=True)
    for network in options.networks:
        edges, pathways, sources = NETWORKS[network]
        lists = {name: members(*source) for name, source in sources.items()}
        with tempfile.TemporaryDirectory(prefix="seedwalk-") as scratch:
            index = Path(options.folder or scratch) / f"{network}.swx"
            if not index.exists():
                harness.build(harness.DATA / edges, index, "--gene-sets", harness.DATA / pathways)
            common.warm(index)
            with harness.Server(index, "--idle-seconds=3600") as server:
                for part in [options.only] if options.only else parts:
                    print(f"{network}: {part}", flush=True)
                    parts[part](server, network, lists, options.repeats)


if __name__ == "__main__":
    main()
