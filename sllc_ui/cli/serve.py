"""`sllc` with no command opens the app."""

import socket
import sys
from pathlib import Path
from typing import Annotated

import typer

from sllc_core import __version__
from sllc_core.errors import SettingsError

_PACKAGE = Path(__file__).resolve().parents[1]
APP = _PACKAGE / "_app" / "app.py" if (_PACKAGE / "_app").is_dir() else _PACKAGE.parent / "app.py"
"""The app's script, in a wheel or in a checkout."""
_LOOPBACK = ("127.0.0.1", "localhost")


def serve(
    context: typer.Context,
    host: Annotated[
        str,
        typer.Option(help="The address to listen on. 0.0.0.0 serves your whole network, with no password."),
    ] = "127.0.0.1",
    port: Annotated[
        int | None, typer.Option(min=1, max=65535, help="The port; the first free from 8501.")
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
    from streamlit.web.cli import main as streamlit

    if host not in _LOOPBACK:
        _check_address(host)
        print(f"Serving on {host}: anyone who can reach this machine can use the app.", file=sys.stderr)
    streamlit(streamlit_arguments(host, port, browser=browser), prog_name="streamlit")


def streamlit_arguments(host: str, port: int | None, *, browser: bool) -> list[str]:
    """The privacy settings are flags, so that no configuration file of the user's can undo them."""
    options = {"server.address": host, "browser.gatherUsageStats": "false"}
    if host not in _LOOPBACK:
        # Students reach the machine by names that we cannot know.
        options["server.allowedHosts"] = "*"
        # With a name for the browser, Streamlit does not look up the machine's public address.
        options["browser.serverAddress"] = socket.gethostname() if host in ("0.0.0.0", "::") else host
    if port:
        options["server.port"] = str(port)
    if not browser:
        options["server.headless"] = "true"
    return ["run", str(APP), *(f"--{name}={value}" for name, value in options.items())]


def _check_address(host: str) -> None:
    try:
        with socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET) as probe:
            probe.bind((host, 0))
    except (OSError, TypeError) as error:
        raise SettingsError(
            f"{host!r} is not an address of this machine. Use one that is, or 0.0.0.0."
        ) from error
