"""`python -m benchmarks [NAME ...]` runs the `bench_NAME` modules and prints one Markdown table."""

import importlib
import os
import pkgutil
import platform
import sys
from pathlib import Path

from threadpoolctl import threadpool_limits

VERDICTS = {True: "holds", False: "**missed**", None: ""}


def main(chosen: list[str]) -> None:
    modules = [module.name for module in pkgutil.iter_modules([str(Path(__file__).parent)])]
    known = [name.removeprefix("bench_") for name in modules if name.startswith("bench_")]
    if unknown := sorted(set(chosen) - set(known)):
        sys.exit(f"No benchmark is called {', '.join(unknown)}. Choose from: {', '.join(known)}.")
    print(
        f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}, one BLAS thread\n"
    )
    print("| what | ours | against | ratio | target | |\n|---|---|---|---|---|---|")
    for name in chosen or known:
        module = importlib.import_module(f"benchmarks.bench_{name}")
        with threadpool_limits(1):
            for row in module.measure():
                cells = (row.what, row.ours, row.against, row.ratio, row.target, VERDICTS[row.holds])
                print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
