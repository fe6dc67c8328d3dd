"""What is computed from a visitor's own data is cached in their session, and dropped with the data."""

from collections.abc import Hashable

from sllc_core.run.stage_cache import StageCache
from sllc_ui.session.slots import Slot

_BYTES = 40_000_000
_BYTES_A_CELL = 200
_MOST_BYTES = 2_000_000_000
_CACHE = Slot[dict[Hashable, StageCache]]("private_cache", dict)


def stages(owner: Hashable, n_cells: int) -> StageCache:
    """Only the last owner's is kept."""
    if owner not in _CACHE.get():
        _CACHE.set({owner: StageCache(min(_BYTES + _BYTES_A_CELL * n_cells, _MOST_BYTES))})
    return _CACHE.get()[owner]


def forget() -> None:
    _CACHE.pop()
