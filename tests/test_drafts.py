import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from sllc_core import SLLCError, load_builtin
from sllc_core.model.atomic_write import write_atomically

SIGNALLED_SAVE = """
import os, signal, sys
from sllc_core.model.atomic_write import write_atomically
signal.signal(number := int(sys.argv[2]), signal.SIG_DFL)
os.fsync = lambda descriptor: signal.raise_signal(number)
write_atomically(sys.argv[1], b"new")
"""


@pytest.mark.skipif(sys.platform == "win32", reason="Windows ends a process without a signal")
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_a_signal_during_a_save_ends_it_and_leaves_only_the_old_file(tmp_path, name):
    (file := tmp_path / "m.sllc").write_bytes(b"old")
    command = [sys.executable, "-c", SIGNALLED_SAVE, file, str(int(number := signal.Signals[name]))]
    assert subprocess.run(command, cwd=Path(__file__).parents[1]).returncode == -number
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {"m.sllc": b"old"}


@pytest.mark.parametrize("handler", [signal.SIG_DFL, signal.default_int_handler])
def test_a_save_on_any_thread_leaves_the_programs_handler(tmp_path, handler):
    before = signal.signal(signal.SIGTERM, handler)
    write_atomically(tmp_path / "a", b"main")
    with ThreadPoolExecutor() as pool:
        pool.submit(write_atomically, tmp_path / "b", b"other").result()
    assert signal.signal(signal.SIGTERM, before) == handler
    assert sorted(path.read_bytes() for path in tmp_path.iterdir()) == [b"main", b"other"]


@pytest.mark.parametrize(
    "write",
    [lambda folder: write_atomically(folder / "m.sllc", b""), lambda _: load_builtin("splice")],
    ids=["save", "download"],
)
def test_a_folder_that_denies_writing_is_tried_once(tmp_path, monkeypatch, write):
    tried = []

    def deny(path, *_, **__):
        tried.append(path)
        raise PermissionError(13, "Permission denied")

    monkeypatch.setenv("SLLC_CACHE_DIR", str(tmp_path))
    monkeypatch.delenv("SLLC_DATA_DIR", raising=False)
    monkeypatch.setattr("requests.get", lambda *_, **__: pytest.fail("It was requested."))
    monkeypatch.setattr(os, "open", deny)
    with pytest.raises(SLLCError, match="cannot be written"):
        write(tmp_path)
    assert [Path(path).suffix for path in tried] == [".tmp"]
