"""The figures that only the lessons use."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from sllc_core.arrays import Matrix, dense
from sllc_core.evaluation.intervals import binomial
from sllc_core.evaluation.methods import SIMILARITIES, Entrant
from sllc_core.figures import style
from sllc_core.figures.comparison import SizePoint, size_chart
from sllc_core.figures.curves import GREEN, curve, log_axis, mean_curve, upright, with_legend
from sllc_core.figures.figure import Figure, Spec
from sllc_core.figures.stage.pictures import Picture, boundary, marked_rows, plane_picture
from sllc_core.figures.stage.scene import plane_of
from sllc_core.figures.stage.subset import is_plane
from sllc_core.messages import counted
from sllc_core.run.fit import Outcome
from sllc_core.studies.comparison.published import paper_set, published
from sllc_core.studies.lessons import (
    DRAWS,
    GAMMAS,
    PRODUCTS,
    WIDTHS,
    Draws,
    Growth,
    Result,
    RowModel,
    Spectra,
)
from sllc_core.studies.theory.problem import Problem

_GAMMA_LOOKS = (("#2f8fd6", "square-open", 16), ("#d55e00", "circle-open", 11), (GREEN, "diamond", 6))


def decision_pictures(problem: Problem, outcome: Outcome, *others: Spec) -> list[Picture]:
    """Draw a method's boundary over the training rows, and `others` under it. Only planar data has one."""
    run = problem.run
    if not is_plane(run):
        return []
    classifier = outcome.classifiers[problem.index]
    scores = classifier.decision_function(plane_of(run).probes) - outcome.threshold
    sides = {"sides": scores} if len(outcome.classifiers) == 1 else {}
    rows = marked_rows(run.data, classifier.landmark_indices_)
    title = f"{outcome.name}'s boundary, over the training rows"
    return [plane_picture(title, run, rows, "", boundaries=[*others, boundary(scores)], **sides)]


def width_curves(accuracy: Matrix, sigma: float | None) -> Figure:
    traces = [
        curve("training rows", WIDTHS, 100 * accuracy[:, 0], style.MUTED, dash="dot"),
        curve("test rows", WIDTHS, 100 * accuracy[:, 1], GREEN, symbol="circle"),
    ]
    marks = [sigma] if sigma else []
    axes = log_axis("width σ", [*WIDTHS, *marks]), style.axis("accuracy (%)")
    return Figure("Accuracy at every σ", traces, with_legend(*axes, *(upright(each, "") for each in marks)))


def similarity_fields(problem: Problem, spectra: Spectra) -> list[Picture]:
    """How similar each place is to one row, under LMNN's distance and under K_A."""
    plane, marked, pictures = plane_of(problem.run), marked_rows(problem.run.data, spectra.anchor), []
    probes, anchor = dense(plane.probes), dense(problem.train.rows[spectra.anchor])
    for name, similarity in (("LMNN", spectra.lmnn), ("SLLC", problem.learner)):
        values = similarity.similarity(probes, anchor)[:, 0]
        field = {
            "heights": (values - values.min()) / (np.ptp(values) or 1.0),
            "colour": style.METHOD_COLOURS[name],
        }
        pictures.append(plane_picture(f"{name}: similarity to ★", problem.run, marked, field=field))
    return pictures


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


def consulted_rows(problem: Problem, models: Sequence[RowModel]) -> list[Picture]:
    """Each model's boundary, with a star on every row that its predictions consult."""
    plane = plane_of(problem.run)
    return [
        plane_picture(
            f"{model.name}: {counted(len(model.rows), model.noun)} ★",
            problem.run,
            marked_rows(problem.run.data, model.rows),
            f"{model.accuracy:.1%} of test rows right.",
            boundaries=[boundary(model.scores(plane.nodes))],
        )
        for model in models
    ]


def cost_bars(models: Sequence[RowModel]) -> Figure:
    names = [model.name for model in models]
    traces = [
        _bars("comparing with ★", names, [model.comparing for model in models], GREEN),
        _bars("making the coordinates", names, [model.embedding for model in models], style.MUTED),
    ]
    layout = with_legend(style.axis(), style.axis("multiplications")) | {"barmode": "stack"}
    return Figure("What one prediction costs", traces, layout)


def accuracy_by_size(problem: Problem, entries: Sequence[Result]) -> Figure:
    """Accuracy against the number of landmarks, beside the published figures."""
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
    chart = size_chart("Accuracy against model size", points, "landmarks", caption)
    return replace(chart, data=[trace | {"textposition": "top center"} for trace in chart.data])


def knob_curves(accuracy: Matrix, beta: float, gamma: float) -> list[Figure]:
    """The same fits against β, then against βγ²."""
    figures = []
    for name, power, caption in (
        ("β", 0, "Each marker is a fit of its own. The dotted line is at the sliders."),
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
    """Accuracy and μ's angle against the number of reasonable points, on scales that magnify neither."""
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
