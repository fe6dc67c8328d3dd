import re
from pathlib import Path

import pytest
from streamlit.testing.v1 import AppTest

from sllc_core import Settings, fit_run, load_builtin
from sllc_core.model.file import model_bytes
from sllc_ui.components.files import GUESS
from tests.model.samples import as_source, hostile_source, mixed_frame
from tests.run.rare_class import RARE_CSV

APP = str(Path(__file__).parents[2] / "app.py")


def predict_page(**query):
    at = AppTest.from_file(APP, default_timeout=60)
    at.query_params.update(query)
    return checked(at.switch_page("pages/Predict.py").run())


def checked(at):
    assert not at.exception
    return at


def upload(at, key, name, content):
    uploader = next(each for each in at.file_uploader if each.key.startswith(key))
    return checked(uploader.set_value((name, content, "application/octet-stream")).run())


def metrics(at):
    return {metric.label: metric.value for metric in at.metric}


def text(elements):
    return " ".join(each.value for each in elements).replace("\\", "").replace("\u2060", "")


def explained_row(at):
    return int(re.search(r"Row (\d+) is predicted", text(at.markdown))[1])


def test_with_no_file_the_test_rows_are_explained_and_stepped_through():
    at = predict_page(dataset="moons", n_samples="100", noise="0.4", recipe="paper")
    assert metrics(at)["Predicted"] == "30 test rows"
    assert metrics(at)["Cost of a prediction"] == "1 landmark + 70 training rows"
    first = explained_row(at)
    second = explained_row(at.number_input("explained_row").increment().run())
    assert second > first
    assert explained_row(at.number_input("explained_row").decrement().run()) == first
    at.toggle("only_errors").set_value(True).run()
    predicted, label = re.search(r"predicted “(\w+)”.*label is “(\w+)”", text(at.markdown)).groups()
    assert predicted != label
    assert len(at.get("download_button")) == 8


def test_a_saved_model_works_when_the_settings_cannot_be_fitted(trees):
    at = predict_page(dataset="upload")
    assert "Upload a saved model" in text([*at.info, *at.error])
    upload(at, "model_upload", "trees.sllc", model_bytes(trees))
    assert "Upload rows to predict" in text(at.info)
    upload(at, "rows_upload", "new.csv", as_source(mixed_frame(40, seed=1).assign(soil="peat")).content)
    assert metrics(at)["Predicted"] == "40 rows"
    assert "not seen in training" in text(at.warning)
    before = metrics(at)
    at.switch_page("app.py").run()
    assert metrics(at.switch_page("pages/Predict.py").run()) == before
    assert not metrics(predict_page(dataset="upload"))


def test_an_uploaded_file_follows_the_current_model_and_its_reading_can_be_overruled():
    at = predict_page(dataset="moons")
    upload(at, "rows_upload", "new.csv", b"x2,x1,truth\n1,0,blue\n-0.5,1,blue\n")
    assert metrics(at).keys() == {"Predicted", "Cost of a prediction"}
    before = text(at.markdown)
    assert text(at.select_slider("beta").set_value(1.0).run().markdown) != before
    assert metrics(at.text_input("rows_label").set_value("truth").run())["Accuracy"] == "50.0%"
    at.selectbox("dataset").set_value("iris").run()
    assert "missing 4 columns used in training" in text(at.error)
    assert metrics(at.button("remove_rows").click().run())["Predicted"] == "45 test rows"


def test_an_override_of_the_rows_is_marked_and_can_be_taken_back():
    at = upload(predict_page(dataset="moons"), "rows_upload", "new.csv", b"x1;x2\n1;0\n2;1\n")
    assert at.selectbox("rows_separator").select("Comma").run().error
    assert "set by you" in at.selectbox("rows_separator").label
    assert metrics(at.selectbox("rows_separator").select(GUESS).run())["Predicted"] == "2 rows"
    assert at.number_input("rows_skip_rows").set_value(9).run().error
    assert not at.number_input("rows_skip_rows").set_value(None).run().error


@pytest.mark.parametrize(("content", "cause"), [(b"PK\x03\x04cut", "damaged"), (b"a,b", "not an SLLC model")])
def test_a_bad_model_file_is_refused_until_it_is_removed(content, cause):
    at = upload(predict_page(), "model_upload", "m.sllc", content)
    assert cause in text(at.error)
    assert "Accuracy" in metrics(at.button("remove_model").click().run())


def test_a_saved_model_starts_from_its_own_threshold_and_leaves_the_setting_alone():
    saved = model_bytes(fit_run(load_builtin("moons"), Settings(threshold=50.0)))
    at = upload(predict_page(threshold="0.25"), "model_upload", "m.sllc", saved)
    upload(at, "rows_upload", "new.csv", b"x1,x2\n1,-0.5\n")
    assert metrics(at)["Threshold"] == "50"
    assert re.search("predicted “blue”.*probability of that class is", text(at.markdown))
    assert "Threshold" not in metrics(checked(at.button("back_to_zero").click().run()))
    assert "predicted “orange”" in text(at.markdown)
    assert metrics(at.button("remove_model").click().run())["Threshold"] == "0.25"


def test_more_than_two_classes_lose_the_threshold_and_are_not_refused():
    at = predict_page(dataset="iris", threshold="0.5")
    assert "A threshold needs two classes" in text(at.warning)
    assert metrics(at)["Predicted"] == "45 test rows"
    at = predict_page(dataset="iris", classes='["setosa","virginica"]', threshold="0.5")
    assert metrics(at)["Threshold"] == "0.5"
    assert metrics(at.multiselect("classes").select("versicolor").run())["Predicted"] == "45 test rows"


def test_explore_fits_no_probabilities_until_a_panel_asks(monkeypatch):
    monkeypatch.setattr("sllc_core.run.fit.Run.held_out", property(lambda run: 1 / 0))
    at = AppTest.from_file(APP, default_timeout=60)
    at.query_params.update(threshold="0.5")
    assert not checked(at.run()).error


def test_a_refused_model_leaves_the_one_in_use(trees):
    at = upload(predict_page(), "model_upload", "trees.sllc", model_bytes(trees))
    upload(at, "model_upload", "m.sllc", b"a,b")
    assert "not an SLLC model" in text(at.warning)
    assert "Upload rows to predict" in text(at.info)


def test_refused_rows_leave_those_in_use():
    at = upload(predict_page(dataset="moons"), "rows_upload", "new.csv", b"x1,x2\n1,0\n2,1\n")
    upload(at, "rows_upload", "short.csv", b"x1\n1\n")
    assert "“short.csv” was not taken" in text(at.warning)
    assert metrics(at)["Predicted"] == "2 rows"


def test_names_reach_markdown_only_escaped(hostile):
    at = upload(predict_page(), "model_upload", "![m](x).sllc", model_bytes(hostile))
    upload(at, "rows_upload", "![r](x).csv", hostile_source().content)
    at.number_input("explained_row").set_value(3).run()
    shown = [each.value for each in (*at.markdown, *at.caption, *at.warning)] + [m.delta for m in at.metric]
    assert any("img" in each for each in shown)
    assert not any("![" in each or re.search(r"(?<!\\)<img", each) for each in shown)


def test_the_folded_downloads_make_nothing():
    def page():
        from sllc_core import Settings
        from sllc_ui.components import downloads, loading

        downloads.panel(loading.run(Settings()))

    at = checked(AppTest.from_function(page, default_timeout=60).run())
    assert not at.get("download_button")
    at.session_state["downloads"] = True
    assert len(checked(at.run()).get("download_button")) == 7


def test_predicting_the_training_file_gets_a_warning():
    training, other = (as_source(mixed_frame(60, seed=seed)).content for seed in (0, 1))
    at = upload(predict_page(dataset="upload"), "upload", "trees.csv", training)
    assert "flatters" in text(upload(at, "rows_upload", "copy.csv", training).warning)
    assert "flatters" not in text(upload(at, "rows_upload", "new.csv", other).warning)


def test_the_rows_of_a_test_file_keep_their_identifiers():
    training, test = (
        as_source(mixed_frame(60, seed=seed).assign(id=[f"T{seed}x{at}" for at in range(60)])).content
        for seed in (0, 1)
    )
    at = upload(predict_page(dataset="upload"), "upload", "trees.csv", training)
    upload(at.switch_page("pages/Data.py").run(), "test_upload", "more.csv", test)
    checked(at.switch_page("pages/Predict.py").run())
    shown = " ".join(str(each.proto) for each in at.get("bidi_component"))
    assert re.findall(r"T\dx\d+", shown)[:3] == ["T1x0", "T1x1", "T1x2"]


def test_the_recipe_is_named_and_one_answer_is_warned_of():
    assert "by the paper's recipe" in text(predict_page(recipe="paper").caption)
    at = upload(predict_page(dataset="upload"), "upload", "rare.csv", RARE_CSV.encode())
    assert "by our automatic recipe" in text(at.caption)
    assert text(at.warning).startswith("SLLC answers “stays” for every test row.")
