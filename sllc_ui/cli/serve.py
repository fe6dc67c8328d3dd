"""`sllc` with no command opens the app."""

import errno
import logging
import os
import re
import signal
import socket
import sys
import threading
import webbrowser
from contextlib import suppress
from importlib import import_module
from typing import TYPE_CHECKING, Annotated

import typer

from sllc_core import __version__
from sllc_core.errors import SettingsError
from sllc_ui import APP

if TYPE_CHECKING:
    import uvicorn

_FIRST_PORT = 8501


def serve(
    context: typer.Context,
    host: Annotated[
        str, typer.Option(help="The address to listen on. 0.0.0.0 serves your whole network, with a token.")
    ] = "127.0.0.1",
    port: Annotated[
        int | None, typer.Option(min=1, max=65535, help="The port; the first free from 8501.")
    ] = None,
    token: Annotated[
        str | None,
        typer.Option(
            metavar="TEXT", help="What visitors must know; random, and none on loopback, unless given."
        ),
    ] = None,
    no_token: Annotated[bool, typer.Option("--no-token", help="Let in anyone who can connect.")] = False,
    allow_host: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="A name to answer to, such as a proxy's. Repeat it for several."),
    ] = None,
    browser: Annotated[bool, typer.Option(help="Open the app in a browser.")] = True,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """SLLC Explorer. With no command, open the app."""
    if version:
        print(__version__)
        raise typer.Exit
    if context.invoked_subcommand:
        return
    if token is not None and (no_token or not token.strip()):
        raise SettingsError("Give either --token with some text, or --no-token.")
    for name in allow_host or []:
        if not re.fullmatch(r"\*|(\*\.)?[\w.-]+", name):
            raise SettingsError(f"--allow-host takes a bare name such as sllc.example.org, not {name!r}.")
    from sllc_ui.server import guards

    names = [*guards.default_host_names(host), *(allow_host or [])]
    # Variables outrank every configuration file, so none of the user's can undo these.
    variables = {
        "STREAMLIT_BROWSER_GATHER_USAGE_STATS": "false",
        "STREAMLIT_SERVER_ADDRESS": host,
        "STREAMLIT_SERVER_PORT": port and str(port),
        "STREAMLIT_SERVER_HEADLESS": not browser and "true",
        "STREAMLIT_SERVER_ALLOWED_HOSTS": allow_host and " ".join(names),
        "SLLC_TOKEN": guards.NO_TOKEN if no_token else token,
    }
    os.environ.update({name: str(value) for name, value in variables.items() if value})
    # Both signals end the server in the same orderly way, so that its workers end too.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        _run(host)


def listen(host: str, ports: range) -> socket.socket:
    """Listen on the first of `ports` that is free."""
    for port in ports:
        try:
            # The lowest family is IPv4, which `localhost` should mean.
            family, kind, _, _, address = min(socket.getaddrinfo(host, port, type=socket.SOCK_STREAM))
            bound = socket.create_server(address, family=family, dualstack_ipv6=host == "::")
        except (OSError, ValueError) as error:
            if getattr(error, "errno", None) in (errno.EADDRINUSE, errno.EACCES):
                continue
            raise SettingsError(
                f"{host!r} is not an address of this machine. Use one that is, or 0.0.0.0."
            ) from error
        # asyncio turns Nagle's delay off only on a socket that names its protocol.
        return socket.socket(family, kind, socket.IPPROTO_TCP, bound.detach())
    raise SettingsError(f"Port {ports[0]} is taken or reserved. Choose another with --port.")


def _run(host: str) -> None:
    import streamlit as st
    import uvicorn

    from sllc_ui.server import capacity, guards

    st.App(APP)  # The first App fixes where config.toml is sought, and must come before any option is read.
    token = guards.token_for(host)
    os.environ["SLLC_TOKEN"] = token or guards.NO_TOKEN
    server = uvicorn.Server(_configuration())
    port = st.get_option("server.port")
    chosen = port != _FIRST_PORT or os.environ.get("STREAMLIT_SERVER_PORT")
    with listen(host, range(port, port + (1 if chosen else 100))) as listener:
        port, most = listener.getsockname()[1], capacity.limits()
        print(f"SLLC Explorer is at {guards.url(host, port, token)}")
        print(
            f"It is full at {most.visitors:,} open tabs or {most.megabytes:,} MB. Ctrl-C stops it.",
            flush=True,
        )
        if not token and not guards.is_loopback(host):
            print("There is no token: anyone who can reach this machine can use the app.", file=sys.stderr)
        if not st.get_option("server.headless"):
            here = guards.url("localhost" if host in ("0.0.0.0", "::") else host, port, token)
            threading.Thread(target=webbrowser.open, args=(here,), daemon=True).start()
        # Requests that are cut short by Ctrl-C are no errors.
        logging.getLogger("uvicorn.error").addFilter(lambda record: not server.should_exit)
        server.run([listener])


def _configuration() -> "uvicorn.Config":
    """Load the app, and give uvicorn the settings that `streamlit run` would."""
    import streamlit as st
    import uvicorn

    sys.path.insert(0, str(APP.parent))
    certificate, key = st.get_option("server.sslCertFile"), st.get_option("server.sslKeyFile")
    ping_seconds = int(st.get_option("server.websocketPingInterval") or 30)
    configuration = uvicorn.Config(
        import_module(APP.stem).app,
        lifespan="on",
        log_level="warning",
        access_log=False,  # it would hold the token
        timeout_graceful_shutdown=1,
        ssl_certfile=certificate,
        ssl_keyfile=key,
        ws_max_size=st.get_option("server.maxMessageSize") * 1_000_000,
        ws_ping_interval=ping_seconds,
        ws_ping_timeout=ping_seconds,
        ws_per_message_deflate=st.get_option("server.enableWebsocketCompression"),
    )
    if bool(certificate) != bool(key):
        raise SettingsError("Set both server.sslCertFile and server.sslKeyFile, or neither.")
    try:
        configuration.load()
    except OSError as error:
        raise SettingsError(
            f"Cannot use the certificate ({error.strerror}). Check server.sslCertFile and server.sslKeyFile."
        ) from error
    return configuration
