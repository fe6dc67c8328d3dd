"""What the server does from its start to its end, beside answering."""

import asyncio
import ctypes
import gc
import platform
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from sllc_core.run.fit import set_up_front_end
from sllc_ui.session import data_source, jobs, visitors

_SWEEP_SECONDS = 5


@asynccontextmanager
async def lifespan(app: object) -> AsyncIterator[None]:
    set_up_front_end()
    gc.freeze()  # the collector need never again walk the imported libraries
    sweeping = asyncio.create_task(_sweep())
    try:
        yield
    finally:
        sweeping.cancel()
        jobs.cancel_all()


async def _sweep() -> None:
    while True:
        await asyncio.sleep(_SWEEP_SECONDS)
        jobs.forget_ended()
        if visitors.forget_absent():
            if not visitors.VISITORS:
                data_source.BUILT_IN.cache.clear()
            gc.collect()
            if platform.libc_ver()[0] == "glibc":  # which keeps freed memory until it is asked
                ctypes.CDLL(None).malloc_trim(0)
