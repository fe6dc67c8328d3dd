"""The figures that only the lessons use."""

import numpy as np

from sllc_core.arrays import Matrix, dense
from sllc_core.figures import style
from sllc_core.figures.curves import GREEN, curve, log_axis, mean_curve, upright, with_legend
from sllc_core.figures.figure import Figure
from sllc_core.figures.points import marks
from sllc_core.figures.surface import Backdrop
from sllc_core.studies.lessons import DRAWS, GAMMAS, PRODUCTS, Draws, Growth, Spectra
from sllc_core.studies.theory.problem import Problem

_GAMMA_LOOKS = (("#2f8fd6", "square-open", 16), ("#d55e00", "circle-open", 11), (GREEN, "diamond", 6))


def similarity_fields(problem: Problem, spectra: Spectra) -> list[Figure]:
    """How similar each place is to one row, under LMNN's distance and under K_A."""
    backdrop = Backdrop.of(problem.run)
    probes, star = dense(backdrop.plane.probes), np.array([spectra.anchor_position])
    return [
        backdrop.figure(
            f"{name}: similarity to ☆",
            [
                backdrop.shading(
                    similarity.similarity(probes, spectra.anchor.rows)[:, 0], style.METHOD_COLOURS[name]
                )
            ],
            caption,
            star=star,
        )
        for name, similarity, caption in (
            ("LMNN", spectra.lmnn, "More shade is more similar. A distance peaks at ☆ itself."),
            ("SLLC", problem.learner, "A bilinear similarity need not peak there."),
        )
    ]


def eigenvalue_bars(spectra: Spectra) -> Figure:
    order = np.arange(1, len(spectra.of_distance) + 1)
    traces = [
        {
            "type": "bar",
            "name": label,
            "x": order,
            "y": values,
            "marker": {"color": colour, "pattern": {"shape": fill}},
        }
        for label, values, colour, fill in (
            ("LMNN's M", spectra.of_distance, style.METHOD_COLOURS["LMNN"], "/"),
            ("SLLC's A", spectra.of_similarity, GREEN, ""),
        )
    ]
    layout = with_legend(
        style.axis("eigenvalue, largest first", dtick=max(len(order) // 6, 1)),
        style.axis("relative size", range=[-1.05, 1.05], zeroline=True, zerolinecolor=style.INK),
    )
    return Figure(
        "Eigenvalues", traces, layout, "For A, those of its symmetric part. M's may not go below 0."
    )


def class_coordinates(problem: Problem) -> Figure:
    """The embedded rows, on the two coordinates where μ is largest."""
    run, mean = problem.run, problem.learner.mean_
    data = run.data
    columns = np.sort(np.resize(np.argsort(-np.abs(mean), kind="stable"), 2))
    shown = marks(data, run.sllc, problem.learner.reasonable_indices_)
    rows = (data.train[shown.drawn], data.train[shown.landmarks], data.test[shown.errors])
    traces = shown.traces(*(dense(each[:, columns]) for each in rows))
    layout = style.layout(*(style.axis(data.coordinate_names[column]) for column in columns))
    caption = "The two coordinates of the embedding in which the classes' means differ most."
    return Figure("What SLLC is given", traces, layout, caption, shown.key())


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


def growth_curves(growth: Growth) -> list[Figure]:
    """One figure a method, all on one scale, for the linear classifier."""
    lowest = min(min(each.linear_test, each.linear_train) for row in growth.entries.values() for each in row)
    figures = []
    for name, entries in growth.entries.items():
        train, test = 100 * np.array([(each.linear_train, each.linear_test) for each in entries]).T
        traces = [
            curve("training", growth.counts, train, style.MUTED, dash="dash", symbol="diamond-open"),
            curve("test", growth.counts, test, style.METHOD_COLOURS[name], symbol="circle"),
        ]
        layout = with_legend(
            log_axis(growth.unit, growth.counts), style.axis("accuracy (%)", range=[100 * lowest - 3, 101.5])
        )
        figures.append(Figure(name, traces, layout))
    return figures
