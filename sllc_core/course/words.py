"""The course's numbers as words, and its words as HTML."""

from markdown_it import MarkdownIt
from markupsafe import Markup

from sllc_core.messages import counted
from sllc_core.run.fit import Outcome

_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_MARKDOWN = MarkdownIt("zero").enable("emphasis")


def as_html(text: str) -> Markup:
    """Turn **emphasis** into HTML, and escape all else. Most fonts' own ᵀ is too small to read."""
    return Markup(_MARKDOWN.renderInline(text).replace("ᵀ", "<sup>T</sup>").replace(" × ", "&nbsp;×&nbsp;"))


def score(outcome: Outcome) -> str:
    return (
        f"{outcome.name} gets **{outcome.accuracy:.1%}** of test rows right with "
        f"**{counted(len(outcome.landmarks), 'landmark')}**."
    )


def rounded(value: float) -> str:
    """Three significant digits, or more near 1, where verdicts turn. Extremes get a power of ten."""
    if value == 0 or 1e-3 <= abs(value) < 9.99e5:
        shown = next((near for digits in (3, 4, 6) if (near := float(f"{value:.{digits}g}")) != 1), 1.0)
        return f"{shown:,g}".replace("-", "−")
    digits, power = f"{value:.2e}".split("e")
    factor = "" if float(digits) == 1 else f"{float(digits):g} × ".replace("-", "−")
    return f"{factor}10{str(int(power)).translate(_SUPERSCRIPTS)}"
