"""Measures of the hub alone: what it takes to start, to hold many sessions and to diff."""

import asyncio
import copy
import random
import shutil
import tempfile
import time
import timeit
import urllib.request
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import median

import msgspec

from benchmarks.report import figure, p99
from benchmarks.servers import HubRecipe, Server
from benchmarks.states import Workload, compact, confirm, make_state
from benchmarks.throughput import CONNECTIONS, Tally
from benchmarks.wire import WrongAnswer, connect
from hub.catalog import App
from hub.state.codec import loads
from hub.state.report import diff_text

Rows = Iterator[tuple[str, str]]

_IDLE_SECONDS = 2
_SAMPLED_SESSIONS = 500
_DIFFED_BYTES = 500_000


def start_up(recipe: HubRecipe, rounds: int) -> Rows:
    seconds, megabytes = [], []
    for _ in range(rounds):
        launched = time.perf_counter()
        with recipe.start() as hub:
            seconds.append(time.perf_counter() - launched)
            with urllib.request.urlopen(f"{hub.url.rpartition('/')[0]}/_hub/apps") as reply:
                apps = msgspec.json.decode(reply.read())["apps"]
            time.sleep(_IDLE_SECONDS)
            megabytes.append(hub.megabytes())
            processes = len(hub.processes())
    mounted = sum(app["kind"] == "mounted" for app in apps)
    yield f"Launch to first answer, {mounted} bundles mounted", f"{figure(median(seconds))} s"
    yield "Idle memory", f"{figure(median(megabytes))} MB in {processes} process(es)"


def many_sessions(recipe: HubRecipe, workload: Workload, count: int, rounds: int) -> Rows:
    """Fill one state folder with `count` sessions and one with ten times as many."""
    with tempfile.TemporaryDirectory() as scratch:
        folders = {count: Path(scratch, "few"), 10 * count: Path(scratch, "many")}
        filled = 0
        for total, folder in folders.items():
            if filled:
                shutil.copytree(folders[filled], folder)
            with recipe.start(folder) as hub:
                asyncio.run(_fill(hub, workload, range(filled, total)))
                memory = f"{figure(hub.megabytes())} MB"
            yield f"Memory after writing {total - filled:,} of {total:,} sessions", memory
            filled = total

        figures: dict[str, dict[int, list[float]]] = {}
        for _ in range(rounds):
            for total, folder in folders.items():
                launched = time.perf_counter()
                with recipe.start(folder) as hub:
                    start = 1000 * (time.perf_counter() - launched)
                    latencies = asyncio.run(_revisit(hub, workload, total))
                for measure, value in (
                    ("Start-up", start),
                    ("Median latency", 1000 * median(latencies)),
                    ("p99 latency", p99(latencies)),
                ):
                    figures.setdefault(measure, {}).setdefault(total, []).append(value)
    for measure, by_total in figures.items():
        few, many = map(median, by_total.values())
        yield f"{measure}, {count:,} and {10 * count:,} sessions", _growth(few, many)


def diffs(rounds: int) -> Rows:
    """From text to text, in this process, so that no cost of a request flatters the ratio."""
    pairs = [_edited(size) for size in (_DIFFED_BYTES, 10 * _DIFFED_BYTES)]
    for kind in ("flat", "items", "patch"):
        timings: list[list[float]] = [[], []]
        for _ in range(rounds):
            for (old, new), repeats, times in zip(pairs, (10, 1), timings, strict=True):
                diff = partial(diff_text, kind, old, new, App(name="measured"))
                if not loads(diff()):
                    raise WrongAnswer(f"the {kind} diff missed the changes")
                timer = timeit.Timer(diff, timer=time.process_time)
                times.append(1000 * timer.timeit(repeats) / repeats)
        yield f"`{kind}` diff of 0.5 and 5 MB", _growth(*map(median, timings))


def _growth(small: float, large: float) -> str:
    return f"{figure(small)} and {figure(large)} ms: {large / small:.2f}×"


def _edited(size: int) -> tuple[bytes, bytes]:
    """A state, and the same with one record in a hundred changed and one removed."""
    old = make_state(size)
    new = copy.deepcopy(old)
    for message in new["messages"][50::100]:
        message["starred"] = True
    del new["messages"][len(new["messages"]) // 2]
    return compact(old), compact(new)


async def _fill(hub: Server, workload: Workload, numbers: range) -> None:
    async def fill(share: range) -> None:
        async with connect(hub.url) as connection:
            for number in share:
                await workload.write(connection, f"kept-{number}", "set")

    await asyncio.gather(*(fill(numbers[first::CONNECTIONS]) for first in range(CONNECTIONS)))


async def _revisit(hub: Server, workload: Workload, total: int) -> list[float]:
    """Write to and grade sessions that the restarted hub has not loaded yet, one at a time."""
    tally = Tally(hub)
    async with connect(hub.url) as connection:
        for number in random.sample(range(total), min(total, _SAMPLED_SESSIONS)):
            mark = await tally.timed(workload.write(connection, f"kept-{number}"))
            await tally.timed(confirm(connection, f"kept-{number}", mark))
    return tally.latencies
