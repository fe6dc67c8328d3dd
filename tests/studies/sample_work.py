"""Work for the tests of `in_worker`, whose process imports it by name."""

import os
import subprocess
import sys
import threading
import time
import warnings

from sllc_core.errors import DataError, SLLCWarning


def count(limit, progress):
    for number in range(limit):
        print("stray output")
        yield number


def describe(progress):
    with warnings.catch_warnings(record=True) as shown:
        warnings.warn("Nothing was learned.", SLLCWarning, stacklevel=1)
    return os.nice(0) if hasattr(os, "nice") else None, not shown


def linger(progress):
    yield os.getpid()
    time.sleep(300)


def linger_with_a_child(progress):
    child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(300)"])
    progress(0.25, "First")
    progress(0.5, "Last")
    yield [os.getpid(), child.pid]
    child.wait()


def refuse(progress):
    raise DataError("Too few rows.")


def die(progress):
    os._exit(1)


def die_while_sending(progress):
    yield os.getpid()
    threading.Timer(0.5, os._exit, [1]).start()
    yield bytes(20_000_000)
