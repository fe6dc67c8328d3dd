"""As a server's `sitecustomize`, repeats a step of the fit for as long as a file of its name exists."""

from pathlib import Path

from sllc_core.run import fit


def repeated(step):
    def call(*arguments):
        name = "embed" if step is not landmarks else "SLLC" if isinstance(arguments[0], tuple) else "Cosine"
        while Path(__file__).with_name(name).exists():
            step(*arguments)
        return step(*arguments)

    return call


landmarks = fit._landmarks
fit.embed, fit._landmarks = repeated(fit.embed), repeated(landmarks)
