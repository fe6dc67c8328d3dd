from dataclasses import fields

import pytest

from sllc_core.errors import SettingsError
from sllc_core.estimators.classifier import SLLCClassifier
from sllc_core.estimators.embedding import KERNELS, NORMALIZATIONS
from sllc_core.estimators.scaling import SCALINGS
from sllc_core.run.data import builtin_dataset
from sllc_core.run.fit import fit_run
from sllc_core.run.link import from_query, to_query
from sllc_core.run.setting import Panel, Span, Stage
from sllc_core.run.settings import FIELDS, SETTINGS, Settings, in_panel
from sllc_core.run.stage_cache import StageCache
from sllc_core.solvers.learn_matrix import REGULARIZERS
from sllc_core.studies.comparison.protocol import Protocol
from tests.run import manual_table
from tests.run.samples import classifier_of, other_value

pytestmark = pytest.mark.filterwarnings("ignore::sllc_core.SLLCWarning")
each_setting = pytest.mark.parametrize("name", FIELDS)


@each_setting
def test_it_has_a_place_in_the_link(name):
    settings = Settings(**{name: other_value(name)})
    assert getattr(from_query(to_query(settings)).settings, name) == other_value(name)


@each_setting
def test_it_is_checked(name):
    with pytest.raises(SettingsError, match=f"{name} must be"):
        Settings(**{name: "nonsense"})


@each_setting
def test_its_stops_are_usable_and_told_apart(name):
    kind, live = SETTINGS[name].kind, SETTINGS[name].live
    if isinstance(kind, Span):
        assert all(map(kind.accepts, [*kind.stops, *(live.stops if live else ())]))
        assert len(set(map(kind.written, kind.stops))) == len(kind.stops)


@each_setting
def test_it_repeats_its_own_stage_and_what_follows_but_nothing_else(name):
    cache, stage = StageCache(), SETTINGS[name].stage
    default, changed = Settings(), Settings(**{name: other_value(name)})
    assert [each for each in Stage if default.key(each) != changed.key(each)] == list(stage)
    first, second = (fit_run(builtin_dataset(each, cache), each, cache) for each in (default, changed))
    early = Stage.SOURCE | Stage.SPLIT | Stage.EDITS | Stage.EMBEDDING
    assert (first.data is not second.data) == bool(stage & early)
    assert (first.similarities is not second.similarities) == bool(stage & (early | Stage.LEARNER))
    assert (first.cosine is not second.cosine) == bool(stage & (early | Stage.LANDMARKS))
    assert (first.sllc is not second.sllc) == (stage not in (Stage.CLASSES, Stage.NONE))


def test_the_defaults_and_choices_are_the_estimator_s():
    assert classifier_of(Settings()).get_params() == SLLCClassifier(random_state=0).get_params()
    names = ("scaling", "kernel", "normalization", "regularizer")
    choices = [tuple(SETTINGS[name].kind.titles) for name in names]
    assert choices == [SCALINGS, KERNELS, NORMALIZATIONS, REGULARIZERS]


def test_a_comparison_uses_every_setting_that_it_shows():
    assert {*in_panel(Panel.EMBEDDING), *in_panel(Panel.SPLIT)} <= {each.name for each in fields(Protocol)}


def test_the_manual_has_the_table():
    page = manual_table.PAGE.read_text(encoding="utf-8")
    assert manual_table.block() in page, "Run python -m tests.run.manual_table"
