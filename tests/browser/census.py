"""As a server's `sitecustomize`, keeps in census.json whether each kind of object that was made is alive.

It goes by weak references, since the collector's own lists leave out what is frozen.
"""

import builtins
import json
import threading
import time
import weakref
from pathlib import Path

WATCHED = {
    "Source": "sllc_core.reading.source",
    "Table": "sllc_core.reading.table",
    "Dataset": "sllc_core.datasets.dataset",
    "Run": "sllc_core.run.fit",
}
alive = []


def counted(kind, *arguments, **keywords):
    made = object.__new__(kind)
    alive.append((kind.__name__, weakref.ref(made)))
    return made


def build_and_watch(body, name, *bases, **keywords):
    """As each class is defined, since its first object may follow at once."""
    kind = build_class(body, name, *bases, **keywords)
    if name in WATCHED and kind.__module__ == WATCHED[name]:
        kind.__new__ = counted
    return kind


def keep_count():
    draft = Path(__file__).with_name("census.new")
    while True:
        found = sorted((name, each() is not None) for name, each in list(alive))
        draft.write_text(json.dumps(dict(found)))
        draft.replace(draft.with_suffix(".json"))
        time.sleep(0.05)


build_class, builtins.__build_class__ = builtins.__build_class__, build_and_watch
threading.Thread(target=keep_count, daemon=True).start()
