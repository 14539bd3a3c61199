"""Times the reading of a network, of aliases and of seed lists, at the size of human STRING.

The files are made up, in STRING's layouts. Each time is that of a whole `seedwalk build` on one
thread, with the cheapest kernel."""

import argparse
import gzip
import json
import subprocess
import tempfile
import time
from pathlib import Path

import common
import harness
import numpy as np

PROTEINS = 19700
SMALL = ["--sparse", "--top-k=0", "--method=iteration", "--restart=1"]


def protein_ids(rng):
    numbers = np.sort(rng.choice(500000, PROTEINS, replace=False))
    return np.array([f"9606.ENSP{number:011d}" for number in numbers], dtype="S20")


def write_links(path, ids, rows, rng):
    """Every pair in both directions, sorted by its first protein, with 3.5% scoring 700 or more."""
    a, b = rng.integers(PROTEINS, size=(2, rows // 2))
    high = rng.random(len(a)) < 0.035
    scores = np.where(high, rng.integers(700, 1000, len(a)), rng.integers(150, 400, len(a)))
    a, b, scores = np.r_[a, b], np.r_[b, a], np.r_[scores, scores]
    order = np.argsort(a, kind="stable")
    lines = np.empty(len(a), "S20,S1,S20,S1,S3,S1")
    lines["f0"], lines["f2"] = ids[a[order]], ids[b[order]]
    lines["f4"] = np.arange(1000).astype("S3")[scores[order]]
    lines["f1"], lines["f3"], lines["f5"] = b" ", b" ", b"\n"
    with gzip.open(path, "wb", compresslevel=4) as file:
        file.write(b"protein1 protein2 combined_score\n")
        file.write(lines.data.cast("B"))


def write_aliases(path, ids):
    """200 rows a protein, as in the human file; a third repeat an alias under another source."""
    kinds = [("ENST{:011d}", "Ensembl_transcript"), ("AA{:08d}", "Ensembl_EMBL")]
    kinds += [("NM_{:09d}.1", "Ensembl_RefSeq")] * 2 + [("G{}", "Ensembl_HGNC_alias_symbol")]
    with gzip.open(path, "wt", compresslevel=4) as file:
        file.write("#string_protein_id\talias\tsource\n")
        for i, key in enumerate(ids.astype(str)):
            file.writelines(
                f"{key}\t{form.format(40 * i + j)}\t{source}\n"
                for j in range(40)
                for form, source in kinds
            )


def make_files(folder, rows):
    rng = np.random.default_rng(1)
    ids = protein_ids(rng)
    if not (folder / "aliases.txt.gz").exists():
        write_links(folder / "links.txt.gz", ids, rows, rng)
        write_aliases(folder / "aliases.txt.gz", ids)
    ring = ids.astype(str)
    (folder / "ring.tsv").write_text("".join(f"{a}\t{b}\n" for a, b in zip(ring, ring[1:])))


def zcat_seconds(path):
    start = time.perf_counter()
    subprocess.run(["zcat", path], stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - start


def time_build(task, index, compared, *arguments):
    common.warm(compared)
    seconds, peak_bytes = common.measure("build", *arguments, *SMALL, "--threads=1", "-o", index)
    common.report(task, seconds, "zcat", zcat_seconds(compared))
    print(f"  {peak_bytes / 1e6:.0f} MB of memory; an index of {index.stat().st_size / 1e6:.0f} MB")


def time_lists(index):
    """Whole requests to the route that only reads a list, and to node search."""
    rng = np.random.default_rng(2)

    def table():
        rows = (f"ENST{40 * i:011d},{i},{rng.normal()},0.5\n" for i in rng.permutation(PROTEINS))
        return "gene,baseMean,logFC,padj\nG0,1,1,0.01\n" + "".join(rows)

    def pasted():
        return "\n".join(f"G{i}" for i in rng.integers(40 * PROTEINS, size=50))

    with harness.Server(index) as server:

        def show(what, make, repeats, **fields):
            requests = [{"seeds": make(), **fields} for _ in range(repeats)]
            took = common.request_seconds(server, index.stem, requests, "parse")
            print(f"reading {what} over HTTP takes {common.duration(took)}")

        show("one name", lambda: "G0", 200)
        show("50 pasted names", pasted, 200)
        show(f"a table of {PROTEINS} rows", table, 15, where=["padj<0.05"])
        path = f"/v1/networks/{index.stem}/nodes?q="
        for text in ("e", "g12", "zzz"):
            took = common.median_seconds(server.get, [path + text] * 15)
            print(f"searching for {json.dumps(text)} takes {common.duration(took)}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=13_700_000)
    parser.add_argument("--folder", type=Path, help="where to keep the files for another run")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="seedwalk-") as scratch:
        folder, index = options.folder or Path(scratch), Path(scratch) / "bench.swx"
        make_files(folder, options.rows)
        links, aliases = folder / "links.txt.gz", folder / "aliases.txt.gz"
        time_build("build from STRING links, at score 700", index, links, links, "--min-score=700")
        ring = [folder / "ring.tsv", "--aliases", aliases]
        time_build("build with 3.9 million alias rows", index, aliases, *ring)
        time_lists(index)


if __name__ == "__main__":
    main()
