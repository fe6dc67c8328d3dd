"""The manual's table of settings. `python -m tests.run.manual_table` rewrites it."""

import re
from pathlib import Path

from sllc_core.run.setting import spelt
from sllc_core.run.settings import SETTINGS, Settings, flag_of

PAGE = Path(__file__).resolve().parents[2] / "docs" / "explore.md"


def settings_table() -> str:
    rows = [("control", "in a link", "flag", "default", "values", "meaning"), ("---",) * 6]
    for name, each in SETTINGS.items():
        label = each.label if each.panel else "(none)"
        flag = "`DATA`" if name == "dataset" else "(none)" if each.flag is None else f"`{flag_of(name)}`"
        default = getattr(Settings, name)
        if default is True:
            flag += f", `--no-{flag[3:]}"
        meaning = each.help + " †" * each.per_dataset
        rows.append(
            (label, f"`{name}`", flag, f"`{spelt(default, each.kind)}`", each.kind.describe(), meaning)
        )
    return "".join(f"| {' | '.join(row)} |\n" for row in rows)


def block() -> str:
    return f"<!-- settings -->\n{settings_table()}<!-- /settings -->"


if __name__ == "__main__":
    page = PAGE.read_text(encoding="utf-8")
    page = re.sub("<!-- settings -->.*<!-- /settings -->", lambda _: block(), page, flags=re.DOTALL)
    PAGE.write_text(page, encoding="utf-8")
