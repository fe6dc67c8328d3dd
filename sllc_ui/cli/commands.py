"""The list of commands, and the rule that a refusal is one line on standard error."""

import io
import sys
from collections.abc import Sequence
from typing import NoReturn

import typer

from sllc_core.errors import SLLCError
from sllc_ui.cli.compare import compare
from sllc_ui.cli.experiments import ListCommand
from sllc_ui.cli.fit import fit
from sllc_ui.cli.predict import predict
from sllc_ui.cli.reproduce import reproduce
from sllc_ui.cli.serve import serve

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
app.callback(invoke_without_command=True)(serve)
app.command()(fit)
app.command()(predict)
app.command(cls=ListCommand)(compare)
app.command(cls=ListCommand)(reproduce)


def main(arguments: Sequence[str] | None = None) -> NoReturn:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        sys.exit(app(args=arguments, prog_name="sllc", standalone_mode=False) or 0)
    except SLLCError as error:
        _refuse(str(error))
    except MemoryError:
        _refuse("This needs more memory than the machine has. Use fewer rows, features or components.")
    except (KeyboardInterrupt, typer.Abort):
        _refuse("Interrupted.", 130)
    except typer.TyperException as error:
        _refuse(f"{error.format_message().rstrip('.')}. See --help.", 2)


def _refuse(message: str, code: int = 1) -> NoReturn:
    print(f"sllc: {' '.join(message.split())}", file=sys.stderr)
    sys.exit(code)
