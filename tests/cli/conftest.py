from typing import NamedTuple

import pytest

from sllc_ui.cli import main


class Printed(NamedTuple):
    code: int
    out: str
    err: str


@pytest.fixture
def sllc(capsys, monkeypatch, tmp_path):
    """Runs a command in a folder of its own. Its first argument may hold several words."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SLLC_CACHE_DIR", str(tmp_path))

    def run(line, *more):
        with pytest.raises(SystemExit) as ended:
            main([*line.split(), *map(str, more)])
        return Printed(ended.value.code, *capsys.readouterr())

    return run
