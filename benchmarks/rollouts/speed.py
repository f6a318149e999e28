"""Speed, memory and CPU time in scored episodes, for the engine and for its peers."""

import asyncio
import json
import os
import select
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, chdir, contextmanager
from dataclasses import dataclass, field
from operator import attrgetter
from pathlib import Path
from typing import IO, Any

import psutil

from benchmarks.report import print_heading, print_row
from benchmarks.rollouts.cpu import ALL, KINDS, by_kind, cpu_seconds
from benchmarks.rollouts.workload import CLOCK, VIEWPORT, aimed_clicks, megabytes, write_tasks
from hub.browser.chromium import launch_options
from hub.browser.playwright.capture import capture_missing
from hub.errors import Unavailable
from hub.launch import launch_hub
from hub.tasks import Engine

_SCRIPT = Path(__file__).with_name("contender.py")
_ROOT = Path(__file__).parents[2]
_CLICKS, _WARMING_CLICKS = 15, 3
#: How many trails of clicks each app has.
_TRAILS = 2
_SEED = 1
_SAMPLE_SECONDS = 3
_COLUMNS = {
    "Steps a second": attrgetter("steps_a_second"),
    "Mean MB a rollout": attrgetter("mean_megabytes"),
    "Peak MB": attrgetter("peak_megabytes"),
}


@dataclass(frozen=True)
class Contender:
    name: str
    #: Its function in contender.py.
    function: str
    python: str = sys.executable
    #: The checkout whose hub serves it, and whose `hub` package it imports.
    source: Path = _ROOT
    keywords: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Course:
    """What every contender plays."""

    bundles: Path
    tasks: Path
    #: For each seat, its episodes: an app and its clicks. The first only warms the seat up.
    seats: list[list[tuple[str, list[dict[str, Any]]]]]

    @property
    def timed_episodes(self) -> int:
        return sum(len(seat) - 1 for seat in self.seats)


@dataclass(frozen=True)
class Speed:
    steps_a_second: float
    #: For a rollout, of the samples in a run.
    mean_megabytes: float
    peak_megabytes: float
    #: CPU milliseconds for an episode, by kind.
    cpu: dict[str, float]


async def rehearse(
    bundles: Path, apps: Sequence[str], scratch: Path, seats: int, episodes: int
) -> Course:
    """Find each app's clicks. A seat keeps to one app, and changes trails with each episode."""
    tasks = write_tasks(scratch, apps)
    async with Engine(tasks, apps=bundles, clock=CLOCK, seed=_SEED) as engine:

        async def trail(app: str, number: int) -> list[dict[str, Any]]:
            async with (await engine.group(app))[0] as rollout:
                return await aimed_clicks(rollout, f"{app} {number}", _CLICKS)

        keys = [(app, number) for number in range(_TRAILS) for app in apps]
        found = await asyncio.gather(*(trail(*key) for key in keys))
    trails = [(app, clicks) for (app, _), clicks in zip(keys, found, strict=True)]
    played = [
        [trails[(seat + len(apps) * n) % len(trails)] for n in range(episodes + 1)]
        for seat in range(seats)
    ]
    for own in played:
        own[0] = own[0][0], own[0][1][:_WARMING_CLICKS]
    return Course(bundles, tasks, played)


def measure(contender: Contender, course: Course) -> Speed:
    """The hub's CPU time counts, and its memory does not."""
    # BrowserGym blocks, so each of its seats is a process.
    is_blocking = contender.function == "browsergym"
    shares = [[seat] for seat in course.seats] if is_blocking else [course.seats]
    with ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        with chdir(contender.source):
            hub = stack.enter_context(launch_hub("--apps", course.bundles))
        capture_missing(hub.url, hub.token, {app for seat in course.seats for app, _ in seat})
        job = {
            "url": hub.url,
            "token": hub.token,
            "tasks": str(course.tasks),
            "programs": str(_write_programs(scratch)),
            "viewport": VIEWPORT,
            "keywords": {"clock": CLOCK, "seed": _SEED} | contender.keywords,
        }
        players = [stack.enter_context(_player(contender, job | {"seats": s})) for s in shares]
        for player in players:
            _expect(player.stdout, "ready", contender)
        processes = [psutil.Process(player.pid) for player in players]
        before, start = cpu_seconds(processes, hub.process.pid), time.monotonic()
        for player in players:
            print(file=player.stdin, flush=True)
        waiting, samples = [player.stdout for player in players if player.stdout], list[float]()
        while waiting:
            ended = select.select(waiting, [], [], _SAMPLE_SECONDS)[0]
            seconds = time.monotonic() - start
            if not (ended and samples) and len(waiting) == len(players):
                samples.append(sum(map(megabytes, processes)))
            for output in ended:
                _expect(output, "done", contender)
                waiting.remove(output)
        used = by_kind(before, cpu_seconds(processes, hub.process.pid))
    return Speed(
        course.timed_episodes * _CLICKS / seconds,
        statistics.mean(samples) / len(course.seats),
        max(samples) / len(course.seats),
        {name: 1000 * each / course.timed_episodes for name, each in used.items()},
    )


def print_speeds(found: dict[str, list[Speed]]) -> None:
    """Medians of each contender's rounds. A ratio is the first's figure over the row's."""
    first = next(iter(found.values()))

    def cells(read: Callable[[Speed], float], rounds: list[Speed]) -> tuple[str, str]:
        ratios = [read(ours) / read(each) for each, ours in zip(rounds, first, strict=False)]
        spread = f"{min(ratios):.2f}–{max(ratios):.2f}" if len(ratios) > 1 else "one round"
        ratio = "" if rounds is first else f"{statistics.median(ratios):.2f}× ({spread})"
        return f"{statistics.median(map(read, rounds)):.3g}", ratio

    print_heading("", *(text for name in _COLUMNS for text in (name, "`Engine`'s are")))
    for name, rounds in found.items():
        print_row(name, *(cell for read in _COLUMNS.values() for cell in cells(read, rounds)))

    print_heading("CPU ms an episode", *found)
    for kind in KINDS:
        row = []
        for rounds in found.values():
            share = statistics.median(each.cpu[kind] / each.cpu[ALL] for each in rounds)
            used = statistics.median(each.cpu[kind] for each in rounds)
            row.append(f"{used:,.0f}" + ("" if kind == ALL else f" ({share:.1%})"))
        print_row(kind, *row)


@contextmanager
def _player(contender: Contender, job: dict[str, Any]) -> Iterator["subprocess.Popen[str]"]:
    with subprocess.Popen(
        [contender.python, "-P", str(_SCRIPT), contender.function],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        env=os.environ | {"PYTHONPATH": str(contender.source)},
    ) as process:
        print(json.dumps(job), file=process.stdin, flush=True)
        yield process


def _expect(output: IO[str] | None, word: str, contender: Contender) -> None:
    if output is None or output.readline().strip() != word:
        raise Unavailable(f"{contender.name} failed: its error is above")


def _write_programs(folder: Path) -> Path:
    """The engine's Chromium, which looks up no outside host; and a browser for setups to start."""
    options = launch_options()
    rules = (flag for flag in options["args"] if flag.startswith("--host-resolver-rules"))
    command = shlex.join([options.get("executable_path", "chromium"), *rules])
    for name, line in {"chromium": f'exec {command} "$@"', "google-chrome": ""}.items():
        (folder / name).write_text(f"#!/bin/sh\n{line}\n")
        (folder / name).chmod(0o755)
    return folder
