"""What users' programs rely on. public_interface.txt may gain a name, but never lose or change one."""

import inspect
import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
import typer.main
from typer.testing import CliRunner

import sllc_core
from sllc_ui.cli import app

ROOT = Path(__file__).resolve().parents[1]
PINNED = Path(__file__).with_name("public_interface.txt")
JSON_COMMANDS = [
    "fit table.csv --regularizer l21 --kernel none",
    "compare moons --n-samples 40 --methods sllc cosine --runs 2",
    "compare moons --n-samples 40 --methods sllc --runs 1 --overfitting --components 2",
    "reproduce --datasets ionosphere --methods sllc --runs 1",
]
KEYED_BY_DATA = {"classes", "types", "features_kept"}


def signature(function):
    """Without annotations, whose wording may change."""
    parameters = inspect.signature(function).parameters.values()
    shown = [each.replace(annotation=each.empty, default=plain(each.default)) for each in parameters]
    return str(inspect.Signature(shown))


def plain(default):
    is_plain = default is inspect.Parameter.empty or isinstance(default, str | int | float | tuple | None)
    return default if is_plain else ...


def is_method(member):
    return inspect.isfunction(member) or inspect.ismethod(member)


def public_names():
    for name in sllc_core.__all__:
        value = getattr(sllc_core, name)
        if inspect.isclass(value) and issubclass(value, Exception):
            yield f"{name}: {value.__base__.__name__}"
            continue
        yield name + signature(value)
        if hasattr(value, "fit") or value is sllc_core.SLLCDisplay:
            for method, function in inspect.getmembers(value, is_method):
                if not method.startswith("_") and function.__module__.startswith("sllc_core"):
                    yield f"{name}.{method}{signature(function)}"


def flags():
    group = typer.main.get_command(app)
    for name, command in {"": group, **group.commands}.items():
        arguments = [each.metavar for each in command.params if each.param_type_name == "argument"]
        yield " ".join(["sllc", *name.split(), *arguments])
        options = [each for each in command.params if each.param_type_name == "option"]
        yield from sorted(f"    {' '.join(each.opts + each.secondary_opts)}" for each in options)


def keys(value, path=""):
    """One line for each object within a JSON value."""
    if isinstance(value, list):
        return {line for item in value for line in keys(item, f"{path}[]")}
    if not isinstance(value, dict) or not value:
        return set()
    inner = [keys(item, f"{path}.{key}") for key, item in value.items() if key not in KEYED_BY_DATA]
    return {f"    {path or '.'}: {' '.join(sorted(value))}"}.union(*inner)


def json_keys():
    for command in JSON_COMMANDS:
        printed = CliRunner().invoke(app, [*command.split(), "--json"], catch_exceptions=False).stdout
        yield f"sllc {command} --json"
        yield from sorted(keys(json.loads(printed)))


def test_names_signatures_flags_and_json_keys_are_as_pinned(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SLLC_CACHE_DIR", str(tmp_path))
    rows = [f"{row % 2 + row % 7 / 10},{row % 5},{'ab'[row % 2]}\n" for row in range(40)]
    Path("table.csv").write_text("x,y,kind\n" + "".join(rows))
    found = "\n".join([*public_names(), "", *flags(), "", *json_keys(), ""])
    (copy := tmp_path / PINNED.name).write_text(found, "utf-8")
    assert found == PINNED.read_text("utf-8"), f"If this only adds to the interface, copy {copy} to tests/."


def test_mypy_knows_the_public_names(tmp_path):
    program = """\
import sllc_core
from sllc_core import Settings, SLLCClassifier
SLLCClassifier(beta=1), Settings(beta=1), sllc_core.__version__
SLLCClassifier(betta=1)
Settings(betta=1)
sllc_core.SLLCClassifer
"""
    command = [sys.executable, "-m", "mypy", "--config-file=", f"--cache-dir={tmp_path}", "-c", program]
    printed = subprocess.run(command, cwd=ROOT, capture_output=True, text=True).stdout
    errors = [
        (line.split(":")[1], line.split()[-1])
        for line in printed.splitlines()
        if re.match(r"<string>:\d+: error", line)
    ]
    assert errors == [("4", "[call-arg]"), ("5", "[call-arg]"), ("6", "[attr-defined]")], printed


def test_importing_the_package_loads_no_numerical_library():
    program = "import sys, sllc_core; assert not {'numpy', 'pandas', 'sklearn'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", program], cwd=ROOT, check=True)


def test_an_unknown_name_is_an_attribute_error():
    with pytest.raises(AttributeError, match="SLLCClassifer"):
        _ = sllc_core.SLLCClassifer
