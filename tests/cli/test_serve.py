"""`sllc` with no command, on 127.0.0.1."""

import asyncio
import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest
import requests
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import connect

from sllc_core.errors import SettingsError
from sllc_ui import APP
from sllc_ui.cli.serve import listen


@pytest.fixture
def port():
    with listen("127.0.0.1", range(1)) as free:
        return free.getsockname()[1]


@pytest.fixture
def sllc(tmp_path):
    """Starts the command in a folder of the user's own, which is also their home."""
    (tmp_path / ".streamlit").mkdir()
    with ExitStack() as running:

        def start(*flags, config="", **variables):
            (tmp_path / ".streamlit/config.toml").write_text(config)
            process = subprocess.Popen(
                [sys.executable, "-m", "sllc_ui.cli", *map(str, flags)],
                cwd=tmp_path,
                env=os.environ | {"PYTHONPATH": str(APP.parent), "HOME": str(tmp_path)} | variables,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                text=True,
            )
            running.enter_context(process)
            running.callback(process.kill)
            return process

        yield start


def address_of(process):
    line = process.stdout.readline()
    assert line.startswith("SLLC Explorer is at "), line or process.stderr.read()
    return line.split()[-1]


def get(url, **options):
    with requests.Session() as client:
        client.trust_env = False
        return client.get(url, timeout=60, **options)


def test_the_projects_configuration_holds_anywhere_and_statistics_stay_off(sllc, port):
    config = f"server.port = {port}\nbrowser.gatherUsageStats = true\nserver.baseUrlPath = 'base'"
    process = sllc("--no-browser", config=config, STREAMLIT_BROWSER_GATHER_USAGE_STATS="true")
    assert address_of(process) == f"http://127.0.0.1:{port}/base/"
    with connect(f"ws://127.0.0.1:{port}/base/_stcore/stream", subprotocols=["streamlit"], proxy=None) as tab:
        tab.send(BackMsg(rerun_script={}).SerializeToString())
        messages = (ForwardMsg.FromString(each) for each in tab)
        session = next(each.new_session for each in messages if each.HasField("new_session"))
    assert not session.config.gather_usage_stats
    assert session.custom_theme.light.primary_color == "#00795a"


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_it_stops_promptly_and_quietly_with_a_tab_open(sllc, port, stop):
    process = sllc("--port", port, "--no-browser")
    assert get(address_of(process)).status_code == 200
    with connect(f"ws://127.0.0.1:{port}/_stcore/stream", subprotocols=["streamlit"], proxy=None):
        process.send_signal(stop)
        assert (process.communicate(timeout=10)[1], process.returncode) == ("", 0)


def test_the_browser_opens_with_the_token_and_a_proxys_name_is_allowed(sllc, port, tmp_path):
    (opener := tmp_path / "opener").write_text('#!/bin/sh\necho "$1" > opening && mv opening opened\n')
    opener.chmod(0o755)
    flags = "--port", port, "--token", "sesame", "--allow-host", "proxy.test"
    address = address_of(sllc(*flags, BROWSER=str(opener), STREAMLIT_SERVER_HEADLESS="false"))
    assert address == f"http://127.0.0.1:{port}/?token=sesame"
    for name, status in {"proxy.test": 307, "localhost": 307, "other.test": 400}.items():
        assert get(address, headers={"Host": name}, allow_redirects=False).status_code == status
    assert get(f"http://127.0.0.1:{port}").status_code == 403
    deadline = time.monotonic() + 10
    while not (tmp_path / "opened").exists() and time.monotonic() < deadline:
        time.sleep(0.05)
    assert (tmp_path / "opened").read_text().strip() == address


def test_no_token_outranks_the_variable(sllc, port):
    address = address_of(sllc("--port", port, "--no-browser", "--no-token", SLLC_TOKEN="sesame"))
    assert (address, get(address).status_code) == (f"http://127.0.0.1:{port}/", 200)


@pytest.mark.skipif(not shutil.which("openssl"), reason="openssl makes the certificate")
def test_streamlits_certificate_is_used(sllc, port, tmp_path):
    command = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    subprocess.run([*command.split(), "-keyout", "key", "-out", "cert"], cwd=tmp_path, check=True)
    config = "server.sslCertFile = 'cert'\nserver.sslKeyFile = 'key'"
    address = address_of(sllc("--port", port, "--no-browser", "--token", "sesame", config=config))
    page = get(address, verify=str(tmp_path / "cert"))
    assert (page.status_code, page.url) == (200, f"https://127.0.0.1:{port}/")
    assert "Secure" in page.history[0].headers["Set-Cookie"]


@pytest.mark.parametrize(
    ("flags", "config", "words"),
    [
        ([], "", "is taken"),
        (["--token", "x", "--no-token"], "", "either --token"),
        (["--token", ""], "", "either --token"),
        (["--allow-host", "https://proxy.test"], "", "bare name"),
        ([], "server.sslKeyFile = 'key'", "both"),
        ([], "server.sslCertFile = 'absent'\nserver.sslKeyFile = 'absent'", "certificate"),
    ],
)
def test_a_refusal_is_one_line(sllc, port, flags, config, words):
    with listen("127.0.0.1", range(port, port + 1)):
        process = sllc("--port", port, "--no-browser", *flags, config=config)
        out, err = process.communicate(timeout=60)
    assert (process.returncode, out, err.count("\n")) == (1, "", 1)
    assert words in err


def test_a_taken_port_is_passed_over(port):
    ports = range(port, port + 100)
    with listen("127.0.0.1", ports) as first, listen("127.0.0.1", ports) as second:
        assert first.getsockname()[1] == port < second.getsockname()[1]


def test_a_bad_address_is_refused():
    with pytest.raises(SettingsError, match="not an address of this machine"):
        listen("127..1", range(1))


def test_replies_do_not_wait_for_nagles_algorithm():
    async def delay_is_off():
        accepted = asyncio.Queue()
        listener = listen("127.0.0.1", range(1))
        async with await asyncio.start_server(lambda _, writer: accepted.put_nowait(writer), sock=listener):
            with socket.create_connection(listener.getsockname()):
                writer = await accepted.get()
                off = writer.get_extra_info("socket").getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)
                writer.close()
                return off

    with ThreadPoolExecutor() as other:  # this thread may hold Playwright's event loop
        assert other.submit(asyncio.run, delay_is_off()).result()
