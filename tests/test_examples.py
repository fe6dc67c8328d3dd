"""Every Python example in the README, the manual and the public docstrings runs.

A page's ```python blocks run in order and share their names. A fragment that cannot run is fenced ```py.
"""

import doctest
import re
import textwrap
from pathlib import Path

import pytest

import sllc_core

ROOT = Path(__file__).resolve().parents[1]
BLOCK = re.compile(r"^ *```python\n(.*?)^ *```$", re.MULTILINE | re.DOTALL)
PAGES = [
    page
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
    if BLOCK.search(page.read_text("utf-8"))
]


@pytest.fixture(autouse=True)
def folder_with_tables(tmp_path, monkeypatch):
    """The only files that an example may take for granted."""
    monkeypatch.chdir(tmp_path)
    iris = sllc_core.load_builtin("iris")
    for name in ("data.csv", "train.csv"):
        iris.features.assign(species=[iris.classes[label] for label in iris.labels]).to_csv(name, index=False)
    iris.features.to_csv("new.csv", index=False)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_pages_examples_run(page):
    text, names = page.read_text("utf-8"), {"__name__": "__main__"}
    for block in BLOCK.finditer(text):
        lines_above = "\n" * text.count("\n", 0, block.start(1))  # so that a traceback names the page's line
        exec(compile(lines_above + textwrap.dedent(block[1]), page, "exec"), names)


@pytest.mark.parametrize("name", sllc_core.__all__)
def test_a_public_name_has_an_example_that_gives_what_it_says(name):
    runner = doctest.DocTestRunner(verbose=False, optionflags=doctest.ELLIPSIS)
    for docstring in doctest.DocTestFinder().find(getattr(sllc_core, name), globs={}):
        runner.run(docstring)
    assert runner.tries > 0
    assert runner.failures == 0
