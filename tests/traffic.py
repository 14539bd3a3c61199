"""Clients for tests of a server under strain: steady load, raw sockets and gauges."""

import contextlib
import json
import re
import socket
import threading
import time

from harness import Client


def until(condition, timeout=30):
    deadline = time.monotonic() + timeout
    while not condition():
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.01)


def gauge(client, name):
    return float(re.search(rf"^{name} (\S+)$", client.get("/metrics").text, re.MULTILINE)[1])


def send(port, data):
    """A new connection on loopback, on which `data` has been sent."""
    connection = socket.create_connection(("127.0.0.1", port), timeout=30)
    connection.sendall(data)
    return connection


def head(path, length, *headers):
    lines = [f"POST {path} HTTP/1.1", "Host: localhost", f"Content-Length: {length}", *headers]
    return ("\r\n".join(lines) + "\r\n\r\n").encode()


def start(port, path, fields):
    """A connection with a request under way."""
    body = json.dumps(fields).encode()
    return send(port, head(path, len(body), "Connection: close") + body)


def finish(connection):
    """The status and the body that end a connection."""
    with connection, connection.makefile("rb") as stream:
        headers, _, body = stream.read().partition(b"\r\n\r\n")
    return int(headers.split()[1]), body


class Load:
    """Clients that repeat one request for as long as the context lasts. `replies` holds each
    (status, body), or (None, the exception) after which that client gives up."""

    def __init__(self, port, path, fields, clients=4, headers=None):
        self.replies = []
        self._ended = threading.Event()
        self._threads = [
            threading.Thread(target=self._repeat, args=(Client(port, headers), path, fields))
            for _ in range(clients)
        ]

    def _repeat(self, client, path, fields):
        with contextlib.closing(client):
            try:
                while not self._ended.is_set():
                    response = client.post(path, fields)
                    self.replies.append((response.status, response.body))
            except Exception as error:
                self.replies.append((None, error))

    def wait(self, count=30):
        """Lets that many more replies arrive."""
        goal = len(self.replies) + count
        until(lambda: len(self.replies) >= goal or not any(t.is_alive() for t in self._threads))

    def __enter__(self):
        for thread in self._threads:
            thread.start()
        self.wait()
        return self

    def __exit__(self, *_):
        self._ended.set()
        for thread in self._threads:
            thread.join()
