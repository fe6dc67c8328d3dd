"""Rules about who may use what of Streamlit, which import-linter cannot see."""

import re

import pytest

from sllc_ui.cli.serve import APP

ROOT = APP.parent
SOURCES = {
    path.relative_to(ROOT).as_posix(): path.read_text(encoding="utf-8")
    for folder in ("sllc_core", "sllc_ui", "pages")
    for path in (APP, *(ROOT / folder).rglob("*"))
    if path.suffix in (".py", ".css", ".js")
}


@pytest.mark.parametrize(
    ("pattern", "only_user"),
    [
        (r"(?<!context\.)\bsession_state", "sllc_ui/session/slots.py"),
        (
            r"(streamlit|\bst)\.(runtime|proto|elements|delta_generator|_)|streamlit import runtime",
            "sllc_ui/streamlit_private.py",
        ),
        (r"data-testid|data-stale|st-emotion", "sllc_ui/components/streamlit_private.css"),
        (r"data-test-script-state", "sllc_ui/components/streamlit_private.js"),
    ],
)
def test_one_file_alone_uses(pattern, only_user):
    assert [name for name, text in SOURCES.items() if re.search(pattern, text)] == [only_user]


def test_the_session_draws_nothing():
    session = "".join(text for name, text in SOURCES.items() if name.startswith("sllc_ui/session/"))
    assert set(re.findall(r"\bst\.(\w+)", session)) == {"session_state", "query_params"}


def test_no_two_slots_share_a_key():
    keys = re.findall(r'\bSlot(?:\[.*\])?\("(\w+)"', "".join(SOURCES.values()))
    assert keys
    assert sorted(keys) == sorted(set(keys))
