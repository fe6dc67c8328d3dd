"""The `sllc` command: its subcommands, and the rule that a refusal is one line on standard error."""

import errno
import io
import os
import sys
from collections.abc import Sequence
from typing import NoReturn

import typer

from sllc_core.errors import OUT_OF_MEMORY, SLLCError
from sllc_ui.cli import experiments, fit, predict, serve, site

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
app.callback(invoke_without_command=True)(serve.serve)
app.command()(fit.fit)
app.command()(predict.predict)
app.command(cls=experiments.ListCommand)(experiments.compare)
app.command(cls=experiments.ListCommand)(experiments.reproduce)
app.command(cls=experiments.ListCommand)(site.site)


def main(arguments: Sequence[str] | None = None) -> NoReturn:
    if sys.stdout is None:
        _refuse(f"Standard output is closed. To discard it, send it to {os.devnull}.")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        code = app(args=arguments, prog_name="sllc", standalone_mode=False) or 0
        sys.stdout.flush()
        sys.exit(code)
    except OSError as error:
        if not _is_closed_pipe(error) and error.errno not in (errno.ENOSPC, errno.EDQUOT):
            raise
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python flushes again at exit
        if _is_closed_pipe(error):  # a reader such as `head` simply has all it wants
            sys.exit(0)
        _refuse(f"Cannot write the output: {error.strerror}. Free some space, or send it elsewhere.")
    except SLLCError as error:
        _refuse(str(error))
    except MemoryError:
        _refuse(OUT_OF_MEMORY)
    except (KeyboardInterrupt, typer.Abort):
        _refuse("Interrupted.", 130)
    except typer.TyperException as error:
        _refuse(f"{error.format_message().rstrip('.')}. See --help.", 2)


def _is_closed_pipe(error: OSError) -> bool:
    """Whether the output's reader has gone. Windows calls that an invalid argument, of no file's name."""
    on_windows = sys.platform == "win32" and error.errno == errno.EINVAL and error.filename is None
    return on_windows or error.errno == errno.EPIPE


def _refuse(message: str, code: int = 1) -> NoReturn:
    print(f"sllc: {' '.join(message.split())}", file=sys.stderr)
    sys.exit(code)
