"""A class and a hall on loopback, each visitor moving β every two seconds for a minute, against one alone.

A visitor opens the page and makes the requests that a browser makes at a release, so the figure is the
server's reply alone. Each has a seed of their own and never repeats a β, so no fit comes from a cache.
"""

import json
import random
import re
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from http.client import HTTPConnection
from typing import Any
from urllib.parse import urlencode

import numpy as np
import psutil
from websockets.sync.client import connect
from websockets.typing import Subprotocol

from benchmarks.app_server import Server, serving
from benchmarks.harness import Row, duration
from sllc_core.run.link import to_query
from sllc_core.run.settings import Settings, span_of

_CLASS, _HALL = 30, 100
_MOVES = 30
_PERIOD = 2.0
_KEPT_SECONDS = 5
"""In place of the two minutes for which a visitor's data waits for them."""


class Visitor:
    def __init__(self, server: Server, seed: int, sockets: ExitStack) -> None:
        self.seed, self.link, self.errors, self.scene = seed, to_query(Settings(seed=seed)), 0, ""
        self.host = server.url.removeprefix("http://")
        self.page = sockets.enter_context(
            connect(
                f"ws://{self.host}/_stcore/stream",
                subprotocols=[Subprotocol("streamlit")],
                max_queue=None,
                proxy=None,
            )
        )
        self.draw_page()
        while not (named := re.search(rb'"visitor": "([\w-]+)"', self.page.recv(60, decode=False))):
            pass
        self.key = named[1].decode()
        self.scene = self.fit({})["fit"]["scene"]

    def draw_page(self) -> None:
        """Send what a browser sends for a rerun: protocol buffer field 11, holding the query as field 1."""
        query = f"seed={self.seed}".encode()
        self.page.send(bytes([11 << 3 | 2, len(query) + 2, 1 << 3 | 2, len(query)]) + query)

    def ask(self, method: str, route: str, query: dict[str, Any]) -> HTTPConnection:
        connection = HTTPConnection(self.host)
        connection.request(method, f"/api/{route}?{urlencode(query)}")
        return connection

    def fit(self, changes: dict[str, float]) -> Any:
        query = self.link | {"changes": json.dumps(changes), "with": "cosine", "scene": self.scene}
        while (response := self.ask("GET", "answer/fit", query).getresponse()).status == 202:
            response.close()
        return json.load(response)

    def release(self, serial: int, beta: float) -> float:
        started, changes = time.perf_counter(), {"beta": beta}
        told = self.ask(
            "POST", "release", {"visitor": self.key, "serial": serial, "changes": json.dumps(changes)}
        )
        answer, taken = self.fit(changes), json.load(told.getresponse())
        seconds = time.perf_counter() - started
        self.errors += answer["fit"]["values"]["beta"] != beta or f"beta={beta}&" not in taken["link"]
        if taken["rerun"] or answer["hasFault"]:
            self.draw_page()
        return seconds

    def move_slider(self, moves: int) -> list[float]:
        """Time each move, at a random moment of its two seconds, so that visitors collide."""
        chance, started, replies = random.Random(self.seed), time.perf_counter(), []
        for move, beta in enumerate(chance.sample(span_of("beta").stops, moves)):
            time.sleep(max(started + _PERIOD * (move + chance.random()) - time.perf_counter(), 0))
            replies.append(self.release(move + 1, beta))
        return replies


def _lesson(server: Server, seeds: range, moves: int) -> tuple[list[float], int, float]:
    """Give the replies' times, the count of wrong replies, and the server's megabytes at the end."""
    with ExitStack() as sockets, ThreadPoolExecutor(len(seeds)) as hands:
        visitors = [Visitor(server, seed, sockets) for seed in seeds]
        replies = np.concatenate(list(hands.map(lambda each: each.move_slider(moves), visitors)))
        return replies.tolist(), sum(each.errors for each in visitors), _megabytes(server)


def _megabytes(server: Server) -> float:
    return psutil.Process(server.pid).memory_info().rss / 1e6


def measure() -> Iterator[Row]:
    with serving(STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL=str(_KEPT_SECONDS)) as server:
        alone, _, at_first = _lesson(server, range(1), 15)
        small = _lesson(server, range(1, 1 + _CLASS), _MOVES)
        halls = [_lesson(server, range(each * _HALL, (each + 1) * _HALL), _MOVES) for each in (1, 2, 3)]
        time.sleep(3 * _KEPT_SECONDS)
        at_last = _megabytes(server)
        errors = sum(wrong for _, wrong, _ in (small, *halls)) + server.log.read_text().count("Traceback")
    lone, large = float(np.median(alone)), [reply for replies, _, _ in halls for reply in replies]
    for count, replies, most in ((_CLASS, small[0], 5), (_HALL, large, 10)):
        median, slow = np.percentile(replies, [50, 95])
        yield Row(f"{count} visitors, median reply", *_against(median, lone))
        yield Row(
            f"{count} visitors, 95th percentile",
            *_against(slow, lone),
            f"at most {most}×",
            slow <= most * lone,
        )
    yield Row(f"errors in {len(small[0] + large):,} replies", str(errors), "", "", "none", errors == 0)
    megabytes = [used for _, _, used in halls]
    growth, memory = megabytes[-1] / megabytes[-2], ", ".join(f"{each:.0f}" for each in megabytes) + " MB"
    yield Row(
        "memory in each of three halls", memory, "", f"{growth:.2f}× in the last", "levels off", growth < 1.05
    )
    share = (at_last - at_first) / (max(megabytes) - at_first)
    left = f"{at_last:.0f} MB", f"{at_first:.0f} MB with one visitor", f"{share:.0%} of the growth stays"
    yield Row("memory after they have left", *left, "under half", share < 0.5)


def _against(seconds: float, lone: float) -> tuple[str, str, str]:
    return duration(seconds), duration(lone), f"{seconds / lone:.1f}× the lone median"
