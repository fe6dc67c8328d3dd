"""A class and a hall on loopback, each visitor moving β every two seconds for a minute, against one alone.

A visitor speaks Streamlit's websocket protocol, so the figure is the server's reply alone.
Each has a seed of their own and never repeats a β, so no reply comes from another's cached result.
"""

import asyncio
import json
import random
import time
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
import psutil
from streamlit.components.v2.bidi_component.main import _make_trigger_id
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import ClientConnection, connect
from websockets.typing import Subprotocol

from benchmarks.app_server import Server, serving
from benchmarks.harness import Row, duration
from sllc_core.run.settings import span_of

_CLASS, _HALL = 30, 100
_MOVES = 30
_PERIOD = 2.0


@dataclass
class Visitor:
    socket: ClientConnection
    query: str
    page: str = ""
    stage: str = ""
    fragment: str = ""
    scene: str = ""
    errors: int = 0
    replies: list[float] = field(default_factory=list)

    async def rerun(self, beta: float | None = None) -> float:
        request = BackMsg()
        request.rerun_script.query_string, request.rerun_script.page_script_hash = self.query, self.page
        if beta is not None:
            request.rerun_script.fragment_id = self.fragment
            asked = {"serial": str(beta), "changes": {"beta": beta}, "final": True, "tunings": 0}
            event = {"event": "request", "value": asked | {"scene": self.scene, "path": self.scene}}
            widgets = request.rerun_script.widget_states.widgets
            widgets.add(id=self.stage, json_value="{}")
            widgets.add(id=_make_trigger_id(self.stage, "events"), json_trigger_value=json.dumps([event]))
        started = time.perf_counter()
        await self.socket.send(request.SerializeToString())
        while not self._is_last(ForwardMsg.FromString(await self.socket.recv(decode=False))):
            pass
        self.errors += beta is not None and f"beta={beta}&" not in self.query
        return time.perf_counter() - started

    def _is_last(self, message: ForwardMsg) -> bool:
        kind, element = message.WhichOneof("type"), message.delta.new_element
        if kind == "navigation":
            self.page = message.navigation.page_script_hash
        if kind == "page_info_changed":
            self.query = message.page_info_changed.query_string
        self.errors += element.WhichOneof("type") in ("exception", "alert")
        if element.bidi_component.id.endswith("-stage"):
            self.stage = element.bidi_component.id
            self.fragment = message.delta.fragment_id
            self.scene = json.loads(element.bidi_component.bytes)["sceneId"]
        return kind == "script_finished"

    async def move_slider(self, seed: int, moves: int) -> None:
        """Each move falls at a random moment of its two seconds, so visitors collide as real ones would."""
        chance, started = random.Random(seed), time.perf_counter()
        stops = [beta for beta in span_of("beta").stops if beta != 1e-3]
        for move, beta in enumerate(chance.sample(stops, moves)):
            await asyncio.sleep(started + _PERIOD * (move + chance.random()) - time.perf_counter())
            self.replies.append(await self.rerun(beta))


async def _lesson(server: Server, seeds: range, moves: int) -> list[Visitor]:
    address = server.url.replace("http", "ws") + "/_stcore/stream"
    visitors = []
    for seed in seeds:
        socket = await connect(address, subprotocols=[Subprotocol("streamlit")], max_size=None, proxy=None)
        visitors.append(Visitor(socket, f"seed={seed}"))
        await visitors[-1].rerun()
    await asyncio.gather(*(each.move_slider(seed, moves) for each, seed in zip(visitors, seeds, strict=True)))
    await asyncio.gather(*(each.socket.close() for each in visitors))
    return visitors


def measure() -> Iterator[Row]:
    with serving() as server:
        (alone,) = asyncio.run(_lesson(server, range(1), 15))
        small = asyncio.run(_lesson(server, range(1, 1 + _CLASS), _MOVES))
        large, megabytes = [], []
        for minute in range(1, 4):
            large += asyncio.run(_lesson(server, range(minute * _HALL, (minute + 1) * _HALL), _MOVES))
            megabytes.append(psutil.Process(server.pid).memory_info().rss / 1e6)
        errors = sum(each.errors for each in small + large) + server.log.read_text().count("Traceback")
    lone = float(np.median(alone.replies))
    for count, visitors, most in ((_CLASS, small, 5), (_HALL, large, 10)):
        median, slow = np.percentile([reply for each in visitors for reply in each.replies], [50, 95])
        yield Row(f"{count} visitors, median reply", *_against(median, lone))
        yield Row(
            f"{count} visitors, 95th percentile",
            *_against(slow, lone),
            f"at most {most}×",
            slow <= most * lone,
        )
    yield Row(f"errors in {len(small + large) * _MOVES:,} replies", str(errors), "", "", "none", errors == 0)
    growth = megabytes[-1] / megabytes[-2]
    memory = ", ".join(f"{each:.0f}" for each in megabytes) + " MB"
    yield Row(
        "memory after each of three halls",
        memory,
        "",
        f"{growth:.2f}× in the last",
        "levels off",
        growth < 1.05,
    )


def _against(seconds: float, lone: float) -> tuple[str, str, str]:
    return duration(seconds), duration(lone), f"{seconds / lone:.1f}× the lone median"
