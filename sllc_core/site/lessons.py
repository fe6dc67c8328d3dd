"""A slide of the course, saved: every answer that its page can ask for."""

from sllc_core.course.answers import saved_answers
from sllc_core.course.contents import SLIDES
from sllc_core.errors import DownloadError
from sllc_core.run.data import builtin_dataset
from sllc_core.run.fit import Run, fit_run
from sllc_core.run.settings import Settings
from sllc_core.run.stage_cache import StageCache
from sllc_core.site.data_files import DataFile

_LONGEST_SHARED = 60_000
"""A longer answer gets a file of its own. The rest come together, so that a slider never waits for them."""


def saved_slide(name: str) -> list[DataFile] | DownloadError:
    """Give the slide's files, first a `SavedSlide` of `types.d.ts`; or why its data could not be had."""
    cache = StageCache()

    def fit(settings: Settings) -> Run:
        return fit_run(builtin_dataset(settings, cache), settings, cache)

    places: dict[str, int | str] = {}
    shared: dict[str, int] = {}
    apart: dict[str, DataFile] = {}
    try:
        for address, text in saved_answers(SLIDES[name], fit):
            if len(text) <= _LONGEST_SHARED:
                places[address] = shared.setdefault(text, len(shared))
            else:
                apart[text] = apart.get(text) or DataFile.of(text)
                places[address] = apart[text].name
    except DownloadError as error:
        return error
    return [DataFile.of({"places": places, "texts": list(shared)}), *apart.values()]
