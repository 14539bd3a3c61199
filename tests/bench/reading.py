"""Times the reading of networks, tables of identifiers, gene sets and seed lists.

A file's time is that of `seedwalk build` from its start to its report, when the graph and the names
are ready. A peer only unpacks or parses the file. The parts are `string` (made-up files like human
STRING's), `formats` (one made-up network in each format), `real` and `lists`."""

import argparse
import csv
import gzip
import io
import json
import re
import subprocess
import tempfile
import time
from pathlib import Path

import common
import harness
import igraph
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


def string_files(folder, rows):
    links, aliases, ring = (folder / name for name in ("links.gz", "aliases.gz", "ring.tsv"))
    if not ring.exists():
        rng = np.random.default_rng(1)
        ids = protein_ids(rng)
        write_links(links, ids, rows, rng)
        write_aliases(aliases, ids)
        ids = ids.astype(str)
        ring.write_text("".join(f"{a}\t{b}\n" for a, b in zip(ids, ids[1:])))
    return links, aliases, ring


def mitab_row(a, b, weight):
    """15 columns, about as long as IntAct's."""
    cells = [f"uniprotkb:P{n:05}" for n in (a, b)]
    cells += [f"intact:EBI-{n}|uniprotkb:Q{n:05}|ensembl:ENSP{n:011}.1" for n in (a, b)]
    cells += [f"psi-mi:g{n}_human(display_long)|uniprotkb:G{n}(gene name)" for n in (a, b)]
    cells += ['psi-mi:"MI:0018"(two hybrid)', "Author et al. (2014)", "pubmed:1|imex:IM-1"]
    cells += ["taxid:9606(human)|taxid:9606(Homo sapiens)"] * 2
    cells += ['psi-mi:"MI:0915"(physical association)', 'psi-mi:"MI:0469"(IntAct)', "intact:EBI-1"]
    return "\t".join([*cells, f"intact-miscore:{weight}"]) + "\n"


def write_formats(folder, count):
    rng = np.random.default_rng(3)
    ends, weights = rng.integers(PROTEINS, size=(2, count)), rng.integers(1, 1000, count) / 1000
    edges, names = list(zip(*ends.tolist(), weights.tolist())), [f"G{i}" for i in range(PROTEINS)]
    graph = igraph.Graph(PROTEINS, [edge[:2] for edge in edges])
    graph.vs["name"], graph.es["weight"] = names, weights.tolist()
    graph.write_graphml(str(folder / "net.graphml"))
    nodes = [{"id": i, "v": {"name": name}} for i, name in enumerate(names)]
    links = [{"id": i, "s": a, "t": b, "v": {"weight": w}} for i, (a, b, w) in enumerate(edges)]
    texts = {
        "cx2": json.dumps([{"CXVersion": "2.0"}, {"nodes": nodes}, {"edges": links}]),
        "mitab": "".join(mitab_row(*edge) for edge in edges),
        "sif": "".join(f"G{a}\tpp\tG{b}\n" for a, b, _ in edges),
        "tsv": "".join(f"G{a}\tG{b}\t{w}\n" for a, b, w in edges),
    }
    for extension, text in texts.items():
        (folder / f"net.{extension}").write_text(text)


def read_once(folder, arguments):
    """The seconds and the bytes that a build takes up to its report, where it is stopped."""
    command = [harness.SEEDWALK, "build", *arguments, *SMALL, "-o", folder / "stopped.swx"]
    start = time.perf_counter()
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as child:
        first_line, seconds = child.stderr.readline(), time.perf_counter() - start
        status = Path(f"/proc/{child.pid}/status").read_text()
        child.terminate()
    assert first_line.startswith(("file", "title")), first_line
    return seconds, 1024 * int(re.search(r"VmHWM:\s*(\d+)", status)[1])


def zcat(*paths):
    subprocess.run(["zcat", "-f", *paths], stdout=subprocess.DEVNULL, check=True)


def split_rows(path):
    with open(path) as file:
        for _ in csv.reader(file, delimiter="\t"):
            pass


def time_reading(folder, task, arguments, peer="zcat", read=zcat, repeats=3):
    files = [argument for argument in arguments if isinstance(argument, Path)]
    seconds, peak_bytes = sorted(read_once(folder, arguments) for _ in range(repeats))[repeats // 2]
    peer_seconds = common.median_seconds(lambda _: read(*map(str, files)), range(repeats))
    common.report(f"{task} ({peak_bytes / 1e6:.0f} MB)", seconds, peer, peer_seconds)


def time_string(folder, options):
    links, aliases, ring = string_files(folder, options.rows)
    time_reading(folder, "STRING links, at score 700", [links, "--min-score=700"], repeats=1)
    time_reading(folder, "3.9 million alias rows", [ring, "--aliases", aliases], repeats=1)


def time_formats(folder, options):
    if not (folder / "net.tsv").exists():
        write_formats(folder, options.edges)
    peers = {
        "tsv": ("igraph Read_Ncol", igraph.Graph.Read_Ncol),
        "sif": ("Python csv.reader", split_rows),
        "mitab": ("Python csv.reader", split_rows),
        "graphml": ("igraph Read_GraphML", igraph.Graph.Read_GraphML),
        "cx2": ("Python json.loads", lambda path: json.loads(Path(path).read_bytes())),
    }
    for extension, peer in peers.items():
        task = f"{options.edges} edges as {extension}"
        time_reading(folder, task, [folder / f"net.{extension}"], *peer)


REAL = {
    "human BioGRID 4.4": "human/biogrid_4.4.232_all_symbols.tsv.gz",
    "human BioGRID 3.4, HGNC": "human/biogrid_3.4.126_physical_entrez.tsv.gz "
    "--aliases human/hgnc_complete_set.txt.gz",
    "human BioNEV, STRING's names, HGNC": "human/string_bionev_ensp.tsv.gz "
    "--names human/9606.protein.info.v12.0.txt.gz --aliases human/hgnc_complete_set.txt.gz",
    "human STRING, GO": f"{harness.STRING} --gene-sets human/go_2024-04.gmt.gz",
    "yeast STRING, its tables, SGD": "yeast/4932.protein.physical.links.v12.0.txt.gz "
    "--names yeast/4932.protein.info.v12.0.txt.gz --aliases yeast/SGD_features.tab.gz "
    "--aliases yeast/4932.protein.aliases.v12.0.txt.gz",
    "yeast co-expression": "yeast/coexpression_gasch_top100k.tsv.gz",
}


def time_real(folder, _):
    for task, words in REAL.items() if harness.DATA.is_dir() else ():
        time_reading(folder, task, [harness.DATA / w if "/" in w else w for w in words.split()])


def results_table(rng, columns):
    """A row for each protein, with numbers to 15 digits, as R writes them."""
    header = ["gene", "padj", *(f"sample{c}" for c in range(columns - 2))]
    numbers = rng.normal(size=(PROTEINS, columns - 1))
    numbers[:, 0] = rng.random(PROTEINS) ** 4
    rows = (
        [f"ENST{40 * i:011d}", *(f"{x:.15g}" for x in row)]
        for i, row in zip(rng.permutation(PROTEINS), numbers.tolist())
    )
    return "".join(",".join(row) + "\n" for row in (header, *rows))


def convert_table(text):
    rows = csv.reader(io.StringIO(text))
    next(rows)
    return {row[0]: list(map(float, row[1:])) for row in rows}


def time_lists(folder, options):
    """Whole requests to the route that only reads a list, and to node search."""
    _, aliases, ring = string_files(folder, options.rows)
    index = harness.build(ring, folder / "bench.swx", "--aliases", aliases, *SMALL)
    rng = np.random.default_rng(2)
    with harness.Server(index) as server:

        def seconds(texts, route="parse", **fields):
            requests = [{"seeds": text, **fields} for text in texts]
            return common.request_seconds(server, index.stem, requests, route)

        least = ("a request for one name", seconds(["G0"] * 200))
        pasted = ["\n".join(f"G{i}" for i in rng.integers(40 * PROTEINS, size=50))] * 200
        common.report("parse: 50 pasted names", seconds(pasted), *least)
        tables = [results_table(rng, 7) for _ in range(7)]
        peer = ("Python csv.reader and float", common.median_seconds(convert_table, tables))
        task = f"parse: {PROTEINS} rows of 7 columns"
        common.report(task, seconds(tables, where=["padj<0.05"]), *peer)
        took = seconds(tables, "query", where=["padj<1e-10"], restart=1)
        common.report("query: the hits of that table", took, *peer)
        for text in ("e", "g12", "zzz"):
            paths = [f"/v1/networks/{index.stem}/nodes?q={text}"] * 31
            common.report(f'search: "{text}"', common.median_seconds(server.get, paths), *least)
    index.unlink()


PARTS = {"string": time_string, "formats": time_formats, "real": time_real, "lists": time_lists}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--part", action="append", choices=PARTS, help="may repeat; default: all")
    parser.add_argument("--rows", type=int, default=13_700_000, help="of STRING's links")
    parser.add_argument("--edges", type=int, default=500_000, help="in each format")
    parser.add_argument("--folder", type=Path, help="where to keep the files for another run")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="seedwalk-") as scratch:
        for part in options.part or PARTS:
            PARTS[part](options.folder or Path(scratch), options)


if __name__ == "__main__":
    main()
