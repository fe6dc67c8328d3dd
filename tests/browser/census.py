"""As a server's `sitecustomize`, keeps in census.txt the kinds of a visitor's objects that are alive.

It goes by weak references, since the collector's own lists leave out what is frozen.
"""

import sys
import threading
import time
import weakref
from pathlib import Path

WATCHED = {
    "Source": "sllc_core.reading.source",
    "Table": "sllc_core.reading.table",
    "Dataset": "sllc_core.datasets.dataset",
    "Run": "sllc_core.run.fit",
    "_Browser": "sllc_ui.pages.explore.stage",
}
alive = []


def watch(kind):
    initialise = kind.__init__

    def counted(self, *arguments, **keywords):
        initialise(self, *arguments, **keywords)
        alive.append((kind.__name__, weakref.ref(self)))

    kind.__init__ = counted


def keep_count():
    draft = Path(__file__).with_name("census.new")
    while True:
        for name, module in list(WATCHED.items()):
            kind = getattr(sys.modules.get(module), name, None)
            if kind:
                watch(kind)
                del WATCHED[name]
        draft.write_text(" ".join(sorted({name for name, each in list(alive) if each() is not None})))
        draft.replace(draft.with_suffix(".txt"))
        time.sleep(0.05)


threading.Thread(target=keep_count, daemon=True).start()
