"""Rules about who may use what of Streamlit, which import-linter cannot see."""

import re

import pytest

from sllc_ui import APP

ROOT = APP.parent
SOURCES = {
    path.relative_to(ROOT).as_posix(): path.read_text(encoding="utf-8")
    for folder in ("sllc_core", "sllc_ui", "pages")
    for path in (APP, *(ROOT / folder).rglob("*"))
    if path.suffix in (".py", ".css", ".js", ".html")
}


def users(pattern):
    return sorted(name for name, text in SOURCES.items() if re.search(pattern, text))


@pytest.mark.parametrize(
    ("pattern", "example"),
    [
        (r"\bstreamlit\.(?!components\.v2\b|io\b)\w", "from streamlit.runtime import Runtime"),
        (r"\bfrom streamlit import\b", "from streamlit import proto"),
        (r"\bst\.(runtime|proto|web|elements|delta_generator|_)", "st.runtime.exists()"),
        (r"\bst\.[\w.]+ = |setattr\(st\b", "st.rerun = ours"),
        (r"data-test|dataset\.test(id|Script)|data-stale|data-baseweb", '[data-testid="stSidebar"]'),
        (r"st-emotion|\.st[A-Z][a-z]", ".stButton {}"),
    ],
    ids=["modules", "imports", "attributes", "patches", "test attributes", "class names"],
)
def test_nothing_uses_streamlits_private_parts(pattern, example):
    assert re.search(pattern, example)
    assert users(pattern) == []


def test_streamlit_has_no_ceiling():
    lines = (ROOT / "requirements.txt").read_text(encoding="utf-8").splitlines()
    (required,) = (line for line in lines if line.startswith("streamlit"))
    assert re.fullmatch(r"streamlit>=[\d.]+", required)


def test_no_page_or_component_uses_the_session_state():
    names = ("server/capacity", "session/slots", "session/visitors")
    assert users(r"\bsession_state") == [f"sllc_ui/{name}.py" for name in names]


def test_the_session_draws_nothing():
    session = "".join(text for name, text in SOURCES.items() if name.startswith("sllc_ui/session/"))
    assert set(re.findall(r"\bst\.(\w+)", session)) == {
        "session_state",
        "query_params",
        "cache_resource",
        "get_option",
    }


def test_no_two_slots_share_a_key():
    keys = re.findall(r'\bSlot(?:\[.*\])?\("(\w+)"', "".join(SOURCES.values()))
    assert keys
    assert sorted(keys) == sorted(set(keys))
