import re

import pytest

from sllc_core import Settings, fit_run, load_builtin
from sllc_core.model.file import model_bytes
from sllc_ui.components.files import GUESS
from tests.model.samples import as_source, hostile_source, mixed_frame
from tests.run.rare_class import RARE_CSV
from tests.visiting import ask, choose, click, fit, go_to, mounted, opened, text, upload, widget


def metrics(at):
    return {metric.label: metric.value for metric in at.metric}


def explained_row(at):
    return int(re.search(r"Row (\d+) is predicted", text(at.markdown))[1])


def test_with_no_file_the_test_rows_are_explained_and_stepped_through():
    at = opened("Predict", dataset="moons", n_samples="100", noise="0.4", recipe="paper")
    assert metrics(at)["Predicted"] == "30 test rows"
    assert metrics(at)["Cost of a prediction"] == "1 landmark + 70 training rows"
    first = explained_row(at)
    second = explained_row(widget(at, "explained_row").increment().run())
    assert second > first
    assert explained_row(widget(at, "explained_row").decrement().run()) == first
    choose(at, "only_errors", True)
    predicted, label = re.search(r"predicted “(\w+)”.*label is “(\w+)”", text(at.markdown)).groups()
    assert predicted != label
    assert len(mounted(at)["files"]["files"]) == 7
    assert ask(mounted(at)["download-predictions-csv"]["files"][0]["address"]).text.count("\n") == 31


def test_a_saved_model_works_when_the_settings_cannot_be_fitted(trees):
    at = opened("Predict", dataset="upload")
    assert "Upload a saved model" in text([*at.info, *at.error])
    upload(at, "model_upload", model_bytes(trees), "trees.sllc")
    assert "Upload rows to predict" in text(at.info)
    upload(at, "rows_upload", as_source(mixed_frame(40, seed=1).assign(soil="peat")).content, "new.csv")
    assert metrics(at)["Predicted"] == "40 rows"
    assert "not seen in training" in text(at.warning)
    before = metrics(at)
    go_to(at, "Explore")
    assert metrics(go_to(at, "Predict")) == before
    assert not metrics(opened("Predict", dataset="upload"))


def test_an_uploaded_file_follows_the_current_model_and_its_reading_can_be_overruled():
    at = opened("Predict", dataset="moons")
    upload(at, "rows_upload", b"x2,x1,truth\n1,0,blue\n-0.5,1,blue\n", "new.csv")
    assert metrics(at).keys() == {"Predicted", "Cost of a prediction"}
    before = text(at.markdown)
    assert text(choose(at, "beta", 1.0).markdown) != before
    assert metrics(choose(at, "rows_label", "truth"))["Accuracy"] == "50.0%"
    choose(at, "dataset", "iris")
    assert "missing 4 columns used in training" in text(at.error)
    assert metrics(click(at, "remove_rows"))["Predicted"] == "45 test rows"


def test_an_override_of_the_rows_is_marked_and_can_be_taken_back():
    at = upload(opened("Predict", dataset="moons"), "rows_upload", b"x1;x2\n1;0\n2;1\n", "new.csv")
    assert choose(at, "rows_separator", "Comma").error
    assert "set by you" in widget(at, "rows_separator").label
    assert metrics(choose(at, "rows_separator", GUESS))["Predicted"] == "2 rows"
    assert choose(at, "rows_skip_rows", 9).error
    assert not choose(at, "rows_skip_rows", None).error


@pytest.mark.parametrize(("content", "cause"), [(b"PK\x03\x04cut", "damaged"), (b"a,b", "not an SLLC model")])
def test_a_bad_model_file_is_refused_until_it_is_removed(content, cause):
    at = upload(opened("Predict"), "model_upload", content, "m.sllc")
    assert cause in text(at.error)
    assert "Accuracy" in metrics(click(at, "remove_model"))


def test_a_saved_model_starts_from_its_own_threshold_and_leaves_the_setting_alone():
    saved = model_bytes(fit_run(load_builtin("moons"), Settings(threshold=50.0)))
    at = upload(opened("Predict", threshold="0.25"), "model_upload", saved, "m.sllc")
    upload(at, "rows_upload", b"x1,x2\n1,-0.5\n", "new.csv")
    assert metrics(at)["Threshold"] == "50"
    assert re.search("predicted “blue”.*probability of that class is", text(at.markdown))
    assert "Threshold" not in metrics(click(at, "back_to_zero"))
    assert "predicted “orange”" in text(at.markdown)
    assert metrics(click(at, "remove_model"))["Threshold"] == "0.25"


def test_more_than_two_classes_lose_the_threshold_and_are_not_refused():
    at = opened("Predict", dataset="iris", threshold="0.5")
    assert "A threshold needs two classes" in text(at.warning)
    assert metrics(at)["Predicted"] == "45 test rows"
    at = opened("Predict", dataset="iris", classes='["setosa","virginica"]', threshold="0.5")
    assert metrics(at)["Threshold"] == "0.5"
    assert metrics(widget(at, "classes").select("versicolor").run())["Predicted"] == "45 test rows"


def test_explore_fits_no_probabilities_until_a_panel_asks(monkeypatch):
    monkeypatch.setattr("sllc_core.run.fit.Run.held_out", property(lambda run: 1 / 0))
    at = opened(threshold="0.5")
    assert not at.error
    assert fit(at)


def test_a_refused_model_leaves_the_one_in_use(trees):
    at = upload(opened("Predict"), "model_upload", model_bytes(trees), "trees.sllc")
    upload(at, "model_upload", b"a,b", "m.sllc")
    assert "not an SLLC model" in text(at.warning)
    assert "Upload rows to predict" in text(at.info)


def test_refused_rows_leave_those_in_use():
    at = upload(opened("Predict", dataset="moons"), "rows_upload", b"x1,x2\n1,0\n2,1\n", "new.csv")
    upload(at, "rows_upload", b"x1\n1\n", "short.csv")
    assert "“short.csv” was not taken" in text(at.warning)
    assert metrics(at)["Predicted"] == "2 rows"


def test_names_reach_markdown_only_escaped(hostile):
    at = upload(opened("Predict"), "model_upload", model_bytes(hostile), "![m](x).sllc")
    upload(at, "rows_upload", hostile_source().content, "![r](x).csv")
    choose(at, "explained_row", 3)
    shown = [each.value for each in (*at.markdown, *at.caption, *at.warning)] + [m.delta for m in at.metric]
    assert any("img" in each for each in shown)
    assert not any("![" in each or re.search(r"(?<!\\)<img", each) for each in shown)


def test_explore_and_predict_offer_the_same_downloads():
    offered = mounted(opened())["stage"]["files"]
    assert len(offered) == 7
    assert mounted(opened("Predict"))["files"]["files"] == offered


def test_predicting_the_training_file_gets_a_warning():
    training, other = (as_source(mixed_frame(60, seed=seed)).content for seed in (0, 1))
    at = upload(opened("Predict", dataset="upload"), "upload", training, "trees.csv")
    assert "flatters" in text(upload(at, "rows_upload", training, "copy.csv").warning)
    assert "flatters" not in text(upload(at, "rows_upload", other, "new.csv").warning)


def test_the_rows_of_a_test_file_keep_their_identifiers():
    training, test = (
        as_source(mixed_frame(60, seed=seed).assign(id=[f"T{seed}x{at}" for at in range(60)])).content
        for seed in (0, 1)
    )
    at = upload(opened("Predict", dataset="upload"), "upload", training, "trees.csv")
    upload(go_to(at, "Data"), "test_upload", test, "more.csv")
    shown = str(mounted(go_to(at, "Predict")))
    assert re.findall(r"T\dx\d+", shown)[:3] == ["T1x0", "T1x1", "T1x2"]


def test_the_recipe_is_named_and_one_answer_is_warned_of():
    assert "by the paper's recipe" in text(opened("Predict", recipe="paper").caption)
    at = upload(opened("Predict", dataset="upload"), "upload", RARE_CSV.encode(), "rare.csv")
    assert "by our automatic recipe" in text(at.caption)
    assert text(at.warning).startswith("SLLC answers “stays” for every test row.")
