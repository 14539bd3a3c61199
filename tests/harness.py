"""Runs the real binary, for tests and benchmarks: commands, indexes, servers and a client."""

import http.client
import json
import os
import random
import signal
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
EXAMPLES = ROOT / "examples"
SEEDWALK = Path(os.environ.get("SEEDWALK", ROOT / "build" / "seedwalk")).resolve()
DATA = Path(os.environ.get("SEEDWALK_DATA", ROOT.parent / "shared" / "data")).resolve()
SANITIZED = "SEEDWALK_SANITIZED" in os.environ  # such a binary cannot run under a memory cap
STRING = "human/string_v11.5_700_symbols.tsv.gz"


def run(*args, stdin=None, code=0, **options):
    """Runs `seedwalk ARGS` and requires the exit `code` (None: any). Output is text, unless
    `text=False`; other options go to subprocess.run."""
    options = {"text": True, "timeout": 600, **options}
    command = [str(SEEDWALK), *map(str, args)]
    done = subprocess.run(command, input=stdin or "", capture_output=True, **options)
    assert code is None or done.returncode == code, f"exit {done.returncode}: {done.stderr}"
    return done


def build(network, output, *flags):
    """Builds the index `output` from a Path, or from a string that is the edge list itself."""
    output = Path(output)
    if isinstance(network, str):
        text, network = network, output.with_suffix(".tsv")
        network.write_text(text)
    run("build", network, "-o", output, *flags)
    return output


def random_edges(nodes, edges, seed=0):
    """The text of a connected network of n0, n1 and so on, with uneven degrees."""
    rng = random.Random(seed)
    pairs = [(i, rng.randrange(i)) for i in range(1, nodes)]
    pairs += [rng.sample(range(nodes), 2) for _ in range(edges - len(pairs))]
    return "".join(f"n{a}\tn{b}\n" for a, b in pairs)


def as_flags(fields):
    """{"min_bin_size": 5, "where": ["a", "b"]} as command-line flags; a list repeats its flag."""
    return [
        f"--{name.replace('_', '-')}={item}"
        for name, value in fields.items()
        for item in (value if isinstance(value, list) else [value])
    ]


def query(index, seeds, analysis="query", **fields):
    """The JSON reply of the command line. `seeds` is a list, a dict of weights, text or a Path."""
    if isinstance(seeds, Path):
        seeds = seeds.read_text()
    elif isinstance(seeds, dict):
        seeds = "".join(f"{name}\t{weight}\n" for name, weight in seeds.items())
    elif not isinstance(seeds, str):
        seeds = "".join(f"{name}\n" for name in seeds)
    done = run(analysis, index, "--seeds=-", "--format=json", *as_flags(fields), stdin=seeds)
    return json.loads(done.stdout)


@dataclass
class Response:
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    @property
    def text(self):
        return self.body.decode()

    def json(self):
        return json.loads(self.body)


class Client:
    """One keep-alive connection on loopback. Not for sharing between threads."""

    def __init__(self, port, headers=None):
        self.connection = http.client.HTTPConnection("127.0.0.1", port, timeout=120)
        self.headers = headers or {}

    def request(self, method, path, body=None, headers=None):
        self.connection.request(method, path, body, {**self.headers, **(headers or {})})
        response = self.connection.getresponse()
        return Response(response.status, response.headers, response.read())

    def get(self, path, headers=None):
        return self.request("GET", path, None, headers)

    def post(self, path, body, headers=None):
        """Sends bytes and strings as they are, and anything else as JSON."""
        if not isinstance(body, (bytes, str)):
            body, headers = json.dumps(body), {
                "Content-Type": "application/json",
                **(headers or {}),
            }
        return self.request("POST", path, body.encode() if isinstance(body, str) else body, headers)

    def call(self, network, analysis="query", **fields):
        """The JSON reply of an analysis that must succeed."""
        response = self.post(f"/v1/networks/{network}/{analysis}", fields)
        assert response.status == 200, response.text
        return response.json()

    def close(self):
        self.connection.close()


class Server(Client):
    """`seedwalk serve ARGS` on a free port, and a first client of it. As a context manager it
    stops the server and requires a clean exit, which is how a sanitizer's report fails a test."""

    def __init__(self, *args, program=(SEEDWALK, "serve"), **options):
        self._log = tempfile.NamedTemporaryFile(prefix="seedwalk-log-")
        command = [*program, "--port=0", *map(str, args)]
        self.process = subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=self._log, text=True, **options
        )
        self.greeting = self.process.stdout.readline()
        assert self.greeting, f"exit {self.process.wait()}: {self.log()}"
        self.port = self.wait_for("listening")["port"]
        self.url = f"http://127.0.0.1:{self.port}"
        super().__init__(self.port)

    def client(self, headers=None):
        return Client(self.port, headers)

    def log(self):
        return Path(self._log.name).read_text()

    def events(self, name):
        """The log's records of one kind."""
        lines = self.log().split("\n")[:-1]
        records = (json.loads(line) for line in lines if line.startswith("{"))
        return [record for record in records if record["event"] == name]

    def wait_for(self, name, count=1, timeout=30):
        """The `count`th record of a kind, once it is in the log."""
        deadline = time.monotonic() + timeout
        while len(found := self.events(name)) < count:
            assert time.monotonic() < deadline, f"no {name} in {self.log()[-2000:]}"
            time.sleep(0.005)
        return found[count - 1]

    def kill(self):
        self.process.kill()
        self.process.wait()

    def stop(self):
        self.close()
        if self.process.returncode != -signal.SIGKILL:
            self.process.terminate()
            try:
                assert self.process.wait(60) == 0, self.log()[-8000:]
            finally:
                self.kill()
        self.process.stdout.close()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()
