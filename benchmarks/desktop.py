"""A Calc rollout, beside the same program started bare under Xvfb and driven by pyautogui.

python -m benchmarks.desktop
"""

import argparse
import asyncio
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import psutil

from hub.desktop import fittings
from hub.tasks import Engine

TASK = Path(__file__).parents[1] / "examples/calc-order-total"
SIZE = 1920, 1080
STEPS = (("click", 400, 400), ("write", "12\n"), ("press", "right"), ("write", "pears\n"))
#: It has OSWorld's pause after each action. Its first line tells when it first saw the window,
#: which is blank then, and when the picture last changed, which only hindsight can know.
_BARE_AGENT = f"""
import io, sys, time
sys.modules["mouseinfo"] = None
import pyautogui
from PIL import ImageGrab
def look():
    ImageGrab.grab().save(io.BytesIO(), "png")
    print(flush=True)
last = ImageGrab.grab()
shown = drawn = time.monotonic()
while (now := time.monotonic()) < drawn + 3:
    if (picture := ImageGrab.grab()) != last:
        last, drawn = picture, now
    time.sleep(0.1)
print("ready", shown, drawn)
look()
for _ in sys.stdin:
    for name, *arguments in {STEPS}:
        getattr(pyautogui, name)(*arguments)
        time.sleep(2)
        look()
"""
_BARE_START = """
openbox &
"$0" -c "$(sed 's|/home/user/||' "$1")"
libreoffice --nologo --calc order.xlsx >/dev/null 2>&1 &
until xdotool search --onlyvisible --name order.xlsx >/dev/null; do sleep 0.1; done
exec "$0" -c "$2"
"""


class Figures(NamedTuple):
    first_screenshot: float
    #: A rollout takes no screenshot of a window that is still being drawn.
    first_window: float
    megabytes: float
    steps_a_second: float


def _megabytes(processes: Iterable[psutil.Process]) -> float:
    total = 0
    for process in processes:
        with suppress(psutil.Error):
            total += process.memory_full_info().pss
    return total / 1e6


def _started() -> set[psutil.Process]:
    return set(psutil.Process().children(recursive=True))


@contextmanager
def _bare_desktop() -> Iterator["subprocess.Popen[bytes]"]:
    """It has the same settings as a rollout's, so that it too meets no dialog."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home, ExitStack() as running:
        (profile := Path(home, ".config/libreoffice/4/user")).mkdir(parents=True)
        settings = Path(fittings.__file__).with_name("files") / "etc/libreoffice.xcu"
        (profile / "registrymodifications.xcu").write_bytes(settings.read_bytes())
        Path(home, ".Xauthority").touch()

        def start(*argv: str | Path, **env: str) -> "subprocess.Popen[bytes]":
            process = subprocess.Popen(
                argv,
                cwd=home,
                env={"PATH": os.defpath, "HOME": home, "SAL_USE_VCLPLUGIN": "gtk3", **env},
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                process_group=0,
            )
            running.enter_context(process)
            running.callback(os.killpg, process.pid, 15)
            return process

        screen = "{}x{}x24".format(*SIZE)
        server = start("Xvfb", "-displayfd", "1", "-noreset", "-screen", "0", screen)
        assert server.stdout
        display = f":{int(server.stdout.readline())}"
        setup = TASK / "initial_setup.py"
        yield start("sh", "-c", _BARE_START, sys.executable, setup, _BARE_AGENT, DISPLAY=display)


def _await_screenshots(agent: "subprocess.Popen[bytes]", count: int) -> None:
    assert agent.stdout
    while count:
        if not (line := agent.stdout.readline()):
            raise SystemExit("the bare desktop ended")
        count -= line == b"\n"


def bare(rounds: int, at_once: int, laps: int) -> Figures:
    firsts, windows = [], []
    for _ in range(rounds):
        began = time.monotonic()
        with _bare_desktop() as agent:
            assert agent.stdout
            _, shown, drawn = next(s for s in agent.stdout if s.startswith(b"ready")).split()
            windows.append(float(shown) - began)
            firsts.append(float(drawn) - began)
    with ExitStack() as desktops:
        agents = [desktops.enter_context(_bare_desktop()) for _ in range(at_once)]
        for agent in agents:
            _await_screenshots(agent, 1)
        time.sleep(2)
        assert agent.stdin
        began = time.monotonic()
        os.write(agent.stdin.fileno(), b"\n" * laps)
        _await_screenshots(agent, laps * len(STEPS))
        rate = laps * len(STEPS) / (time.monotonic() - began)
        first, window = map(statistics.median, (firsts, windows))
        return Figures(first, window, _megabytes(_started()) / at_once, rate)


async def ours(rounds: int, at_once: int, laps: int) -> Figures:
    async with Engine(TASK, viewport=SIZE, capacity=at_once, max_steps=None) as engine:
        await engine.start()
        before, firsts = _started(), []
        own = _megabytes([psutil.Process()])
        for _ in range(rounds):
            began = time.monotonic()
            (rollout,) = await engine.group(TASK.name)
            async with rollout:
                assert (await rollout.observe()).screenshot, rollout.failure
                firsts.append(time.monotonic() - began)
        rollouts = await engine.group(TASK.name, at_once)
        await asyncio.gather(*(each.observe() for each in rollouts))
        await asyncio.sleep(2)
        began = time.monotonic()
        for name, *arguments in STEPS * laps:
            code = f"pyautogui.{name}({', '.join(map(repr, arguments))})"
            seen = await rollouts[0].step(f"```python\n{code}\n```", dialect="pyautogui")
            assert (seen.done, seen.action_error) == (False, None), seen
        rate = laps * len(STEPS) / (time.monotonic() - began)
        held = _megabytes([psutil.Process(), *(_started() - before)]) - own
        return Figures(first := statistics.median(firsts), first, held / at_once, rate)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--at-once", type=int, default=6)
    parser.add_argument("--laps", type=int, default=6, help="times through the four steps")
    flags = vars(parser.parse_args())
    mine, theirs = asyncio.run(ours(**flags)), bare(**flags)
    names = (
        "Seconds until a screenshot shows the whole program",
        "The same, against the bare one's first, blank screenshot",
        "MB a rollout (PSS)",
        "Steps a second",
    )
    print("| | cua-hub | Bare | Ratio |\n|---|---|---|---|")
    for name, a, b in zip(names, mine, theirs, strict=True):
        print(f"| {name} | {a:.3g} | {b:.3g} | {a / b:.2f}× |")


if __name__ == "__main__":
    main()
