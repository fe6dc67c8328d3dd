from urllib.parse import parse_qsl

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sllc_core.datasets.catalogue import load_builtin
from sllc_core.run.fit import fit_run
from sllc_core.run.link import from_query, to_query
from sllc_core.run.settings import FIELDS, Settings

VERSION_1 = (
    "v=1&dataset=moons&n_samples=500&noise=0.3&classes=all&test_share=0.3&seed=7&beta=0.02&gamma=0.1"
    "&reasonable_fraction=0.5&regularizer=frobenius&l1_penalty=0.1&balanced=false&scaling=standard&kernel=auto"
    "&sigma=auto&degree=3&n_components=auto&normalization=unit&intercept=true&max_basis=1000"
)


@given(
    st.builds(
        Settings,
        dataset=st.sampled_from(["rings", "iris", "upload"]),
        beta=st.floats(1e-12, 1e3),
        sigma=st.none() | st.floats(0.01, 100),
        classes=st.lists(st.text(), max_size=3).map(tuple),
        intercept=st.booleans(),
        seed=st.integers(0, 2**32 - 1),
    )
)
def test_a_link_carries_every_setting_exactly(settings):
    query = to_query(settings)
    opened = from_query(query)
    assert set(query) == {"v", *FIELDS} - {"edits"}
    assert (opened.settings, opened.notices) == (settings.explicit(), ())


def test_a_version_1_link_keeps_its_numbers():
    opened = from_query(dict(parse_qsl(VERSION_1)))
    settings = opened.settings
    run = fit_run(
        load_builtin("moons", n_samples=settings.n_samples, noise=settings.noise, seed=settings.seed),
        settings,
    )
    assert (opened.notices, settings.recipe) == ((), "paper")
    assert (run.sllc.n_errors, run.cosine.n_errors, run.sllc.landmarks.tolist()) == (9, 5, [300])


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("beta", "-1"),
        ("beta", "nan"),
        ("gamma", "auto"),
        ("gamma", ""),
        ("seed", "1.5"),
        ("seed", "9" * 500),
        ("dataset", "mnist"),
        ("intercept", "maybe"),
        ("classes", "[1]"),
    ],
)
def test_an_unusable_value_gets_a_notice_and_the_rest_is_kept(name, text):
    opened = from_query({name: text, "kernel": "none"})
    assert opened.settings == Settings(kernel="none")
    assert len(opened.notices) == 1
    assert name in opened.notices[0]


def test_a_link_from_another_version_says_so():
    assert "another version" in from_query({"v": "3"}).notices[0]


def test_a_version_1_link_takes_nothing_newer_from_the_settings_in_force():
    in_force = Settings(threshold=0.5, tuned=("sigma",))
    assert from_query(dict(parse_qsl(VERSION_1)), in_force) == from_query(dict(parse_qsl(VERSION_1)))


def test_leaving_the_papers_recipe_frees_what_it_had_filled():
    opened = from_query(dict(parse_qsl(VERSION_1)) | {"beta": "0.001", "sigma": "2"}).settings
    ours = opened.changed(recipe="auto")
    assert (ours.beta, ours.scaling, ours.sigma) == (None, "auto", 2)
