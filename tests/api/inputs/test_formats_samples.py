"""Real downloads, counted again by readers that share nothing with Seedwalk's."""

import csv
import gzip
import json
from xml.etree import ElementTree

import harness
import pytest
import scipy.io


def table(a, b, skip=1, delimiter="\t", clean=str):
    def read(path):
        with (gzip.open if path.suffix == ".gz" else open)(path, "rt") as file:
            rows = list(csv.reader(file, delimiter=delimiter, quoting=csv.QUOTE_NONE))[skip:]
        return [(clean(row[a]), clean(row[b])) for row in rows]

    return read


def sif(path):
    text = path.read_text()
    rows = [line.split("\t" if "\t" in text else None) for line in text.splitlines()]
    return [(row[0], target) for row in rows for target in row[2:]]


def matrix(path):
    return list(zip(*scipy.io.mmread(path.with_name("bio-yeast.mtx")).nonzero()))


def graphml(path):
    return [(e.get("source"), e.get("target")) for e in ElementTree.parse(path).iter("edge")]


def cx(path):
    aspects = json.loads(path.read_text())
    return [(edge["s"], edge["t"]) for aspect in aspects for edge in aspect.get("edges", [])]


mitab = table(0, 1, clean=lambda cell: cell.split("|")[0])

SAMPLES = {
    "HuRI.tsv": ("edge list", table(0, 1, skip=0)),
    "atted.graphml": ("GraphML", graphml),
    "bio-yeast.mtx": ("Matrix Market", matrix),
    "bio-yeast_single_percent.mtx": ("Matrix Market", matrix),
    "biogrid.tab2.txt": ("BioGRID", table(3, 4)),
    "biogrid.tab3.txt": ("BioGRID", table(3, 4)),
    "biogrid_3.1.74.mitab25.txt": ("PSI-MITAB", mitab),
    "galFiltered.sif": ("SIF", sif),
    "hippie.txt": ("HIPPIE", table(1, 3, skip=0)),
    "intact.mitab25_extended.txt": ("PSI-MITAB", mitab),
    "intact.mitab27.txt": ("PSI-MITAB", mitab),
    "multiWordProteins.sif": ("SIF", sif),
    "ndex_demo.cx2": ("CX2", cx),
    "ndex_glypican2.cx": ("CX", cx),
    "ndex_glypican2.cx2": ("CX2", cx),
    "omnipath_interactions.tsv": ("OmniPath", table(0, 1)),
    "string_protein.links.detailed.v12.0.txt": ("STRING links", table(0, 1, delimiter=" ")),
    "string_protein.physical.links.v12.0.txt": ("STRING links", table(0, 1, delimiter=" ")),
    "string_web_physical.tsv": ("STRING export", table(0, 1)),
    "string_web_short.tsv": ("STRING export", table(0, 1)),
}


def info(index):
    return json.loads(harness.run("info", index, "--format=json").stdout)


@pytest.mark.parametrize("name", SAMPLES)
def test_counts(data, build, name):
    path, (form, read) = data(f"formats/{name}"), SAMPLES[name]
    edges = {frozenset(pair) for pair in read(path) if pair[0] != pair[1]}
    found = info(build(path))
    assert (found["nodes"], found["edges"]) == (len(set().union(*edges)), len(edges))
    assert found["report"]["format"] == form


@pytest.mark.parametrize("kind", ["info", "aliases"])
def test_string_identifier_samples(data, build, kind):
    path = data(f"formats/string_protein.{kind}.v12.0.txt")
    pairs = table(0, 1)(path)
    ids = sorted({key for key, _ in pairs})
    index = build("".join(f"{ids[0]}\t{key}\n" for key in ids[1:]), "--aliases", path)
    (joined,) = info(index)["report"]["identifiers"]
    assert (joined["rows"], joined["nodes_joined"]) == (len(pairs), len(ids))
