#!/usr/bin/env python3
"""Ranks a list, explains its best hit and tests pathways, with the standard library alone.

query.py SEED_FILE [NETWORK_URL]      set SEEDWALK_TOKEN if the server needs one
"""

import json
import os
import sys
import urllib.error
import urllib.request
from pathlib import Path

URL = sys.argv[2] if len(sys.argv) > 2 else "http://localhost:8080/v1/networks/demo"


def ask(analysis, **fields):
    request = urllib.request.Request(f"{URL}/{analysis}", json.dumps(fields).encode())
    request.add_header("Content-Type", "application/json")
    if "SEEDWALK_TOKEN" in os.environ:
        request.add_header("Authorization", "Bearer " + os.environ["SEEDWALK_TOKEN"])
    try:
        with urllib.request.urlopen(request) as response:
            return json.load(response)
    except urllib.error.HTTPError as error:
        sys.exit(json.load(error)["detail"])


seeds = Path(sys.argv[1]).read_text(encoding="utf-8")  # or a list of names, or a dict of weights
ranking = ask("query", seeds=seeds, limit=5)
for entry in ranking["seeds"]:
    if entry["node"] is None:
        print(f"not used: {entry['input']} ({entry['status']})", file=sys.stderr)
for row in ranking["results"]:
    print(row["node"], row["z"], row["q"], sep="\t")

best = ranking["results"][0]["node"]
for row in ask("explain", seeds=seeds, node=best, limit=3)["contributions"]:
    print(f"{row['seed']} gives {best} {row['share']:.0%} of its score")

for row in ask("enrich", seeds=seeds, limit=3)["results"]:
    print(row["set"], row["q"], row["overlap_q"], sep="\t")
