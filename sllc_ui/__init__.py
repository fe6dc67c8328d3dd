"""The front ends: the Streamlit pages and the command line."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
APP = _PACKAGE / "_app" / "app.py" if (_PACKAGE / "_app").is_dir() else _PACKAGE.parent / "app.py"
"""The app's script, in a wheel or in a checkout."""
