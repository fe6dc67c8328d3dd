"""The files that a page loads on demand. They are classic scripts, since file:// allows no other kind."""

import base64
import hashlib
import json
import zlib
from dataclasses import dataclass
from typing import Any, Self

from sllc_core.site.folder import DATA


@dataclass(frozen=True)
class DataFile:
    content: bytes

    @classmethod
    def of(cls, value: Any) -> Self:
        """Make a script that leaves a JSON value, deflated, on its own element. `load.js` reads it."""
        deflated = zlib.compress(json.dumps(value, separators=(",", ":")).encode())
        return cls(b'document.currentScript.saved="%s"\n' % base64.b64encode(deflated))

    @property
    def name(self) -> str:
        """Named after its content, so that no browser's cache mixes two builds."""
        return f"{DATA}/{hashlib.sha256(self.content).hexdigest()[:16]}.js"
