"""The course as a page without a server gets it, and as it is printed."""

import base64
import html
import json
import re
from urllib.parse import parse_qsl
from xml.etree import ElementTree

import numpy as np
import pytest

from sllc_core.course.answers import answer, outline, saved_answers
from sllc_core.course.contents import EXERCISES, LESSONS, ROUTE, SLIDES
from sllc_core.course.handout import answer_sheet, handout
from sllc_core.course.slide import Viewed
from sllc_core.course.words import as_html
from sllc_core.studies.lessons import WIDTHS

pytestmark = pytest.mark.filterwarnings("ignore::sllc_core.errors.SLLCWarning")


@pytest.fixture
def shown(fitted):
    """Gives a slide's answer after some changes."""

    def ask(name, **changes):
        slide = SLIDES[name]
        choice = slide.choice(changes)
        return json.loads(answer("slide", slide, fitted(slide.settings_at(choice)).run, choice))

    return ask


@pytest.mark.parametrize("slide", SLIDES.values(), ids=SLIDES)
def test_every_slide_has_a_slider_and_starts_at_a_stop_of_each_control(slide):
    assert {"slider", "player"} & {each.look for each in slide.controls}
    assert slide.choices.count({}) == 1
    assert all(slide.foresees(slide.settings_at(each)) for each in slide.choices[:: len(slide.choices) // 3])


def test_saved_answers_have_every_choice_and_share_their_rows(fitted):
    slide = LESSONS["reasonable"]
    saved = dict(saved_answers(slide, lambda settings: fitted(settings).run))
    assert len(saved) == 3 * len(slide.controls[0].stops)
    assert len({text for address, text in saved.items() if address.startswith("rows?")}) == 1
    assert "<strong>7</strong> of 350" in saved["slide?lesson=reasonable&reasonable_fraction=0.02"]
    assert dict(parse_qsl(list(saved)[-1].removeprefix("why?"))) == {"lesson": "reasonable"}


def test_the_outline_leaves_out_what_it_is_told_to_and_the_homeworks_answers():
    assert "kernel" not in json.loads(outline(without=["kernel"]))["route"]
    slides = json.loads(outline())["slides"]
    assert not any({"answer", "solution"} & slides[name].keys() for name in EXERCISES)


def test_formulas_are_mathml_with_no_latex_left():
    formulas = [
        each for slide in json.loads(outline())["slides"].values() for each in slide.get("formulas", ())
    ]
    assert len(formulas) > 15
    assert not any("\\" in "".join(ElementTree.fromstring(each).itertext()) for each in formulas)


def test_words_keep_only_their_emphasis():
    assert as_html("**a** <b> [c](d) xᵀ") == "<strong>a</strong> &lt;b&gt; [c](d) x<sup>T</sup>"


@pytest.mark.parametrize("order", [ROUTE, tuple(LESSONS)], ids=["route", "course"])
def test_no_term_is_used_before_its_scene(order):
    for place, name in enumerate(order):
        lesson = LESSONS[name]
        titles = [title for _, _, title in lesson.panels]
        labels = [text for each in lesson.controls for text in (each.label, *each.stops)]
        said = ". ".join(
            [lesson.question, lesson.task, lesson.answer, *lesson.terms.values(), *labels, *titles]
        )
        for term in (term for later in LESSONS.keys() - order[: place + 1] for term in LESSONS[later].terms):
            word = (
                r"(?<=[a-z,] )A\b"
                if term == "A"
                else rf"(?i)\b{term.removesuffix(' points').rstrip('s ★')}s?\b"
            )
            assert not re.search(word, said), (name, term)


def test_the_handout_has_every_question_link_and_term_and_the_answers_are_another_file():
    questions, answers = map(html.unescape, (handout("https://example.org/ml/course.html"), answer_sheet()))
    for name, slide in SLIDES.items():
        assert slide.question in questions
        assert f'href="https://example.org/ml/course.html?lesson={name}"' in questions
        assert slide.answer in answers
        assert slide.answer not in questions
    assert all(term in questions for lesson in LESSONS.values() for term in lesson.terms)
    assert "One solution: β = 0.2, γ = 1." in " ".join(answers.split())


@pytest.mark.parametrize("exercise", EXERCISES.values(), ids=EXERCISES)
def test_an_exercise_is_solved_by_its_solution_and_by_under_half_of_all_choices(fitted, exercise):
    def is_solved(choice):
        problem = Viewed.from_query(fitted(exercise.settings_at(choice)).run, choice)
        return all(exercise.goals(problem).values())

    stops = {each.label: each.stops for each in exercise.controls}
    changes = [stops[label][stop] for label, stop in exercise.solution.items()]
    solved = [choice for choice in exercise.choices if is_solved(choice)]
    assert exercise.choice({name: each[name] for each in changes for name in each}) in solved
    assert {} not in solved
    assert len(solved) <= len(exercise.choices) / 2


def test_an_exercise_is_not_solved_on_other_data(shown):
    assert all(is_met for _, is_met in shown("homework-overfit", sigma=0.05)["goals"])
    assert not all(is_met for _, is_met in shown("homework-overfit", sigma=0.05, dataset="moons")["goals"])


def test_the_bound_in_words_is_the_one_on_the_chart(shown):
    slide = shown("bound", beta=10.0, gamma=1.0)
    (chart,) = slide["grid"]["items"]
    (marked,) = (trace for trace in json.loads(chart["figure"])["data"] if "text" in trace)
    assert f"a gap of <strong>{marked['text'][0]}</strong>" in slide["reading"]
    assert marked["y"][0] == pytest.approx(float(marked["text"][0]), rel=0.005)
    assert "Values under 0.0001 are drawn at 0.0001." in chart["caption"]


def test_of_rivals_that_tie_the_smallest_is_the_best(shown):
    assert "ITML, <strong>95.3%</strong> with <strong>4</strong>" in shown("results")["reading"]


def test_the_matrix_is_titled_by_how_much_of_it_is_drawn(shown):
    stage = shown("rank-one")["stage"]
    assert stage["layout"]["panels"][0][2] == f"A: {len(stage['fit']['heaviest'][0])} of its 25 lines"


def test_of_three_classes_the_words_and_the_curve_are_about_the_same_one(shown):
    slide = shown("sigma", dataset="iris", sigma=1.0, test_share=0.3)
    packed = json.loads(slide["grid"]["items"][0]["figure"])["data"][1]["y"]
    test_curve = np.frombuffer(base64.b64decode(packed["bdata"]), packed["dtype"])
    assert f"<strong>{test_curve[WIDTHS.index(1.0)]:.1f}%</strong> of test rows" in slide["reading"]
