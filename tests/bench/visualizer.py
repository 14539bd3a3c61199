"""Times the visualizer in Chromium, from the click on "Find nearby genes" to the drawn network."""

import json
import os
import shutil
import statistics
import subprocess
from pathlib import Path

import common
import harness
import reference

NODES = 200
REPEATS = 7


def neighbourhoods(network, lists, size):
    """Ten random genes with neighbours of theirs: like a real list, and with as many edges."""
    chosen = {}
    while len(chosen) < size:
        centre = network.place[lists.draw(1)[0]]
        chosen.update(dict.fromkeys([centre, *network.adjacency[[centre]].indices[: size // 10]]))
    return [network.names[node] for node in chosen][:size]


def main():
    options = common.parser(__doc__).parse_args()
    network = reference.Network.read(options.network)
    lists = common.Lists(network)
    seeds = [neighbourhoods(network, lists, 150) for _ in range(REPEATS)]
    web = harness.ROOT / "web"
    subprocess.run([web / "install.sh", "all"], check=True)
    chromium = os.environ.get("CHROMIUM") or shutil.which("chromium")
    with common.index_of(options) as index, harness.Server(index) as server:
        printed = subprocess.check_output(
            ["node", Path(__file__).with_suffix(".cjs")],
            input=json.dumps({"url": server.url, "chromium": chromium, "lists": seeds}).encode(),
            env={**os.environ, "NODE_PATH": str(web / "node_modules")},
        )
    runs = json.loads(printed)
    assert all(run["nodes"] == NODES for run in runs), runs
    times, edges = ([run[name] for run in runs] for name in ("seconds", "edges"))
    task = f"click to {NODES} nodes, {min(edges)} to {max(edges)} edges"
    common.report(task, statistics.median(times), "the target", 1)
    common.report(f"the slowest of {REPEATS}", max(times), "the target", 1)


if __name__ == "__main__":
    main()
