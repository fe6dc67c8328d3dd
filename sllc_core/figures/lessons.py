"""The figures that only the lessons use."""

from collections.abc import Sequence

import numpy as np

from sllc_core.arrays import Matrix, dense
from sllc_core.evaluation.intervals import binomial
from sllc_core.evaluation.methods import SIMILARITIES, Entrant
from sllc_core.figures import style
from sllc_core.figures.comparison import SizePoint, size_chart
from sllc_core.figures.curves import GREEN, curve, log_axis, mean_curve, upright, with_legend
from sllc_core.figures.figure import Figure, Spec
from sllc_core.figures.surface import Backdrop
from sllc_core.messages import counted
from sllc_core.studies.comparison.published import paper_set, published
from sllc_core.studies.lessons import DRAWS, GAMMAS, PRODUCTS, Consulting, Draws, Entry, Growth, Spectra
from sllc_core.studies.theory.problem import Problem

_GAMMA_LOOKS = (("#2f8fd6", "square-open", 16), ("#d55e00", "circle-open", 11), (GREEN, "diamond", 6))


def similarity_fields(problem: Problem, spectra: Spectra) -> list[Figure]:
    """How similar each place is to one row, under LMNN's distance and under K_A."""
    backdrop = Backdrop.of(problem.run)
    probes, anchor = dense(backdrop.plane.probes), dense(problem.train.rows[spectra.anchor])
    fields = {
        name: backdrop.shading(similarity.similarity(probes, anchor)[:, 0], style.METHOD_COLOURS[name])
        for name, similarity in (("LMNN", spectra.lmnn), ("SLLC", problem.learner))
    }
    return [
        backdrop.figure(f"{name}: similarity to ☆", [field], "", star=spectra.anchor)
        for name, field in fields.items()
    ]


def _bars(name: str, x: object, y: object, colour: str, *, hatch: str = "") -> Spec:
    marker = {"color": colour, "pattern": {"shape": hatch}}
    return {"type": "bar", "name": name, "x": x, "y": y, "marker": marker}


def eigenvalue_bars(spectra: Spectra) -> Figure:
    order = np.arange(1, len(spectra.of_distance) + 1)
    traces = [
        _bars("LMNN's M", order, spectra.of_distance, style.METHOD_COLOURS["LMNN"], hatch="/"),
        _bars("SLLC's A", order, spectra.of_similarity, GREEN),
    ]
    layout = with_legend(
        style.axis("eigenvalue, largest first", dtick=max(len(order) // 6, 1)),
        style.axis("relative size", range=[-1.05, 1.05], zeroline=True, zerolinecolor=style.INK),
    )
    return Figure(
        "Eigenvalues", traces, layout, "For A, those of its symmetric part. M's may not go below 0."
    )


def consulted_rows(problem: Problem, models: Sequence[Consulting]) -> list[Figure]:
    """Each model's boundary, with a star on every row that its predictions consult."""
    backdrop = Backdrop.of(problem.run)
    return [
        backdrop.figure(
            f"{model.name}: {counted(len(model.rows), model.noun)} ☆",
            [backdrop.boundary("", model.scores(backdrop.plane.nodes), {"color": style.INK, "width": 2.5})],
            f"{model.accuracy:.1%} of test rows right.",
            star=model.rows,
        )
        for model in models
    ]


def cost_bars(models: Sequence[Consulting]) -> Figure:
    names = [model.name for model in models]
    traces = [
        _bars("comparing with ☆", names, [model.comparing for model in models], GREEN),
        _bars("making the coordinates", names, [model.embedding for model in models], style.MUTED),
    ]
    layout = with_legend(style.axis(), style.axis("multiplications")) | {"barmode": "stack"}
    return Figure("What one prediction costs", traces, layout)


def accuracy_by_size(problem: Problem, entries: Sequence[Entry]) -> Figure:
    """Beside the published figures, which count size only in landmarks."""
    rows, dataset, points = len(problem.few_test), paper_set(problem.settings) or "", []
    for method, entry in zip(SIMILARITIES, entries, strict=True):
        points.append(
            SizePoint(method, entry.landmarks, binomial(round(rows * entry.linear_test), rows), entry.name)
        )
        if theirs := published(dataset, Entrant(method, "linear")):
            points.append(
                SizePoint(method, theirs.landmarks or 0, theirs.accuracy, hollow=True, detail="published")
            )
    caption = f"Computed now, untuned, with 95% intervals.{' Hollow: published.' * bool(dataset)}"
    return size_chart("Accuracy against model size", points, "landmarks", caption)


def knob_curves(accuracy: Matrix, beta: float, gamma: float) -> list[Figure]:
    """The same fits against β, then against βγ²."""
    figures = []
    for name, power, caption in (
        ("β", 0, "Each marker is a fit of its own. Dots mark the sliders."),
        ("βγ²", 2, "The same fits. Where markers nest, their accuracy is the same."),
    ):
        places = [PRODUCTS * each ** (power - 2) for each in GAMMAS]
        traces = [
            curve(f"γ = {each:g}", x, 100 * y, colour, symbol=symbol)
            | {"marker": {"symbol": symbol, "size": size}}
            for each, x, y, (colour, symbol, size) in zip(GAMMAS, places, accuracy, _GAMMA_LOOKS, strict=True)
        ]
        slider = beta * gamma**power
        layout = with_legend(
            log_axis(name, np.append(places, slider)),
            style.axis("test accuracy (%)"),
            upright(slider, ""),
        )
        figures.append(Figure(f"Accuracy against {name}", traces, layout, caption))
    return figures


def reasonable_curves(draws: Draws, count: int) -> list[Figure]:
    """Accuracy is drawn from chance upwards, and the angle up to a right angle, so neither is magnified."""
    across = log_axis("reasonable points", [*draws.counts, count])
    caption = f"The mean of {DRAWS} draws; bars span the least to the greatest."
    return [
        Figure(
            title,
            [mean_curve(unit, draws.counts, values, GREEN)],
            style.layout(across, style.axis(unit, range=span), shapes=[upright(count, "")]),
            caption,
        )
        for title, unit, values, span in (
            (
                "Accuracy",
                "test accuracy (%)",
                100 * draws.accuracy,
                [min(50, 100 * draws.accuracy.min()) - 2, 102],
            ),
            ("How far μ turns", "degrees", draws.angles, [-2, max(90, draws.angles.max()) + 2]),
        )
    ]


def growth_curves(growth: Growth) -> Figure:
    traces = []
    for name, entries in growth.entries.items():
        train, test = 100 * np.array([(each.linear_train, each.linear_test) for each in entries]).T
        colour, group = style.METHOD_COLOURS[name], {"legendgroup": name}
        traces += [
            curve(name, growth.counts, train, colour, dash="dot") | group | {"showlegend": False},
            curve(name, growth.counts, test, colour, symbol=style.METHOD_SYMBOLS[name]) | group,
        ]
    layout = with_legend(log_axis(growth.unit, growth.counts), style.axis("accuracy (%)"))
    return Figure("Test accuracy (solid) and training accuracy (dotted)", traces, layout)
