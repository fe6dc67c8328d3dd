"""The live stage. Python decides what is drawn and said; the modules in `scripts` interpolate and paint.

A host hands the browser three parts, which `scripts/types.d.ts` describes: the scene, which no slider
changes; an exact fit; and, where there is one, the path that lets the sliders move without a refit.
"""

from pathlib import Path

SCRIPTS = Path(__file__).parent / "scripts"
