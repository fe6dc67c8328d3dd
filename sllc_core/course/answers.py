"""What the course's page asks of its host. Each answer is JSON that `scripts/types.d.ts` describes."""

import json
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from urllib.parse import urlencode

from latex2mathml.converter import convert

from sllc_core.course.contents import EXERCISES, LESSONS, PARTS, ROUTE, SLIDES, SOURCE, TITLE
from sllc_core.course.slide import Exercise, Exhibit, Lesson, Slide, Viewed
from sllc_core.course.words import as_html
from sllc_core.figures.charts import grid_data
from sllc_core.figures.figure import Spec
from sllc_core.figures.stage.fits import fit_json, path_json
from sllc_core.figures.stage.scene import scene_json
from sllc_core.figures.stage.subset import Subset, digest, subset_of
from sllc_core.figures.stage.view import View
from sllc_core.run.chosen import chosen_values
from sllc_core.run.explanation import method_warnings
from sllc_core.run.fit import Run
from sllc_core.run.setting import Stage
from sllc_core.run.settings import DATASETS, RECIPE_NAMES, Settings

_AUTOMATIC = ("beta", "sigma", "n_components")
_WORDS = {
    "pinned": "was {accuracy}",
    "rankOne": "",  # that note would give the answer away
    "separator": "The line agrees with the boundary on {share} of rows",
}


def outline(without: Collection[str] = ()) -> str:
    """Describe all of the course that no fit changes, less the slides named in `without`."""

    def kept(names: Collection[str]) -> list[str]:
        return [name for name in names if name not in without]

    described = {
        "title": TITLE,
        "source": SOURCE,
        "parts": {title: kept([each.name for each in part]) for title, part in PARTS.items()},
        "lessons": kept(LESSONS),
        "route": kept(ROUTE),
        "homework": kept(EXERCISES),
        "slides": {name: _described(SLIDES[name]) for name in kept(SLIDES)},
    }
    return json.dumps(described, separators=(",", ":"))


def answer(part: str, slide: Slide, run: Run, query: Mapping[str, str]) -> str:
    """Give one of a slide's `ANSWERS`, for its run and the views in the query."""
    run.fit_cosine()
    return ANSWERS[part](slide, Viewed.from_query(run, query))


def saved_answers(slide: Slide, fit: Callable[[Settings], Run]) -> Iterator[tuple[str, str]]:
    """Give every address that a page without a server can ask for this slide, with its answer."""
    has_evidence = isinstance(slide, Lesson) and slide.evidence is not None
    parts = ["slide", *["rows"] * bool(slide.panels), *["why"] * has_evidence]
    for choice in slide.choices:
        run, query = fit(slide.settings_at(choice)), urlencode({"lesson": slide.name} | choice)
        for part in parts:
            yield f"{part}?{query}", answer(part, slide, run, choice)


def _described(slide: Slide) -> Spec:
    controls = [
        {"name": each.name, "label": each.label, "look": each.look}
        | {"texts": list(each.stops), "stops": slide.stops(each)}
        for each in slide.controls
    ]
    described: Spec = {"name": slide.name, "question": slide.question, "task": as_html(slide.task)}
    described |= {"start": slide.start, "controls": controls}
    if isinstance(slide, Exercise):
        return described | {"hint": as_html(slide.hint)}
    assert isinstance(slide, Lesson)
    return described | {
        "terms": [as_html(f"**{term}:** {meaning}.") for term, meaning in slide.terms.items()],
        "answer": as_html(slide.answer),
        "why": as_html(slide.why),
        "formulas": [convert(each, display="block") for each in slide.formulas],
        "hasEvidence": slide.evidence is not None,
    }


def _slide(slide: Slide, problem: Viewed) -> str:
    """Give the picture, and what the fit says."""
    run, is_foreseen = problem.run, slide.foresees(problem.run.settings)
    warnings = [] if is_foreseen else method_warnings(run, slide.panels[0][1] if slide.panels else "SLLC")
    data = f"{DATASETS[run.settings.dataset].split(' (')[0]}, {len(run.dataset):,} rows"
    chosen = chosen_values(run)
    has_classes = slide.by_class and len(run.similarities) > 1
    shown = _exhibited(slide.exhibit(problem), problem, warnings) | {
        "about": f"{data} · {RECIPE_NAMES[run.settings.recipe]}",
        "isForeseen": is_foreseen,
        "classes": run.dataset.classes if has_classes else [],
        "problem": problem.index,
        "automatic": {name: f"{chosen[name]:.3g}" for name in _AUTOMATIC if chosen[name]},
        "stage": _stage(slide, problem) if slide.panels else None,
    }
    if isinstance(slide, Exercise):
        goals = (
            slide.goals(problem) if is_foreseen else {"The exercise's own settings: press Start over": False}
        )
        shown["goals"] = [(text, bool(is_met)) for text, is_met in goals.items()]
    return json.dumps(shown, separators=(",", ":"))


def _why(slide: Slide, problem: Viewed) -> str:
    found = slide.evidence(problem) if isinstance(slide, Lesson) and slide.evidence else Exhibit("")
    return json.dumps(_exhibited(found, problem), separators=(",", ":"))


def _exhibited(exhibit: Exhibit, problem: Viewed, warnings: Sequence[str] = ()) -> Spec:
    return {
        "reading": as_html(exhibit.reading),
        "note": " ".join([exhibit.note, *warnings]).strip(),
        "grid": grid_data(
            exhibit.charts, exhibit.columns or len(exhibit.charts), digest(problem.run.dataset.fingerprint)
        ),
    }


def _view(problem: Viewed) -> View:
    return View(problem.index if len(problem.run.similarities) > 1 else None)


def _subset(problem: Viewed) -> Subset:
    return subset_of(problem.run, _view(problem))


def _stage(slide: Slide, problem: Viewed) -> Spec:
    """Give what an `Excerpt` is made from, but for its scene, which many fits share."""
    fit = json.loads(fit_json(_subset(problem)))
    sizes = {
        "shown": len(fit["heaviest"][problem.index]),
        "size": problem.learner.matrix_.size,
        "cost": fit["sllc"]["cost"],
    }
    key = {"margin": "faint shade: a close call", "pinned": "at the start"}
    if all(step != "decision" for step, _, _ in slide.panels):
        key["margin"] = ""
    if problem.tau == 1 and all(each.name != "reasonable_fraction" for each in slide.controls):
        key |= {"reasonable": "", "other": ""}
    panels = [(step, method, title.format(**sizes)) for step, method, title in slide.panels]
    layout: Spec = {"panels": panels, "key": key, "words": _WORDS}
    if slide.dragged_row:  # on other data, any row
        key["pinned"] = "before the move"
        rows = Stage.SOURCE | Stage.SPLIT
        layout["drag"] = slide.dragged_row if problem.settings.key(rows) == slide.settings.key(rows) else True
    options = (_view(problem) if slide.by_class else View()).options(problem.run)
    return {"fit": fit, "options": options, "layout": layout}


ANSWERS: dict[str, Callable[[Slide, Viewed], str]] = {
    "slide": _slide,
    "why": _why,
    "rows": lambda slide, problem: scene_json(_subset(problem)),
    "path": lambda slide, problem: path_json(_subset(problem)),
}
