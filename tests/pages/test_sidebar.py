import pytest
from streamlit.testing.v1 import AppTest

from sllc_core import fit_run, load_builtin
from sllc_core.run.link import from_query
from sllc_core.run.settings import SETTINGS, Settings
from tests.run.samples import other_value


def sidebar_page():
    from sllc_ui.components import controls
    from sllc_ui.session import state

    state.read_url("sidebar")
    controls.sidebar()
    state.write_url()


@pytest.mark.parametrize("name", [name for name, each in SETTINGS.items() if each.panel])
def test_every_setting_in_a_panel_has_a_widget_that_sets_it(name):
    app, value = AppTest.from_function(sidebar_page, default_timeout=120), other_value(name)
    app.query_params["kernel"] = "auto" if name == "kernel" else "polynomial"
    if name == "classes":
        app.query_params["dataset"], value = "iris", ("setosa", "virginica")
    app.session_state["more_settings"] = True
    (widget,) = [each for each in app.run().sidebar if getattr(each, "key", None) == name]
    assert (widget.label.removesuffix(" (auto)"), widget.disabled) == (SETTINGS[name].label, False)
    widget.set_value(list(value) if name == "classes" else value)
    app.session_state["more_settings"] = True
    assert not app.run().exception
    link = {key: text if isinstance(text, str) else text[-1] for key, text in app.query_params.items()}
    assert getattr(from_query(link).settings, name) == value


def test_beta_shows_the_recipes_choice_until_a_slider_pins_it():
    app = AppTest.from_function(sidebar_page, default_timeout=120).run()
    chosen = fit_run(load_builtin("moons"), Settings()).resolved.beta

    def beta():
        return app.select_slider(key="beta").label, app.select_slider(key="beta").value

    assert beta() == ("Regularisation β (auto)", chosen)
    app.select_slider(key="gamma").set_value(1.0).run()
    assert beta() == ("Regularisation β", chosen)
    app.button(key="automatic_beta").click().run()
    assert beta() == ("Regularisation β (auto)", pytest.approx(chosen / 100))
