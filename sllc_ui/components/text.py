"""Users' text, made safe for the places where Streamlit renders Markdown."""

import re
from collections.abc import Iterable

_PUNCTUATION = re.compile(r"([!-/:-@\[-`{-~])")
# Streamlit makes links, emoji, icons and arrows out of these even when they are escaped.
_REWRITTEN = re.compile(
    r"(?<=:)(?=[^\s\d])|(?<=:)(?=\d+:)|(?<=www)(?=\.)|(?<=\w@)|(?<=[-<>~])(?=[->=])", re.IGNORECASE
)
_WORD_JOINER = "\u2060"


def plain(text: object) -> str:
    """Markdown that shows `text` as it is, on one line."""
    return _PUNCTUATION.sub(r"\\\1", _REWRITTEN.sub(_WORD_JOINER, " ".join(str(text).split())))


def bullets(messages: Iterable[str]) -> str:
    return "\n".join(f"- {plain(message)}" for message in messages)
