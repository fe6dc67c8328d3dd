"""A temporary file that is never left behind."""

import secrets
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

_ENDINGS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]


@contextmanager
def draft_in(folder: Path) -> Iterator[Path]:
    """Make an empty file, and remove it afterwards unless it was renamed, even if a signal ends the process.

    `tempfile` will not do: on Windows it tries name after name in a folder that denies writing.
    """
    draft = folder / f".sllc-{secrets.token_hex(8)}.tmp"

    def end(number: int, _frame: object) -> None:
        try:
            draft.unlink(missing_ok=True)
        finally:
            signal.signal(number, signal.SIG_DFL)
            signal.raise_signal(number)

    # Only the main thread may set a handler, and a program's own handler stays.
    is_main = threading.current_thread() is threading.main_thread()
    unhandled = [number for number in _ENDINGS if is_main and signal.getsignal(number) == signal.SIG_DFL]
    try:
        for number in unhandled:
            signal.signal(number, end)
        draft.touch(exist_ok=False)
        yield draft
    finally:
        try:
            draft.unlink(missing_ok=True)
        finally:
            for number in unhandled:
                signal.signal(number, signal.SIG_DFL)
