"""Output that survives a terminal or a pipe whose encoding is not UTF-8."""

import codecs
import io
import sys
import unicodedata

_HANDLER = "sllc-spell-out"
_PLAIN = dict(zip("“”‘’–—−×·", "\"\"''---x*", strict=True)) | {
    "…": "...",
    "±": "+/-",
    "≤": "<=",
    "≥": ">=",
    "²": "^2",
    "λ": "lambda",
}


def spell_out_what_cannot_be_shown() -> None:
    codecs.register_error(_HANDLER, _replacement)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors=_HANDLER)


def _replacement(error: UnicodeError) -> tuple[str, int]:
    if not isinstance(error, UnicodeEncodeError):
        raise error
    return "".join(map(_spelled, error.object[error.start : error.end])), error.end


def _spelled(character: str) -> str:
    """Punctuation in ASCII, a Greek letter by name, and anything else by its code."""
    if character in _PLAIN:
        return _PLAIN[character]
    if "α" <= character <= "ω":
        return unicodedata.name(character).split()[-1].lower()
    return character.encode("ascii", "backslashreplace").decode()
