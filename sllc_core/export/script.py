"""A Python script that reproduces a run's numbers. Users' text enters it only through `repr`."""

from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from sllc_core import __version__
from sllc_core.errors import SettingsError
from sllc_core.messages import counted
from sllc_core.reading.options import ReadOptions
from sllc_core.run.fit import Outcome, Run
from sllc_core.run.settings import DRAWN, UPLOAD

_TEMPLATE = '''\
"""Reproduces a run of SLLC Explorer {version}, which gave:

{expected}

It needs the sllc-explorer package.{usage}
"""

{imports}

settings = Settings(
{settings}
)

{loading}
run = fit_run(dataset, settings)

for outcome in run.outcomes:
    low, high = outcome.interval
    print(
        f"{{outcome.name}}: test accuracy {{outcome.accuracy:.1%}}, "
        f"95% interval {{low:.1%}} to {{high:.1%}}, landmarks {{len(outcome.landmarks)}}"
    )
print(f"Majority class: {{run.data.majority_rate:.1%}} of {{len(run.data.test_labels)}} test rows")
for learner in run.similarities:
    A = learner.matrix_
    print(f"A: rank {{A.rank()}}, norm {{A.norm():.3g}}, C = {{learner.cost_:.3g}}")
'''


@dataclass(frozen=True)
class Origin:
    """The files that a run's data was read from, and how."""

    path: str
    options: ReadOptions
    test_path: str | None = None


def script_text(run: Run, origin: Origin | None = None) -> str:
    """Write the script. A run on the user's own file needs its `origin`."""
    kind, usage, settings = run.settings.dataset, "", run.settings.explicit()
    if kind == DRAWN:
        settings = settings.reset(["edits"])  # the points are written as they now are
        reader, loading = "dataset_from_points", _drawn(run)
    elif kind != UPLOAD:
        reader, loading = "load_builtin", _builtin(run)
    elif origin is None:
        raise SettingsError("A script for this run needs the name of the file that its data came from.")
    else:
        reader, loading = "read_dataset", _file(origin)
        files = "DATA_FILE TEST_FILE" if origin.test_path else "DATA_FILE"
        usage = f" Run it in the data's folder, or say where the data is:\n\n    python SCRIPT {files}"
    names = ["Settings", "fit_run", reader, *["ReadOptions"] * (kind == UPLOAD)]
    return _TEMPLATE.format(
        version=__version__,
        expected="\n".join(map(_expected, run.outcomes)),
        usage=usage,
        imports="import sys\n\n" * (kind == UPLOAD)
        + "from dataclasses import replace\n\n" * (kind == DRAWN and run.dataset.n_train is not None)
        + f"from sllc_core import {', '.join(sorted(names))}",
        settings="\n".join(f"    {each}," for each in _keywords(asdict(settings))),
        loading=loading,
    )


def _expected(outcome: Outcome) -> str:
    landmarks = counted(len(outcome.landmarks), "landmark")
    return f"    {outcome.name}: test accuracy {outcome.accuracy:.1%}, with {landmarks}"


def _builtin(run: Run) -> str:
    if not run.settings.generated:
        return "dataset = load_builtin(settings.dataset)"
    seed = run.record().get("data_seed", "settings.seed")
    return (
        "dataset = load_builtin(\n"
        f"    settings.dataset, n_samples=settings.n_samples, noise=settings.noise, seed={seed}\n)"
    )


def _file(origin: Origin) -> str:
    given = {name: value for name, value in asdict(origin.options).items() if origin.options.overrides(name)}
    lines = [f"path = sys.argv[1] if len(sys.argv) > 1 else {origin.path!r}"]
    if origin.test_path:
        lines.append(f"test_path = sys.argv[2] if len(sys.argv) > 2 else {origin.test_path!r}")
    lines.append(f"options = ReadOptions({', '.join(_keywords(given))})")
    lines.append(f"dataset = read_dataset(path, options{', test_path' if origin.test_path else ''})")
    return "\n".join(lines)


def _drawn(run: Run) -> str:
    dataset = run.dataset
    points = zip(np.asarray(dataset.features).tolist(), dataset.labels.tolist(), strict=True)
    return "\n".join(
        [
            f"classes = {dataset.classes!r}",
            "points = [  # x1, x2, and the position of the class",
            *(f"    ({x!r}, {y!r}, {label})," for (x, y), label in points),
            "]",
            "dataset = dataset_from_points([p[:2] for p in points], [p[2] for p in points], classes)",
            *[f"dataset = replace(dataset, n_train={dataset.n_train})"] * (dataset.n_train is not None),
        ]
    )


def _keywords(values: dict[str, Any]) -> list[str]:
    return [
        f"{name}={value.item() if isinstance(value, np.generic) else value!r}"
        for name, value in values.items()
    ]
