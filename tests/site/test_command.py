"""`sllc site`, on few steps. tests/browser/test_site.py opens a site that has them all."""

import base64
import re
import zlib
from pathlib import Path

import pytest

from sllc_core.course.contents import SLIDES
from sllc_core.errors import DownloadError, SolverError
from sllc_core.run import slider_path
from sllc_core.site import build, lessons, playground
from tests.cli.conftest import sllc  # noqa: F401
from tests.site.test_folder import held

SMALL = "site out --datasets iris --jobs 1"


@pytest.fixture
def site(sllc, monkeypatch):  # noqa: F811
    """Runs a command, with two steps of σ and a course of two scenes."""
    monkeypatch.setattr(playground, "_FOR_A_TABLE", playground.Steps((2,), (4,), ()))
    monkeypatch.setattr(build, "SLIDES", {name: SLIDES[name] for name in ("kernel", "rank-one")})
    rows = [
        f"{row % 2 + row % 7 / 10},{row % 5},{('Oslo', 'Lagos')[row % 3 > 0]},{row % 2}" for row in range(40)
    ]
    Path("own.csv").write_text("\n".join(["x,y,town,kind", *rows]))
    return sllc


def all_text(folder):
    """Of the pages, and of the data files once they are inflated."""
    files = held(Path(folder)).values()
    saved = [re.fullmatch(rb'document\.currentScript\.saved="(.*)"\n', each) for each in files]
    return b"".join(
        [*files, *(zlib.decompress(base64.b64decode(each[1])) for each in saved if each)]
    ).decode()


def test_two_builds_give_the_same_files_in_one_process_or_in_two(site):
    printed = site(SMALL)
    assert (printed.code, printed.err) == (0, "")
    assert str(Path("out/index.html")) in printed.out
    assert site("site again --datasets iris --jobs 2").code == 0
    assert held(Path("out")) == held(Path("again"))
    assert sorted(path.name for path in Path("out").glob("*.html")) == [
        "course.html",
        "handout.html",
        "index.html",
    ]
    assert "R. A. Fisher" in Path("out/index.html").read_text("utf-8")


def test_a_table_is_in_the_site_only_with_its_flag_and_a_warning(site):
    printed = site(f"{SMALL} --no-course --table own.csv --label kind")
    assert "The site will hold the rows of “own" in printed.err
    assert "Lagos" in all_text("out")
    assert site(f"{SMALL} --no-course").err == ""
    assert "Lagos" not in all_text("out")


def test_the_handout_takes_the_address_and_the_answers_need_their_flag(site, monkeypatch):
    monkeypatch.setattr(build, "SLIDES", {})
    assert site(f"{SMALL} --address https://example.org/sllc/ --with-answers").code == 0
    assert "https://example.org/sllc/course.html?lesson=kernel" in Path("out/handout.html").read_text("utf-8")
    assert SLIDES["kernel"].question in Path("out/answers.html").read_text("utf-8")
    assert site(SMALL).code == 0
    assert 'href="course.html?lesson=kernel"' in Path("out/handout.html").read_text("utf-8")
    assert not Path("out/answers.html").exists()


def test_a_scene_whose_data_is_missing_is_left_out_with_a_message(site, monkeypatch):
    def answers(slide, fit):
        if slide.name == "kernel":
            raise DownloadError("Splice could not be downloaded.")
        return saved_answers(slide, fit)

    saved_answers = lessons.saved_answers
    monkeypatch.setattr(lessons, "saved_answers", answers)
    printed = site(SMALL)
    assert printed.code == 0
    assert printed.err == "Note: The course's “kernel” is left out. Splice could not be downloaded.\n"
    page = Path("out/course.html").read_text("utf-8")
    assert (SLIDES["kernel"].question in page, SLIDES["rank-one"].question in page) == (False, True)


def test_a_fit_that_fails_leaves_the_earlier_site(site, monkeypatch):
    def fail(*_):
        raise SolverError("The solver gave up.")

    site(f"{SMALL} --no-course")
    before = held(Path("out"))
    monkeypatch.setattr(playground, "fit_run", fail)
    assert site(SMALL) == (1, "", "sllc: No site was written, since Iris failed. The solver gave up.\n")
    assert held(Path("out")) == before != {}


def test_a_table_with_no_path_for_the_sliders_is_refused(site, monkeypatch):
    monkeypatch.setattr(slider_path, "_MOST", (10, 10, 10))
    assert "too large for sliders that move without the app" in site(f"{SMALL} --table own.csv").err
    assert not Path("out").exists()


@pytest.mark.parametrize(
    ("line", "said"),
    [
        (".", "sllc site did not write it"),
        ("own.csv", "not a directory"),
        ("no/such/folder", "its folder does not exist"),
        ("x" * 300, "not a usable name"),
        ("out --datasets mons", "There is no built-in set “mons”"),
        ("out --table iris", "There is no file “iris”"),
        ("out --table own.csv --label knid", "knid"),
        ("out --label kind", "Add --table FILE"),
        ("out --address javascript:alert(1)", "--address takes"),
        ("out --no-course --with-answers", "are for the course"),
        ("out --jobs 0", "cannot be 0"),
    ],
)
def test_bad_input_is_refused_in_one_line_and_nothing_is_written(site, line, said):
    printed = site(f"site {line}")
    assert (printed.code, printed.out, printed.err.count("\n")) == (1, "", 1)
    assert said in printed.err
    assert [path.name for path in Path().iterdir()] == ["own.csv"]


@pytest.mark.slow
def test_the_default_site_is_at_most_60_megabytes(sllc):  # noqa: F811
    assert sllc("site out").code == 0
    assert sum(map(len, held(Path("out")).values())) <= 60e6
