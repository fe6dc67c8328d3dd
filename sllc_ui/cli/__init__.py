"""The `sllc` command."""

from sllc_ui.cli.commands import main

__all__ = ["main"]
