"""The course: its scenes and homework, and the answers from which the modules in `scripts` draw them.

In the app a route gives the answers, and on the static site they are saved files.
"""

from pathlib import Path

SCRIPTS = Path(__file__).parent / "scripts"
