"""Opening a workbook first in another process, to learn whether it is safe to open in this one.

calamine copies a shared or repeated text into each of its cells, so a small file can ask for any amount of
memory, and Rust answers a lack of it by aborting the process. This file is also that other process's script,
so it imports nothing from the project.
"""

import io
import subprocess
import sys
from contextlib import suppress

import psutil
from python_calamine import CalamineWorkbook

_UNREADABLE, _TOO_MUCH_TEXT = 1, 3
"""Exit codes. The first is Python's for any exception."""


def opens_within(content: bytes, most_text: int, most_memory: int) -> bool:
    """Whether each sheet's text, and the memory to hold it, keep to these sizes. Damage is not judged."""
    command, nowhere = [sys.executable, "-P", __file__, str(most_text)], subprocess.DEVNULL
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=nowhere, stderr=nowhere) as trial:
        try:
            assert trial.stdin
            with suppress(OSError), trial.stdin:
                trial.stdin.write(content)
            while _memory(trial.pid) <= most_memory:
                with suppress(subprocess.TimeoutExpired):
                    return trial.wait(0.02) in (0, _UNREADABLE)
            return False
        finally:
            trial.kill()


def _memory(pid: int) -> int:
    """Count the bytes that a process holds, with its children: on Windows, Python may be a launcher."""
    try:
        process = psutil.Process(pid)
        return sum(each.memory_info().rss for each in (process, *process.children()))
    except psutil.Error:
        return 0


def _has_more_text(book: CalamineWorkbook, name: str, most: int) -> bool:
    # A sheet that cannot be read, even by a panic, must not hide the next.
    with suppress(BaseException):
        for row in book.get_sheet_by_name(name, load_merged_cells=False).iter_rows():
            most -= sum(len(cell) for cell in filter(None, row) if isinstance(cell, str))
            if most < 0:
                return True
    return False


if __name__ == "__main__":
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(sys.stdin.buffer.read()))
    if any(_has_more_text(workbook, name, int(sys.argv[1])) for name in workbook.sheet_names):
        sys.exit(_TOO_MUCH_TEXT)
