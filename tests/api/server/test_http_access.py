"""Safe defaults: the address, Host and Origin, tokens and CORS."""

import os
import stat

import pytest
from harness import run

NETWORKS = "/v1/networks"
APP = "https://app.example.org"


def bearer(token):
    return {"Authorization": f"Bearer {token}"}


@pytest.fixture
def environment(tmp_path):
    return {**os.environ, "XDG_STATE_HOME": str(tmp_path / "state"), "SEEDWALK_TOKEN": ""}


def test_listens_on_loopback_and_refuses_foreign_hosts(demo_index, serve):
    server = serve(demo_index, "--allow-host", "lab.example.org")
    assert server.wait_for("listening")["host"] == "127.0.0.1"
    assert server.greeting == f"Seedwalk is at {server.url}/\n"
    for host in ("localhost:1", "127.0.0.1", "[::1]:80", "a.localhost", "LAB.example.org:443"):
        assert server.get(NETWORKS, {"Host": host}).status == 200, host
    for host in ("example.org", "localhost.example.org", "127.0.0.1.example.org", "[", ""):
        assert server.get(NETWORKS, {"Host": host}).status == 403, host


def test_port_in_use_is_an_error(demo_index, demo_server):
    assert "in use" in run("serve", demo_index, "--port", demo_server.port, code=1).stderr


def test_cors_is_off_by_default(demo_server):
    for method in ("GET", "OPTIONS"):
        response = demo_server.request(method, NETWORKS, headers={"Origin": APP})
        assert response.status == 403 and "Access-Control-Allow-Origin" not in response.headers
    assert demo_server.get(NETWORKS, {"Origin": demo_server.url}).status == 200
    assert demo_server.get(NETWORKS, {"Origin": APP, "Sec-Fetch-Site": "same-origin"}).status == 200


def test_cors_allows_only_the_named_origin(demo_index, serve, environment):
    server = serve(demo_index, "--cors", APP + "/", env={**environment, "SEEDWALK_TOKEN": "word"})
    preflight = server.request("OPTIONS", NETWORKS, headers={"Origin": APP})
    assert preflight.status == 204
    assert "Authorization" in preflight.headers["Access-Control-Allow-Headers"]
    for headers, status in (({}, 401), (bearer("word"), 200)):
        response = server.get(NETWORKS, {"Origin": APP, **headers})
        assert (response.status, response.headers["Access-Control-Allow-Origin"]) == (status, APP)
    assert server.get(NETWORKS, {"Origin": APP + ".example.net", **bearer("word")}).status == 403


def test_other_addresses_get_a_token_that_is_kept(demo_index, serve, environment, tmp_path):
    first, second = (serve(demo_index, "--host", "0.0.0.0", env=environment) for _ in range(2))
    token = first.greeting.strip().split("/login#token=")[1]
    assert len(token) >= 32 and token in second.greeting
    assert stat.S_IMODE((tmp_path / "state/seedwalk/token").stat().st_mode) == 0o600
    assert first.get("/healthz").status == 200
    for path in (NETWORKS, NETWORKS + "/demo/query?seeds=ATM", NETWORKS + "/absent", "/metrics"):
        for headers in ({}, bearer(token[:-1]), bearer(token[:-1] + "x"), bearer("")):
            response = first.get(path, headers)
            assert response.status == 401 and "demo" not in response.text
            assert response.headers["WWW-Authenticate"].startswith("Bearer")
    assert second.get(NETWORKS, {"Host": "lab.example.org", **bearer(token)}).status == 200
    assert token not in first.log() + second.log() + first.get("/metrics", bearer(token)).text


def test_given_token_is_required_and_never_shown(demo_index, serve, environment, tmp_path):
    (tmp_path / "token").write_text("from-a-file\r\n")
    server = serve(demo_index, "--token-file", tmp_path / "token", env=environment)
    assert server.get(NETWORKS).status == 401
    assert server.get(NETWORKS, bearer("from-a-file")).status == 200
    assert "from-a-file" not in server.greeting + server.log()
    (tmp_path / "token").write_text("\n")
    done = run("serve", demo_index, "--port=0", "--token-file", tmp_path / "token", code=1)
    assert "must hold a token" in done.stderr


def test_public_needs_no_token(demo_index, serve, environment, tmp_path):
    server = serve(demo_index, "--host", "0.0.0.0", "--public", env=environment)
    assert server.get(NETWORKS).status == 200 and not (tmp_path / "state").exists()
    both = {**environment, "SEEDWALK_TOKEN": "word"}
    assert "not both" in run("serve", demo_index, "--port=0", "--public", env=both, code=2).stderr


def test_login_exchanges_the_token_for_a_cookie(demo_index, serve, environment):
    server = serve(demo_index, env={**environment, "SEEDWALK_TOKEN": "the-token"})
    assert server.get("/").headers["Location"] == "login"
    assert server.get("/login").status == server.get("/login.js").status == 200
    assert server.post("/login", "", bearer("another")).status == 401
    granted = server.post("/login", "", bearer("the-token")).headers["Set-Cookie"]
    assert "HttpOnly" in granted and "SameSite" in granted and "the-token" not in granted
    cookie = granted.split(";")[0]
    assert server.get("/", {"Cookie": cookie}).status == 200
    assert server.get(NETWORKS, {"Cookie": cookie}).status == 200
    assert server.get(NETWORKS, {"Cookie": cookie[:-1] + "x"}).status == 401
    assert server.get(NETWORKS, {"Cookie": cookie, "Origin": "http://127.0.0.1:1"}).status == 403
