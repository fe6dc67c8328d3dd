import pytest
from streamlit.testing.v1 import AppTest

from sllc_core import fit_run, load_builtin
from sllc_core.run.link import from_query
from sllc_core.run.settings import SETTINGS, Settings
from sllc_ui.components.widgets import BINDINGS
from tests.run.samples import other_value
from tests.visiting import choose, click, held, link, opened, rerun, widget, widgets


def sidebar_page():
    import streamlit as st

    from sllc_ui.components import controls
    from sllc_ui.session import state

    state.read_url("sidebar", st.query_params.to_dict())
    controls.sidebar()
    state.write_url()


@pytest.mark.parametrize("name", [name for name, each in SETTINGS.items() if each.panel])
def test_every_setting_in_a_panel_has_a_widget_that_sets_it(name):
    app, value = AppTest.from_function(sidebar_page, default_timeout=120), other_value(name)
    app.query_params["kernel"] = "auto" if name == "kernel" else "polynomial"
    if name == "classes":
        app.query_params["dataset"], value = "iris", ("setosa", "virginica")
    app.session_state["more_settings"] = True
    control = widget(rerun(app).sidebar, name)
    assert (control.label.removesuffix(" (auto)"), control.disabled) == (SETTINGS[name].label, False)
    app.session_state["more_settings"] = True
    rerun(control.set_value(list(value) if name == "classes" else value))
    assert getattr(from_query(link(app)).settings, name) == value


def test_beta_shows_the_recipes_choice_until_a_slider_pins_it():
    app = AppTest.from_function(sidebar_page, default_timeout=120).run()
    chosen = fit_run(load_builtin("moons"), Settings()).resolved.beta

    def beta():
        return widget(app, "beta").label, widget(app, "beta").value

    assert beta() == ("Regularisation β (auto)", chosen)
    choose(app, "gamma", 1.0)
    assert beta() == ("Regularisation β", chosen)
    click(app, "automatic_beta")
    assert beta() == ("Regularisation β (auto)", pytest.approx(chosen / 100))


@pytest.mark.parametrize(
    ("page", "query"),
    [
        ("Explore", {"classes": '["setosa","virginica"]', "scaling": "range", "seed": "3"}),
        ("Data", {"balanced": "true"}),
        ("Data", {"dataset": "drawn"}),
        ("Predict", {"gamma": "0.2", "presenter": "1"}),
        ("Compare", {"compare": "paper", "paper_splits": "20", "paper_rivals": "itml"}),
        ("Lessons", {"lesson": "goodness", "rescale": "1", "class": "virginica"}),
        ("Lessons", {"lesson": "bound", "delta": "0.01"}),
    ],
)
def test_a_controls_default_is_the_value_in_force(page, query):
    """A browser shows the default whenever it draws a control afresh, and sends it back as a change."""
    app = opened(page, folds=["more_settings"], **{"dataset": "iris"} | query)
    controls = [each for name in held(app, BINDINGS.get) for each in widgets(app, name)]
    assert controls
    for each in controls:
        default = each.proto.default
        if each.type in ("toggle", "number_input"):
            assert default == each.value, each.key
        elif each.type == "selectbox":
            assert default == each.index, each.key
        else:
            values = each.value if isinstance(each.value, list) else [each.value] * (each.value is not None)
            assert [each.options[int(at)] for at in default] == list(map(each.format_func, values)), each.key
