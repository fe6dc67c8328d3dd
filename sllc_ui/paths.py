"""Where the app's script is, in a wheel or in a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
APP = _PACKAGE / "_app" / "app.py" if (_PACKAGE / "_app").is_dir() else _PACKAGE.parent / "app.py"
