"""As a server's `sitecustomize`, repeats a step of the fit for as long as a file of its name exists.

It also makes and hands over each download late, as a busy server would.
"""

import time
from pathlib import Path

from streamlit.runtime.media_file_manager import MediaFileManager

from sllc_core.run import fit


def repeated(step):
    def call(*arguments):
        name = "embed" if step is not landmarks else "SLLC" if isinstance(arguments[0], tuple) else "Cosine"
        while Path(__file__).with_name(name).exists():
            step(*arguments)
        return step(*arguments)

    return call


def late(files, *arguments, execute=MediaFileManager.execute_deferred):
    time.sleep(1.5)
    address = execute(files, *arguments)
    time.sleep(1.5)
    return address


MediaFileManager.execute_deferred = late
landmarks = fit._landmarks
fit.embed, fit._landmarks = repeated(fit.embed), repeated(landmarks)
