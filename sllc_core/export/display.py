"""The live stage in a notebook's cell."""

import html
from collections.abc import Mapping
from functools import cached_property
from os import PathLike
from typing import Any, Self

from sllc_core.errors import SettingsError
from sllc_core.estimators.checks import check_choice
from sllc_core.export.display_figures import FIGURES
from sllc_core.export.display_rows import run_from_estimator
from sllc_core.export.templates import TEMPLATES
from sllc_core.figures.stage.standalone import stage_html
from sllc_core.figures.stage.subset import subset_of
from sllc_core.figures.stage.view import DEFAULT_VIEW
from sllc_core.messages import counted, named, quoted
from sllc_core.model.atomic_write import write_atomically
from sllc_core.run.fit import Run
from sllc_core.run.slider_path import has_path

_FIXED_SLIDERS = (
    "The sliders are fixed: they move only under the Frobenius penalty, with equal or balanced class "
    "weights, on data of moderate size."
)


class SLLCDisplay:
    """A fitted model on the live stage, beside cosine. It needs no server and no network.

    Make one with `from_estimator` or `from_run`, and leave it as the last line of a notebook's cell.

    Examples
    --------
    >>> from sklearn.datasets import make_moons
    >>> from sllc_core import SLLCClassifier, SLLCDisplay
    >>> X, y = make_moons(200, noise=0.1, random_state=0)
    >>> model = SLLCClassifier().fit(X[:150], y[:150])
    >>> SLLCDisplay.from_estimator(model, X[:150], y[:150], X_test=X[150:], y_test=y[150:])
    <SLLCDisplay: ...% of 50 test rows right, 1 landmark>
    """

    def __init__(self, run: Run) -> None:
        if not isinstance(run, Run):
            raise SettingsError(
                f"This {type(run).__name__} is not a run. Give the result of fit_run, or use "
                "SLLCDisplay.from_estimator(model, X, y)."
            )
        self._run = run

    @classmethod
    def from_run(cls, run: Run) -> Self:
        """Show the result of `fit_run`."""
        return cls(run)

    @classmethod
    def from_estimator(cls, model: Any, X: Any, y: Any, *, X_test: Any = None, y_test: Any = None) -> Self:
        """Show the model as it was fitted. The sliders show what other values would give, and leave it alone.

        Parameters
        ----------
        model : a fitted SLLCClassifier or SLLCClassifierCV
            Alone, at the end of a `Pipeline`, or as the best estimator of a search.
        X, y
            The rows that it was fitted on, in the same order. It does not keep them, and the sliders and the
            cosine baseline learn from them. Other rows are refused.
        X_test, y_test
            Held-out rows. Without them every figure is of the training rows, and says so.
        """
        return cls(run_from_estimator(model, X, y, X_test, y_test))

    def save(self, path: str | PathLike[str]) -> None:
        """Write one HTML file that loads nothing. It holds the rows that it draws."""
        write_atomically(path, self._page.encode())

    def figure(self, name: str, *, label: Any = None) -> Any:
        """SLLC's "matrix", "similarity", "map" or "decision", as a `plotly.graph_objects.Figure`.

        More than two classes have an A each. `label` is the class whose A is drawn; by default, the first.
        """
        check_choice("name", name, FIGURES)
        classes = self._run.dataset.classes
        if label is not None and str(label) not in classes:
            raise SettingsError(f"There is no class {quoted(label)}. Choose from {named(classes)}.")
        problem = 0 if label is None or len(classes) == 2 else classes.index(str(label))
        return FIGURES[name](self._run, problem).to_plotly()

    def __repr__(self) -> str:
        outcome = self._run.sllc
        rows = counted(len(outcome.labels), f"{self._run.data.scored_rows} row")
        landmarks = counted(len(outcome.landmarks), "landmark")
        return f"<SLLCDisplay: {outcome.accuracy:.1%} of {rows} right, {landmarks}>"

    def _repr_html_(self) -> str:
        """Wrap the page in a frame, which has its own import map and keeps the notebook's styles out."""
        style = "display: block; width: 100%; height: 900px; border: 0"
        return f'<iframe title="SLLC" style="{style}" srcdoc="{html.escape(self._page)}"></iframe>'

    @cached_property
    def _page(self) -> str:
        run = self._run
        run.fit_cosine()
        is_live = has_path(run) and not isinstance(run.settings.class_weight, Mapping)
        return TEMPLATES.get_template("display.html").render(
            held_out=run.data.is_held_out,
            notes=run.data.notices if is_live else (*run.data.notices, _FIXED_SLIDERS),
            stage=stage_html(subset_of(run, DEFAULT_VIEW), DEFAULT_VIEW, live=is_live),
        )
