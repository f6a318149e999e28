"""How long one session waits while the hub does heavy work for another."""

import asyncio
import time
import urllib.request
from collections.abc import Callable
from functools import partial

from benchmarks.capacity import Rows
from benchmarks.report import figure, p99
from benchmarks.servers import Server
from benchmarks.states import Workload, confirm
from benchmarks.wire import connect

_PROBE_INTERVAL = 0.01
_HUGE_BYTES = 50_000_000


def beside_heavy_work(hub: Server, small: Workload, large: Workload, rounds: int) -> Rows:
    huge = Workload.make(_HUGE_BYTES)
    for sid, workload in (("huge", huge), ("deep", large)):
        _request(f"{hub.url}/post?sid={sid}", _body(workload, "set"))

    latencies: dict[str, list[float]] = {}
    durations: dict[str, list[float]] = {}
    for _ in range(rounds):
        _request(f"{hub.url}/post?sid=deep", _body(large, "set_current"))
        for name, route, body in (
            ("a 50 MB write", "/post?sid=huge", _body(huge, "set_current")),
            ("`/go` of 50 MB", "/go?sid=huge", None),
            (f"`diff=deep` of {large.name}", "/go?sid=deep&diff=deep", None),
        ):
            start = time.perf_counter()
            waits = asyncio.run(_probe(hub, small, partial(_request, hub.url + route, body)))
            durations.setdefault(name, []).append(time.perf_counter() - start)
            latencies.setdefault(name, []).extend(waits)
    for name, waits in latencies.items():
        took = figure(sum(durations[name]) / rounds)
        yield f"Another session's p99 during {name}", f"{figure(p99(waits))} ms (it takes {took} s)"


def _body(workload: Workload, action: str) -> bytes:
    return b"".join(workload.body(action)[1])


def _request(url: str, body: bytes | None) -> None:
    with urllib.request.urlopen(url, body) as reply:
        while reply.read(1 << 20):
            pass


async def _probe(hub: Server, workload: Workload, heavy: Callable[[], None]) -> list[float]:
    """Latency counts from when each probe was due, so a stall delays every probe behind it."""

    def finish_time() -> float:
        heavy()
        return time.perf_counter()

    latencies = []
    async with connect(hub.url) as connection:
        await workload.write(connection, "probe", "set")
        due = time.perf_counter()
        work = asyncio.create_task(asyncio.to_thread(finish_time))
        while not work.done() or due < work.result():
            await asyncio.sleep(due - time.perf_counter())
            mark = await workload.write(connection, "probe")
            latencies.append(time.perf_counter() - due)
            due += _PROBE_INTERVAL
        await confirm(connection, "probe", mark)
    return latencies
