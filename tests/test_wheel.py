import subprocess
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


def files(*names):
    paths = [path for name in names for path in (ROOT / name, *(ROOT / name).rglob("*"))]
    kept = [path for path in paths if path.is_file() and "__pycache__" not in path.parts]
    return {path.relative_to(ROOT).as_posix() for path in kept if not path.name.startswith(".")}


def test_the_wheel_holds_every_file_of_the_packages_and_the_app(tmp_path):
    """Scripts, styles, templates, tables and type stubs too. The wheel is built from the source archive."""
    subprocess.run([sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path, ROOT], check=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        held = set(wheel.namelist())
    app = {f"sllc_ui/_app/{name}" for name in files("app.py", "pages", ".streamlit/config.toml")}
    needed = files("sllc_core", "sllc_ui") | app
    assert {Path(name).suffix for name in needed} >= {
        ".js",
        ".css",
        ".html",
        ".csv",
        ".pyi",
        ".typed",
        ".toml",
    }
    assert needed - held == set()
