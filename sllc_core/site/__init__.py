"""The playground and the course as plain files: the answers that the app's routes would give, saved."""

from pathlib import Path

SCRIPTS = Path(__file__).parent / "scripts"
