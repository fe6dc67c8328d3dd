from sllc_core import SLLCClassifier
from sllc_core.estimators.parameters import from_attributes
from sllc_core.run.setting import Choice, Edits, Names, Span
from sllc_core.run.settings import SETTINGS, Settings


def other_value(name):
    """A usable value that is not the default, for any setting that the table may come to hold."""
    default = getattr(Settings().explicit(), name)
    match SETTINGS[name].kind:
        case Span(stops=stops, low=low):
            middle = len(stops) // 2
            return next(stop for stop in (*stops[middle:], low + 50) if stop != default)
        case Choice(titles=titles):
            return next(choice for choice in titles if choice != default)
        case Names():
            return ("blue", "orange")
        case Edits():
            return "501_0_0_1"
    return not default


def classifier_of(settings):
    """The estimator that must give a run's SLLC numbers on the prepared training rows."""
    return from_attributes(SLLCClassifier, settings, random_state=settings.seed)
