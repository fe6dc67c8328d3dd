"""Long work in a process of its own, so that it can be stopped at once and never holds up other visitors."""

import contextlib
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, Literal

SLOTS = max(1, (os.cpu_count() or 2) // 2)
"""How many jobs run at a time. The rest wait in order."""
_POLL_SECONDS = 0.1
_queue: deque["Job"] = deque()
_queue_lock = threading.Lock()


@dataclass(eq=False)
class Job:
    about: Hashable
    """What the job was started for, to tell whether its results still apply."""
    is_wanted: Callable[[], bool]
    """Asked while the job waits and runs; False cancels it."""
    status: Literal["queued", "running", "done", "cancelled", "failed"] = "queued"
    share: float = 0.0
    message: str = "Starting"
    results: list[Any] = field(default_factory=list)
    """What the work has yielded so far, or the one value that it returned."""
    latest_only: bool = False
    """For work whose every result holds the earlier ones."""
    error: str = ""

    @property
    def active(self) -> bool:
        return self.status in ("queued", "running")

    def ahead(self) -> int:
        """How many jobs must end before this one starts."""
        with _queue_lock:
            return max(_queue.index(self) - SLOTS + 1, 0) if self in _queue else 0

    def start(self, work: Callable[..., Any], *arguments: Any, **options: Any) -> None:
        """Run `work(*arguments, progress=…, **options)`, a function at the top level of a module."""
        with _queue_lock:
            _queue.append(self)
        threading.Thread(target=self._supervise, args=((work, arguments, options),), daemon=True).start()

    def cancel(self) -> None:
        if self.active:
            self.status = "cancelled"

    def _supervise(self, task: Any) -> None:
        try:
            self._wait_while(lambda: self.ahead() > 0)
            if self.active:
                self.status = "running"
                self._run(task)
        finally:
            if self.active:
                self.error, self.status = (
                    "The work ended early, perhaps for lack of memory. Try less data.",
                    "failed",
                )
            with _queue_lock:
                _queue.remove(self)

    def _wait_while(self, condition: Callable[[], bool]) -> None:
        while self.active and condition():
            time.sleep(_POLL_SECONDS)
            if not self.is_wanted():
                self.cancel()

    def _run(self, task: Any) -> None:
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", "sllc_ui.session.jobs.worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
            start_new_session=True,
        )
        listener = threading.Thread(target=self._listen, args=(process, task), daemon=True)
        with contextlib.suppress(BrokenPipeError), process:
            listener.start()
            self._wait_while(listener.is_alive)
            _kill_with_children(process)
            listener.join()

    def _listen(self, process: Any, task: Any) -> None:
        with contextlib.suppress(EOFError, OSError, pickle.UnpicklingError):
            pickle.dump(task, process.stdin)
            process.stdin.flush()
            while self.active:
                kind, payload = pickle.load(process.stdout)
                if kind == "progress":
                    self.share, self.message = payload
                elif kind == "result":
                    self.results = [payload] if self.latest_only else [*self.results, payload]
                elif self.active:
                    self.error, self.status = payload or "", kind


def _kill_with_children(process: "subprocess.Popen[bytes]") -> None:
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True, check=False)
    else:
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
