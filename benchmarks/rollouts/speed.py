"""Steps a second and memory a rollout, for the engine and for what it is compared with."""

import json
import os
import select
import shlex
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, chdir, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any

import psutil

from benchmarks.report import print_heading, print_row
from benchmarks.rollouts.workload import VIEWPORT, megabytes, write_tasks
from hub.browser.chromium import launch_options
from hub.browser.playwright.capture import capture_missing
from hub.errors import Unavailable
from hub.launch import launch_hub

_SCRIPT = Path(__file__).with_name("contender.py")
_ROOT = Path(__file__).parents[2]
_CLICKS = 15
_SAMPLE_SECONDS = 4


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
class Speed:
    steps_a_second: float
    megabytes_a_rollout: float


def measure(
    contender: Contender,
    bundles: Path,
    apps: Sequence[str],
    scratch: Path,
    seats: int,
    episodes: int,
) -> Speed:
    """The hub's CPU time counts, and its memory does not."""
    places = [{seat: apps[seat % len(apps)]} for seat in range(seats)]
    if contender.function == "engine":
        places = [{seat: app for place in places for seat, app in place.items()}]
    with ExitStack() as stack:
        with chdir(contender.source):
            hub = stack.enter_context(launch_hub("--apps", bundles))
        capture_missing(hub.url, hub.token, apps)
        job = {
            "url": hub.url,
            "token": hub.token,
            "tasks": str(write_tasks(scratch / "tasks", apps)),
            "chromium": str(_offline_chromium(scratch)),
            "viewport": VIEWPORT,
            "clicks": _CLICKS,
            "episodes": episodes,
            "keywords": contender.keywords,
        }
        players = [stack.enter_context(_player(contender, job | {"seats": p})) for p in places]
        for player in players:
            _expect(player.stdout, "ready", contender)
        start = time.monotonic()
        for player in players:
            print(file=player.stdin, flush=True)
        waiting, samples = [player.stdout for player in players if player.stdout], list[float]()
        while waiting:
            ended = select.select(waiting, [], [], _SAMPLE_SECONDS)[0]
            seconds = time.monotonic() - start
            if not (ended and samples) and len(waiting) == len(players):
                samples.append(sum(megabytes(psutil.Process(each.pid)) for each in players))
            for output in ended:
                _expect(output, "done", contender)
                waiting.remove(output)
    return Speed(seats * episodes * _CLICKS / seconds, statistics.mean(samples) / seats)


def print_speeds(found: dict[str, list[Speed]]) -> None:
    """Medians of each contender's rounds."""

    def cells(values: list[float], first: list[float]) -> tuple[str, str]:
        ratios = [value / base for value, base in zip(values, first, strict=False)]
        spread = f"{min(ratios):.2f}–{max(ratios):.2f}" if len(ratios) > 1 else "one round"
        ratio = "" if values is first else f"{statistics.median(ratios):.2f} ({spread})"
        return f"{statistics.median(values):.3g}", ratio

    steps = [[each.steps_a_second for each in rounds] for rounds in found.values()]
    sizes = [[each.megabytes_a_rollout for each in rounds] for rounds in found.values()]
    print_heading("", "Steps a second", "Ratio (range)", "MB a rollout", "Ratio (range)")
    for name, rates, size in zip(found, steps, sizes, strict=True):
        print_row(name, *cells(rates, steps[0]), *cells(size, sizes[0]))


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


def _offline_chromium(scratch: Path) -> Path:
    """The same Chromium as the others have, which looks up no outside host."""
    options = launch_options()
    rules = (flag for flag in options["args"] if flag.startswith("--host-resolver-rules"))
    command = shlex.join([options.get("executable_path", "chromium"), *rules])
    (script := scratch / "chromium").write_text(f'#!/bin/sh\nexec {command} "$@"\n')
    script.chmod(0o755)
    return script
