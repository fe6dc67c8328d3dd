"""Work for the job tests. A job's process imports it by name."""

import os
import time

from sllc_core.errors import DataError


def count(limit, progress):
    for number in range(limit):
        print("stray output")
        progress(number / limit, "Counting")
        yield [number]


def linger(progress):
    yield [os.getpid()]
    time.sleep(300)


def refuse(progress):
    raise DataError("Too few rows.")


def die(progress):
    os._exit(1)
