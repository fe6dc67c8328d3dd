"""`sllc fit`: one run, printed."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from sllc_core.reading.options import ReadOptions
from sllc_core.run.settings import flag_of
from sllc_ui.cli.flags import DataArgument, JsonFlag, TestFlag, reading_flags, setting_flags, with_flags
from sllc_ui.cli.outputs import Outputs

if TYPE_CHECKING:
    from sllc_core.reading.table import Table
    from sllc_core.run.fit import Run

_AUTO_PROTOTYPES = "Or auto, which implies --tune and takes the fewest that do as well as the best."


@with_flags(outputs=Outputs, reading=reading_flags, fields=setting_flags(n_prototypes=_AUTO_PROTOTYPES))
def fit(
    data: DataArgument,
    outputs: Outputs,
    reading: ReadOptions,
    fields: dict[str, Any],
    test: TestFlag = None,
    tune: Annotated[
        bool, typer.Option("--tune", help="Tune the settings first, on training rows only.")
    ] = False,
    as_json: JsonFlag = False,
) -> None:
    """Fit SLLC and its baselines, and print their test accuracy and a verdict."""
    from sllc_core.run.baselines import fit_baselines
    from sllc_core.run.fit import check_settings, fit_sllc
    from sllc_ui.cli.inputs import load, progress_bar

    outputs.check(inputs=[Path(data), test])
    if fewest := fields.get("n_prototypes") == "auto":
        tune, fields = True, fields | {"n_prototypes": None}
    loaded = load(data, test, reading, fields)
    settings = loaded.settings
    with progress_bar() as progress:
        if tune:
            from sllc_core.studies import tuning

            check_settings(loaded.dataset, settings)  # before the search, which may be long
            settings = tuning.tune(loaded.dataset, settings, progress, fewest_prototypes=fewest).settings
        run = fit_sllc(loaded.dataset, settings, progress=progress)
        outputs.save_model(run)  # first, since the baselines may be slow enough to interrupt
        run.fit_cosine(progress)
        fit_baselines(run, progress)
    outputs.write_the_rest(run, data, reading, test, loaded)
    summary = _summary(run, loaded.table)
    print(json.dumps(summary, indent=2) if as_json else "\n".join(_lines(run, summary, tuned=tune)))


def _summary(run: "Run", table: "Table | None") -> dict[str, Any]:
    from sllc_core.evaluation.scores import accuracy
    from sllc_core.run.baselines import fit_baselines
    from sllc_core.run.chosen import chosen_values
    from sllc_core.run.explanation import kept_features, run_notices

    def each(figure: Any) -> dict[str, Any]:
        return {outcome.name.lower(): figure(outcome) for outcome in run.outcomes}

    summary = {
        "data": run.dataset.name,
        "rows": len(run.dataset),
        "train_rows": len(run.data.split.train),
        "test_rows": len(run.data.split.test),
        "features": len(run.dataset.feature_names),
        "label": run.dataset.label_name,
        "classes": run.dataset.class_counts(),
        "accuracy": each(lambda outcome: outcome.accuracy),
        "interval": each(lambda outcome: outcome.interval),
        "balanced_accuracy": each(lambda outcome: outcome.balanced_accuracy),
        "landmarks": each(lambda outcome: len(outcome.landmarks)),
        "majority_rate": run.data.majority_rate,
        "baselines": {
            baseline.method: accuracy(baseline.predictions, run.data.test_labels)
            for baseline in fit_baselines(run)
        },
        "settings": run.record(),
        "chosen": chosen_values(run),
        "notices": [*_fault(run), *run_notices(run)],
    }
    if table is not None:
        guesses = {name: value for name, value in asdict(table.guesses).items() if value is not None}
        types = {column.name: column.kind for column in table.columns}
        types |= {table.column(wanted).name: kind for wanted, kind in table.guesses.types}
        if not table.guesses.exact_values:
            del guesses["exact_values"]
        summary["read_as"] = guesses | {"label": run.dataset.label_name, "types": types}
    if run.settings.regularizer == "l21" and not run.data.steps.kernel_map:
        summary["features_kept"] = {
            run.dataset.classes[run.positive_class(problem)]: kept_features(run, problem)
            for problem in range(len(run.similarities))
        }
    return summary


def _lines(run: "Run", summary: dict[str, Any], *, tuned: bool) -> list[str]:
    from sllc_core.messages import counted
    from sllc_core.run.chosen import recipe_sentence
    from sllc_core.run.explanation import regime_sentence, run_notices
    from sllc_core.run.verdict import findings

    classes = ", ".join(f"{name} ({count:,})" for name, count in summary["classes"].items())
    lines = [f"Warning: {text}\n" for text in _fault(run)] + [
        f"{summary['data']}: {summary['train_rows']:,} training and {summary['test_rows']:,} test rows, "
        f"{counted(summary['features'], 'feature')}",
        f"Label “{summary['label']}”: {classes}",
    ]
    if read_as := summary.get("read_as"):
        guesses = ", ".join(
            f"{name} {value!r}" for name, value in read_as.items() if name not in ("types", "label")
        )
        categories = [name for name, kind in read_as["types"].items() if kind == "category"]
        lines.append(f"Read as {guesses}" + (f"; categories: {', '.join(categories)}" if categories else ""))
    lines += ["", *_table(run), "", findings(run)]
    if len(run.similarities) == 1:
        lines.append(regime_sentence(run))
    lines.append(recipe_sentence(run))
    if tuned and not run.settings.tuned:
        lines.append("Tuned: nothing that was tried clearly beat the automatic settings.")
    elif tuned:
        basis = "n_prototypes" if run.settings.n_prototypes else "max_basis"
        names = ("recipe", "beta", "gamma", "scaling", "sigma", "n_components", "normalization", basis)
        chosen = ((name, getattr(run.settings, name)) for name in names)
        lines.append("Tuned: " + " ".join(f"{flag_of(name)} {value}" for name, value in chosen if value))
    lines += [
        f"Features kept for “{name}”: {', '.join(kept)}"
        for name, kept in summary.get("features_kept", {}).items()
    ]
    return lines + [f"Note: {notice}" for notice in run_notices(run)]


def _fault(run: "Run") -> list[str]:
    """Give the run's fault, if it has one, with the flags of its remedy."""
    from sllc_core.run.faults import fault_of

    if not (fault := fault_of(run)):
        return []
    if not fault.remedy:
        return [fault.text]
    changes = fault.remedy.changes
    flags = " and ".join(map(flag_of, changes))
    if "balanced" in changes:
        return [f"{fault.finding} Balance the classes with {flags}."]
    return [f"{fault.text} Run it without {'--tune' if changes.keys() & run.settings.tuned else flags}."]


def _table(run: "Run") -> list[str]:
    from sllc_core.evaluation.intervals import accuracy_interval
    from sllc_core.evaluation.scores import accuracy
    from sllc_core.run.baselines import fit_baselines

    labels = run.data.test_labels
    rows = [(each.name, each.predictions, f"{len(each.landmarks):>12,}") for each in run.outcomes]
    rows += [(each.method.capitalize(), each.predictions, "") for each in fit_baselines(run)]
    lines = ["method    accuracy   95% interval   balanced   landmarks"]
    for name, answers, landmarks in rows:
        low, high = accuracy_interval(int((answers == labels).sum()), len(labels))
        interval = f"{100 * low:.1f}–{high:.1%}"
        lines.append(
            f"{name:<8}{accuracy(answers, labels):>10.1%}{interval:>15}"
            f"{accuracy(answers, labels, balanced=True):>11.1%}{landmarks}"
        )
    return [*lines, f"Majority{run.data.majority_rate:>10.1%}"]
