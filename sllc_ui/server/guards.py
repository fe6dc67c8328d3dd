"""The checks that every request passes, be it for a page, a route or the websocket: host name and token."""

import hashlib
import html
import ipaddress
import os
import secrets
import socket
from contextlib import suppress
from urllib.parse import quote, urlencode

import streamlit as st
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import HTTPConnection
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose

NO_TOKEN = "off"
"""The value of `SLLC_TOKEN` that lets everyone in."""
_UNCACHED = {"Cache-Control": "no-store"}
_TOKEN_PAGE = """<!doctype html>
<html lang="en">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<link rel="icon" href="data:,">
<title>Token needed · SLLC Explorer</title>
<body style="font: 1rem/1.5 system-ui, sans-serif; max-width: 32rem; margin: 15vh auto; padding: 0 1rem">
<h1>SLLC Explorer</h1>
<p>{reason} Ask whoever runs the server: it follows <code>token=</code> in the address printed at the start.
<form>{link}
<label>Token <input name="token" type="password" required autofocus></label> <button>Enter</button>
</form>
</html>"""


def middleware() -> list[Middleware]:
    """Build the guards for the address in Streamlit's configuration. Print a token that nobody knows yet."""
    host = st.get_option("server.address") or "0.0.0.0"
    names = st.get_option("server.allowedHosts") or default_host_names(host)
    guards = [Middleware(TrustedHostMiddleware, [_bracketed(name) for name in names], www_redirect=False)]
    if token := token_for(host):
        guards.append(Middleware(TokenGuard, token))
        if not _given_token():
            print(f"  Visitors need the token: {url(host, st.get_option('server.port'), token)}", flush=True)
    return guards


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def default_host_names(host: str) -> list[str]:
    """List the names that a server on `host` answers to. On a network they cannot be known."""
    return ["localhost", "127.0.0.1", "::1", host] if is_loopback(host) else ["*"]


def token_for(host: str) -> str | None:
    """Choose the token of a server on `host`: the given one, or else a random one except on loopback."""
    if given := _given_token():
        return None if given == NO_TOKEN else given
    return None if is_loopback(host) else secrets.token_hex(16)


def url(host: str, port: int, token: str | None) -> str:
    """Write the address that lets a visitor in."""
    if (name := st.get_option("browser.serverAddress")) == "localhost":
        name = socket.gethostname() if host in ("0.0.0.0", "::") else host
    if (public_port := st.get_option("browser.serverPort")) != st.get_option("server.port"):
        port = public_port
    scheme = "https" if st.get_option("server.sslCertFile") else "http"
    path = f"/{st.get_option('server.baseUrlPath').strip('/')}/".replace("//", "/")
    return f"{scheme}://{_bracketed(name)}:{port}{path}" + (
        f"?token={quote(token, safe='')}" if token else ""
    )


class TokenGuard:
    """Trades `?token=` for a cookie, and refuses whatever comes without that cookie."""

    def __init__(self, app: ASGIApp, token: str) -> None:
        self.app, self.digest = app, _digest(token)
        # Browsers share cookies between ports, so each token has a cookie name of its own.
        self.cookie = f"sllc-{_digest(self.digest)[:8]}"

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        answer = self.app if scope["type"] == "lifespan" else self._answer(HTTPConnection(scope))
        await answer(scope, receive, send)

    def _answer(self, request: HTTPConnection) -> ASGIApp:
        inside = secrets.compare_digest(request.cookies.get(self.cookie, "").encode(), self.digest.encode())
        if request.scope["type"] == "websocket":
            return self.app if inside else WebSocketClose()
        link = [(name, value) for name, value in request.query_params.multi_items() if name != "token"]
        if (offered := request.query_params.get("token")) is None:
            return self.app if inside else _token_page("This server asks for a token.", link)
        if not (inside or secrets.compare_digest(_digest(offered), self.digest)):
            return _token_page("That is not this server's token.", link)
        # A relative address stays on this server, under whatever name and path a proxy gives it.
        page = "./" + quote(request.scope["path"].rpartition("/")[2])
        response = RedirectResponse(f"{page}?{urlencode(link)}" if link else page, headers=_UNCACHED)
        response.set_cookie(
            self.cookie, self.digest, httponly=True, secure=request.scope["scheme"] == "https"
        )
        return response


def _token_page(reason: str, link: list[tuple[str, str]]) -> Response:
    fields = "".join(
        f'<input type="hidden" name="{html.escape(name)}" value="{html.escape(value)}">'
        for name, value in link
    )
    return HTMLResponse(_TOKEN_PAGE.format(reason=reason, link=fields), 403, _UNCACHED)


def _given_token() -> str:
    """Read `SLLC_TOKEN` from the environment, or from Streamlit's secrets, which a hosted app can set."""
    with suppress(FileNotFoundError):
        return os.environ.get("SLLC_TOKEN") or str(st.secrets.get("SLLC_TOKEN", ""))
    return ""


def _digest(token: str) -> str:
    return hashlib.sha256(token.strip().encode()).hexdigest()[:32]


def _bracketed(host: str) -> str:
    return f"[{host}]" if host.count(":") > 1 and not host.startswith("[") else host
