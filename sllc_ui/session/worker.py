"""The process that does one job: the work comes on standard input, and events leave on standard output."""

import inspect
import os
import pickle
import sys
import threading
import time
import traceback
from typing import Any, BinaryIO

from sllc_core.errors import OUT_OF_MEMORY, SLLCError
from sllc_core.run.fit import set_up_front_end

_REPORT_SECONDS = 0.1


def main() -> None:
    events = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # a stray print must not corrupt the events
    if hasattr(os, "nice"):
        os.nice(10)  # sliders come first
    work = pickle.load(sys.stdin.buffer)
    threading.Thread(target=_exit_with_server, daemon=True).start()
    set_up_front_end()
    last_report = 0.0

    def progress(share: float, message: str) -> None:
        nonlocal last_report
        if time.monotonic() - last_report > _REPORT_SECONDS:
            last_report = time.monotonic()
            _send(events, "progress", (share, message))

    try:
        outcome = work(progress=progress)
        for result in outcome if inspect.isgenerator(outcome) else [outcome]:
            _send(events, "result", result)
        _send(events, "done", None)
    except SLLCError as error:
        _send(events, "failed", str(error))
    except MemoryError:
        _send(events, "failed", OUT_OF_MEMORY)
    except Exception as error:
        traceback.print_exc()
        _send(
            events,
            "failed",
            f"The work stopped on an unexpected {type(error).__name__}; the server's log has details.",
        )


def _send(events: BinaryIO, kind: str, payload: Any) -> None:
    pickle.dump((kind, payload), events)
    events.flush()


def _exit_with_server() -> None:
    """Standard input closes when the server ends, however it ends."""
    os.read(sys.stdin.fileno(), 1)
    os._exit(0)


if __name__ == "__main__":
    main()
