"""The course on paper: a handout for the students, and apart from it the answers."""

import jinja2

from sllc_core.course import contents
from sllc_core.course.words import as_html


def handout(address: str) -> str:
    """Write the questions, the homework and the glossary, with links to the course's page at `address`."""
    return _page(address=address, has_answers=False)


def answer_sheet() -> str:
    return _page(has_answers=True)


def _page(**values: object) -> str:
    environment = jinja2.Environment(loader=jinja2.PackageLoader("sllc_core.course", "."), autoescape=True)
    environment.filters["as_html"] = as_html
    return environment.get_template("handout.html").render(course=contents, **values)
