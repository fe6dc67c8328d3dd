"""`sllc predict`: a saved model's answers for the rows of a file, as CSV."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from sllc_core.errors import SettingsError
from sllc_core.model.atomic_write import write_atomically
from sllc_core.reading.options import ReadOptions
from sllc_ui.cli.flags import reading_flags, with_flags
from sllc_ui.cli.outputs import check_outputs


@with_flags(reading=reading_flags)
def predict(
    model: Annotated[Path, typer.Argument(metavar="MODEL", help="From sllc fit --save, or from the app.")],
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The rows, with the training file's columns.")],
    reading: ReadOptions,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="Write the CSV there instead.")
    ] = None,
    explain: Annotated[
        int | None,
        typer.Option(metavar="ROW", help="Print one row's score by landmark, then by column, instead."),
    ] = None,
    threshold: Annotated[
        float | None,
        typer.Option(metavar="T", help="Of two classes, the second wins above T. [the model's own]"),
    ] = None,
) -> None:
    """Predict a file's rows with a saved model, and print CSV."""
    from sllc_core.export import tables
    from sllc_core.export.spreadsheet import csv_file, csv_text
    from sllc_core.model.file import load_model
    from sllc_core.model.model import model_cost
    from sllc_core.model.prediction import predict_rows, read_rows
    from sllc_core.model.reasons.contributions import Background, contributions
    from sllc_core.reading.read import Source

    if reading.drop or reading.types:
        raise SettingsError("The model decides the columns and their types. Leave out --drop and --type.")
    check_outputs([output], [model, file])
    loaded = load_model(model)
    predictions = predict_rows(loaded, read_rows(loaded, Source.from_path(file), reading))
    if threshold is not None:
        predictions = predictions.at_threshold(threshold)
    notes = [*predictions.notices, *filter(None, [predictions.accuracy_sentence()])]
    if explain is None:
        shown = [tables.prediction_table(predictions)]
    else:
        position = predictions.position(explain)
        found = contributions(
            loaded, predictions.features[position : position + 1], Background.of_model(loaded)
        )
        shown = [tables.term_table(predictions, position), tables.contribution_table(loaded, found)]
        notes += [predictions.verdict(position), model_cost(loaded).sentence(), found.sentence()]
    for note in notes:
        print(f"Note: {note}", file=sys.stderr)
    if output:
        write_atomically(output, csv_file(*shown))
    else:
        sys.stdout.buffer.write(csv_text(*shown).encode())
