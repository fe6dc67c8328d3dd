"""As a server's `sitecustomize`, repeats a step of the fit for as long as a file of its name exists.

It also makes and hands over each download late, as a busy server would.
"""

import time
from pathlib import Path

from streamlit.runtime.media_file_manager import MediaFileManager

from sllc_core.run import fit


def repeated(step):
    def call(*arguments):
        while Path(__file__).with_name(str(arguments[0]) if step is outcome else "embed").exists():
            step(*arguments)
        return step(*arguments)

    return call


def late(files, *arguments, execute=MediaFileManager.execute_deferred):
    time.sleep(1.5)
    address = execute(files, *arguments)
    time.sleep(1.5)
    return address


MediaFileManager.execute_deferred = late
outcome = fit._outcome
fit.embed, fit._outcome = repeated(fit.embed), repeated(outcome)
