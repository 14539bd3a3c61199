"""deploy/string.sh, against a stand-in for STRING's site on loopback."""

import gzip
import http.server
import os
import subprocess
import threading
from pathlib import Path

import harness
import pytest

SCRIPT = harness.ROOT / "deploy" / "string.sh"
HEADER = "protein1 protein2 combined_score\n"
TABLES = {
    "protein.links": HEADER + "7.P1 7.P2 900\n7.P2 7.P3 700\n7.P3 7.P4 699\n",
    "protein.physical.links": HEADER + "7.P1 7.P4 800\n",
    "protein.info": "#string_protein_id\tpreferred_name\tprotein_size\tannotation\n"
    + "".join(f"7.P{i}\tGEN{i}\t1\tA protein\n" for i in range(1, 5)),
    "protein.aliases": "#string_protein_id\talias\tsource\n7.P1\tQ00001\tUniProt_AC\n",
}


class Site(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        paths = {f"/{name}.v12.0/7.{name}.v12.0.txt.gz": text for name, text in TABLES.items()}
        if self.path not in paths:
            return self.send_error(404)
        body = gzip.compress(paths[self.path].encode())
        fault = self.server.fault if "links" in self.path else None
        self.send_response(200)
        if fault in (None, "cut"):
            self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(b"<html>" if fault == "page" else body[:-9] if fault else body)

    def log_message(self, *_):
        pass


@pytest.fixture
def site(tmp_path):
    with http.server.HTTPServer(("127.0.0.1", 0), Site) as server:
        server.requests, server.fault = [], None
        server.env = {
            **os.environ,
            "STRING_URL": f"http://127.0.0.1:{server.server_port}",
            "STRING_DIR": str(tmp_path / "my data"),
            "SEEDWALK": str(harness.SEEDWALK),
            "no_proxy": "127.0.0.1",
        }
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def run(site, *args):
    return subprocess.run([SCRIPT, *args], env=site.env, capture_output=True, text=True)


def test_from_a_species_to_a_server(site, serve, tmp_path):
    (tmp_path / "my data").mkdir()
    (tmp_path / "my data" / "ours.gmt").write_text("set\tabout\tGEN1\tGEN2\n")
    server = serve(program=(SCRIPT, "7"), env=site.env)
    reply = server.call("string-7", seeds=["Q00001", "GEN4"])
    assert [seed["node"] or seed["status"] for seed in reply["seeds"]] == ["GEN1", "not_in_network"]
    assert reply["network"]["edges"] == 2
    assert list(server.get("/v1/networks/string-7").json()["gene_sets"]) == ["ours"]


def test_only_what_changed_is_done_again(site):
    index = Path(run(site, "7", "--build-only").stdout.strip())
    built = index.stat().st_ino
    assert run(site, "7", "--build-only").stdout == f"{index}\n"
    assert (index.stat().st_ino, len(site.requests)) == (built, 3)
    site.env["STRING_SCORE"] = "400"
    run(site, "7", "--build-only")
    assert harness.query(index, ["GEN4"])["network"]["edges"] == 3
    physical = run(site, "7", "--physical", "--build-only").stdout.strip()
    assert harness.query(physical, ["GEN4"])["network"]["edges"] == 1
    assert len(site.requests) == 4


@pytest.mark.parametrize("fault", ["cut", "cut without a length", "page"])
def test_a_partial_download_is_never_kept(site, tmp_path, fault):
    site.fault = fault
    done = run(site, "7", "--build-only")
    assert (done.returncode, done.stdout) == (1, "")
    assert not list(tmp_path.glob("*/*links*")) + list(tmp_path.glob("*/*.swx"))
    site.fault = None
    assert run(site, "7", "--build-only").returncode == 0


def test_a_wrong_species(site):
    assert run(site, "human").returncode == 2
    assert "check the species number" in run(site, "8").stderr
