"""The data that some settings name: a built-in set, or the visitor's upload or drawing."""

from sllc_core.run.settings import DRAWN, UPLOAD, Settings
from sllc_ui.session.data_source import BUILT_IN, DataSource, of_own
from sllc_ui.session.own_data import drawing, training_file


def source(settings: Settings) -> DataSource:
    if settings.dataset == UPLOAD:
        return of_own(training_file.dataset())
    return of_own(drawing.dataset()) if settings.dataset == DRAWN else BUILT_IN
