"""All the files of a site, made in memory."""

import json
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from importlib import resources
from pathlib import Path
from typing import Any

from sllc_core import __version__, course, site
from sllc_core.course.answers import outline
from sllc_core.course.contents import ROUTE, SLIDES
from sllc_core.course.handout import answer_sheet, handout
from sllc_core.datasets.entries import CATALOGUE
from sllc_core.errors import SLLCError
from sllc_core.export.templates import TEMPLATES
from sllc_core.figures import charts, stage
from sllc_core.figures.figure import Spec
from sllc_core.figures.stage.standalone import import_map
from sllc_core.progress import Progress, silent
from sllc_core.run.fit import set_up_front_end
from sllc_core.site.data_files import DataFile
from sllc_core.site.lessons import saved_slide
from sllc_core.site.playground import Playground
from sllc_core.studies.failures import Failure, attempt
from sllc_core.studies.workers import IN_PROCESS, Workers, run_tasks

PLAYGROUND, COURSE, HANDOUT, ANSWERS = "index.html", "course.html", "handout.html", "answers.html"
_TITLES = {PLAYGROUND: "Playground", COURSE: "Course", HANDOUT: "Handout", ANSWERS: "Answers"}


@dataclass(frozen=True)
class Contents:
    """What a site holds beside its playground."""

    has_course: bool = True
    has_answers: bool = False
    address: str = ""
    """Where it will be published. The handout's links are relative without one."""

    @property
    def pages(self) -> list[str]:
        return [PLAYGROUND, *[COURSE, HANDOUT] * self.has_course, *[ANSWERS] * self.has_answers]


@dataclass
class Site:
    files: dict[str, bytes] = field(default_factory=dict)
    left_out: dict[str, str] = field(default_factory=dict)
    """By a slide's name, why its data could not be had."""

    def add(self, *files: DataFile) -> None:
        self.files |= {file.name: file.content for file in files}


def build_site(
    playgrounds: Sequence[Playground],
    contents: Contents,
    workers: Workers = IN_PROCESS,
    progress: Progress = silent,
) -> Site:
    """Fit every step of the playgrounds and of the course, and make the pages that show them."""
    slides = list(SLIDES) if contents.has_course else []
    work: dict[Any, tuple[str, Callable[[], Any]]] = {
        (each, sigma): (each.title, partial(each.saved, sigma))
        for each in playgrounds
        for sigma in each.stops["sigma"]
    }
    work |= {name: (f"the course's “{name}”", partial(saved_slide, name)) for name in slides}
    saved = dict(zip(work, _results(list(work.values()), workers, progress), strict=True))

    built, sets = Site(), []
    for each in playgrounds:
        built.add(*(files := [saved[each, sigma] for sigma in each.stops["sigma"]]))
        sets.append(each.entry(files))
    given = {"sets": sets, "course": f"{COURSE}?lesson={ROUTE[0]}&route=1" if contents.has_course else ""}
    datasets = {each.settings.dataset for each in playgrounds}
    built.files[PLAYGROUND] = _page(PLAYGROUND, "playground", given, contents, datasets)
    if contents.has_course:
        _add_course(built, {name: saved[name] for name in slides}, contents)
    if contents.has_answers:
        built.files[ANSWERS] = answer_sheet().encode()
    return built


def _results(
    work: Sequence[tuple[str, Callable[[], Any]]], workers: Workers, progress: Progress
) -> list[Any]:
    """Do each titled piece of work, and stop at the first that fails."""
    results: dict[int, Any] = {}
    tasks = [partial(_do, piece) for _, piece in work]
    progress(0, f"Fitting {work[0][0]}")
    with closing(run_tasks(tasks, None, workers, lambda: None)) as finished:
        for position, result in finished:
            if isinstance(result, Failure):
                raise SLLCError(f"No site was written, since {work[position][0]} failed. {result.reason}")
            results[position] = result
            progress(len(results) / len(work), f"Fitting {work[min(len(results), len(work) - 1)][0]}")
    return [results[position] for position in range(len(work))]


def _do(piece: Callable[[], Any], _shared: None, _checkpoint: object) -> Any:
    set_up_front_end()
    return attempt(piece)


def _add_course(built: Site, saved: dict[str, list[DataFile] | SLLCError], contents: Contents) -> None:
    firsts = {}
    for name, files in saved.items():
        if isinstance(files, SLLCError):
            built.left_out[name] = str(files)
        else:
            built.add(*files)
            firsts[name] = files[0].name
    built.add(plotly := DataFile((resources.files("plotly") / "package_data/plotly.min.js").read_bytes()))
    given = {"outline": json.loads(outline(built.left_out)), "files": firsts, "plotly": plotly.name}
    datasets = {SLIDES[name].settings_at(each).dataset for name in firsts for each in SLIDES[name].choices}
    built.files[COURSE] = _page(COURSE, "course", given, contents, datasets, charts.SCRIPTS, course.SCRIPTS)
    folder = contents.address.removesuffix(PLAYGROUND).rstrip("/")
    built.files[HANDOUT] = handout(f"{folder}/{COURSE}" if folder else COURSE).encode()


def _page(name: str, script: str, given: Spec, contents: Contents, datasets: set[str], *more: Path) -> bytes:
    """Write a page that hands `given` to a script's `mount`. `more` are the other packages it needs."""
    sheets = [stage.SCRIPTS / "stage.css", *(next(each.glob("*.css")) for each in (*more, site.SCRIPTS))]
    template = TEMPLATES.from_string(Path(__file__).with_name("page.html").read_text(encoding="utf-8"))
    return template.render(
        name=name,
        pages={page: _TITLES[page] for page in contents.pages},
        script=script,
        given=json.dumps(given, separators=(",", ":")),
        style="".join(sheet.read_text(encoding="utf-8") for sheet in sheets),
        import_map=import_map(*more, site.SCRIPTS),
        version=__version__,
        credited=[entry for each, entry in CATALOGUE.items() if each in datasets and not entry.generated],
    ).encode(errors="replace")
