"""The live stage in a notebook's cell."""

import html
import re
from collections.abc import Mapping
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any, Self

import jinja2

from sllc_core.errors import SettingsError
from sllc_core.estimators.checks import check_choice
from sllc_core.export.display_rows import run_from_estimator
from sllc_core.figures.figure import literal
from sllc_core.figures.stage.cast import cast_of
from sllc_core.figures.stage.standalone import stage_html
from sllc_core.figures.stage.view import DEFAULT_VIEW
from sllc_core.figures.stills import STILLS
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
        self._held_out = run.data.test is not run.data.train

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
        check_choice("name", name, STILLS)
        classes = self._run.dataset.classes
        if label is not None and str(label) not in classes:
            raise SettingsError(f"There is no class {quoted(label)}. Choose from {named(classes)}.")
        still = STILLS[name](
            self._run, 0 if label is None or len(classes) == 2 else classes.index(str(label))
        )
        figure = still.to_plotly().update_layout(title_subtitle_text=literal(still.caption), margin_t=110)
        figure.update_traces(name=self._worded("test error"), selector={"name": "test error"})
        return figure.update_yaxes(title_text=self._worded("test rows"), selector={"title_text": "test rows"})

    def __repr__(self) -> str:
        outcome = self._run.sllc
        rows = counted(len(outcome.labels), self._worded("test row"))
        landmarks = counted(len(outcome.landmarks), "landmark")
        return f"<SLLCDisplay: {outcome.accuracy:.1%} of {rows} right, {landmarks}>"

    def _repr_html_(self) -> str:
        """A frame gives each stage its own import map, and keeps the notebook's styles and keys out."""
        style = "display: block; width: 100%; height: 900px; border: 0"
        return f'<iframe title="SLLC" style="{style}" srcdoc="{html.escape(self._page)}"></iframe>'

    @cached_property
    def _page(self) -> str:
        run = self._run
        run.fit_cosine()
        cast = cast_of(run, DEFAULT_VIEW)
        environment = jinja2.Environment(
            loader=jinja2.FileSystemLoader(Path(__file__).parent / "display_page"),
            autoescape=True,
            undefined=jinja2.StrictUndefined,
        )
        return environment.get_template("display.html").render(
            held_out=self._held_out,
            notes=run.data.notices if self._is_live else (*run.data.notices, _FIXED_SLIDERS),
            stage=stage_html(cast, DEFAULT_VIEW, live=self._is_live, reword=self._worded),
        )

    @property
    def _is_live(self) -> bool:
        return has_path(self._run) and not isinstance(self._run.settings.class_weight, Mapping)

    def _worded(self, text: str) -> str:
        """With nothing held out, the rows that are scored are the training rows."""
        return text if self._held_out else re.sub(r"\btest (?=row|error)", "training ", text)
