"""As a server's `sitecustomize`, repeats a step of the fit for as long as a file of its name exists."""

from pathlib import Path

from sllc_core.run import fit


def repeated(step):
    def call(*arguments):
        while Path(__file__).with_name(str(arguments[0]) if step is outcome else "embed").exists():
            step(*arguments)
        return step(*arguments)

    return call


outcome = fit._outcome
fit.embed, fit._outcome = repeated(fit.embed), repeated(outcome)
