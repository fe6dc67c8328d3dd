"""Folders of scripts that the browser loads by address, so that they are not sent again with every rerun."""

import zlib
from pathlib import Path

import streamlit as st
import streamlit.components.v1


def served(folder: Path) -> str:
    """The folder's address, once for each runtime. Streamlit serves the files of any declared component.

    Browsers cache them, so the address changes with them.
    """
    stamps = sorted((path.name, path.stat().st_mtime_ns) for path in folder.iterdir() if path.is_file())
    name = f"{folder.name}-{zlib.crc32(repr(stamps).encode()):x}"
    return f"component/{st.components.v1.declare_component(name, path=folder).name}/"
