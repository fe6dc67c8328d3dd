"""The host name and the token, on servers that listen on 127.0.0.1."""

import socket
from urllib.parse import urlsplit

import pytest
import requests
import streamlit as st
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from benchmarks.app_server import serving
from sllc_ui.server import guards

TOKEN = "open sesame&é"
REQUESTS = [
    ("GET", "/"),
    ("GET", "/Lessons"),
    ("GET", "/_stcore/health"),
    ("GET", "/media/model.sllc"),
    ("GET", "/api/anything"),
    ("POST", "/api/anything"),
    ("PUT", "/_stcore/upload_file/session/file"),
]


@pytest.fixture(scope="module", params=[False, True], ids=["sllc", "streamlit run"])
def server(request):
    environment = {"SLLC_TOKEN": TOKEN, "STREAMLIT_SERVER_BASE_URL_PATH": "class/a"}
    with serving(streamlit_run=request.param, **environment) as server:
        yield server
        log = server.log.read_text()
    assert "Traceback" not in log
    assert log.count("sesame") == (0 if request.param else 1)  # the address that `sllc` prints


@pytest.fixture
def base(server):
    return f"{server.url}/class/a"


@pytest.fixture
def client():
    with requests.Session() as client:
        client.trust_env = False
        yield client


def websocket_status(base, cookies, name="127.0.0.1"):
    address = urlsplit(base)
    headers = {"Cookie": "; ".join(f"{key}={value}" for key, value in cookies.items())}
    stream = f"ws://{name}:{address.port}{address.path}/_stcore/stream"
    with socket.create_connection(("127.0.0.1", address.port)) as ours:
        try:
            with connect(stream, sock=ours, subprotocols=["streamlit"], additional_headers=headers) as opened:
                return opened.response.status_code
        except InvalidStatus as refusal:
            return refusal.response.status_code


def test_nothing_is_served_without_the_token(base, client):
    for method, path in REQUESTS:
        for query in ({}, {"token": ""}, {"token": "wrong"}):
            answer = client.request(method, base + path, params=query)
            assert (answer.status_code, "Token needed" in answer.text) == (403, True), (path, query)
    assert not client.cookies
    assert websocket_status(base, {}) == 403


def test_the_token_becomes_a_cookie_and_leaves_the_link(base, client):
    page = client.get(f"{base}/Data", params=[("classes", "a&b"), ("token", TOKEN), ("classes", "")])
    assert (page.status_code, page.url) == (200, f"{base}/Data?classes=a%26b&classes=")
    cookie = page.history[0].headers["Set-Cookie"]
    assert "HttpOnly" in cookie
    assert "SameSite=lax" in cookie
    assert "sesame" not in cookie
    assert client.get(f"{base}/_stcore/health").text == "ok"
    assert websocket_status(base, client.cookies) == 101
    assert websocket_status(base, dict.fromkeys(client.cookies.keys(), "wrong")) == 403


@pytest.mark.parametrize("end", ["", "/"])
def test_an_outdated_token_does_not_shut_out_a_visitor_inside(base, client, end):
    for token in (TOKEN, "yesterday's"):
        page = client.get(base + end, params={"token": token})
        assert (page.status_code, page.url) == (200, f"{base}/")


def test_the_token_page_shows_a_link_as_text(base, client):
    assert "<b>" not in client.get(base, params={'"><b>': '"><b>'}).text


def test_on_loopback_other_host_names_are_refused_even_with_the_token(base, client):
    client.get(base, params={"token": TOKEN})
    for method, path in REQUESTS:
        assert client.request(method, base + path, headers={"Host": "other.test"}).status_code == 400, path
    assert websocket_status(base, client.cookies, "other.test") == 400
    assert websocket_status(base, client.cookies, "localhost") == 101


def test_one_browser_can_be_inside_two_servers(base, client):
    client.get(base, params={"token": TOKEN})
    with serving(SLLC_TOKEN="second") as second:
        assert client.get(second.url).status_code == 403
        assert client.get(second.url, params={"token": "second"}).status_code == 200
        assert client.get(base).status_code == 200


@pytest.fixture
def guards_on(monkeypatch):
    """Gives the host names and the token of a server that is configured for an address, and starts none."""
    monkeypatch.delenv("SLLC_TOKEN", raising=False)
    monkeypatch.setattr(st, "secrets", {})
    get_option = st.get_option

    def decide(address):
        monkeypatch.setattr(
            st, "get_option", lambda key: address if key == "server.address" else get_option(key)
        )
        names, *token = (each.args[0] for each in guards.middleware())
        return names, next(iter(token), None)

    return decide


@pytest.mark.parametrize("address", ["0.0.0.0", "::", "192.0.2.7", "lab-pc", "127.lab.test", "", None])
def test_a_network_address_gets_a_random_token_which_is_printed(guards_on, capsys, address):
    (names, token), (_, another) = guards_on(address), guards_on(address)
    assert names == ["*"]
    assert len(token) == 32
    assert token != another
    assert f":8501/?token={token}\n" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("address", "name"), [("127.0.0.1",) * 2, ("127.0.0.2",) * 2, ("localhost",) * 2, ("::1", "[::1]")]
)
def test_loopback_gets_no_token_and_only_its_own_names(guards_on, address, name):
    names, token = guards_on(address)
    assert (set(names), token) == ({"localhost", "127.0.0.1", "[::1]", name}, None)


def test_only_the_word_off_opens_a_network_address(guards_on, monkeypatch):
    monkeypatch.setenv("SLLC_TOKEN", "")
    assert guards_on("0.0.0.0")[1]
    monkeypatch.setenv("SLLC_TOKEN", "off")
    assert guards_on("0.0.0.0")[1] is None


def test_a_hosted_app_is_opened_by_its_secrets(guards_on, monkeypatch):
    monkeypatch.setattr(st, "secrets", {"SLLC_TOKEN": "off"})
    assert guards_on(None) == (["*"], None)
