"""How the two methods score: accuracy, and confusion matrices."""

import numpy as np

from sllc_core.experiments.outcome import Outcome
from sllc_core.experiments.run import Run
from sllc_core.figures import style
from sllc_core.figures.figure import Figure, Spec, literal


def accuracy_chart(run: Run) -> Figure:
    names = [outcome.name for outcome in run.outcomes]
    accuracy = 100 * np.array([outcome.accuracy for outcome in run.outcomes])
    low, high = 100 * np.array([outcome.interval for outcome in run.outcomes]).T
    majority = 100 * run.data.majority_rate
    test = {
        "type": "bar",
        "name": "test",
        "x": names,
        "y": accuracy,
        "width": 0.55,
        "marker": {"color": [style.faded(style.METHOD_COLOURS[name], 0.55) for name in names]},
        "error_y": {"array": high - accuracy, "arrayminus": accuracy - low, "color": style.INK},
        "texttemplate": "%{y:.1f}%",
        "insidetextanchor": "start",
        "insidetextfont": {"color": style.INK},
        "hovertemplate": "test: %{y:.2f}%<extra></extra>",
    }
    train = {
        "type": "scatter",
        "mode": "markers",
        "name": "training",
        "x": names,
        "y": [100 * outcome.train_accuracy for outcome in run.outcomes],
        "marker": {"symbol": "diamond-open", "size": 11, "color": style.INK},
        "hovertemplate": "training: %{y:.2f}%<extra></extra>",
    }
    dashes = {"color": style.MUTED, "dash": "dash"}
    baseline = {
        "type": "line",
        "xref": "paper",
        "x0": 0,
        "x1": 1,
        "y0": majority,
        "y1": majority,
        "line": dashes,
    }
    layout = style.layout(
        style.axis(), style.axis("accuracy (%)", range=[0, 104]), shapes=[baseline], showlegend=False
    )
    caption = "Bars: test rows, with 95% intervals. ◇: training rows. Dashes: the majority class."
    return Figure("Accuracy", [test, train], layout, caption)


def confusion_matrix(run: Run, outcome: Outcome) -> Figure:
    names = [literal(name) for name in run.dataset.classes]
    colour = style.METHOD_COLOURS[outcome.name]
    trace: Spec = {
        "type": "heatmap",
        "z": outcome.confusion,
        "x": names,
        "y": names,
        "zmin": 0,
        "colorscale": [[0, style.faded(colour, 0.04)], [1, style.faded(colour, 0.65)]],
        "showscale": False,
        "xgap": 2,
        "ygap": 2,
        "hovertemplate": "true %{y}<br>predicted %{x}<br>%{z:,} rows<extra></extra>",
    }
    if len(names) <= 12:
        trace |= {"texttemplate": "%{z:,}", "textfont": {"color": style.INK}}
    ticks = {
        "type": "category",
        "tickvals": list(range(len(names))),
        "ticktext": [literal(name, 12) for name in run.dataset.classes],
        "showgrid": False,
        "automargin": True,
    }
    layout = style.layout(style.axis("predicted", **ticks), style.axis("true", autorange="reversed", **ticks))
    caption = f"{outcome.n_errors:,} wrong of {len(outcome.predictions):,} test rows."
    return Figure(f"{outcome.name}: confusion matrix", [trace], layout, caption)
