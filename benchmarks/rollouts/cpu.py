"""Where a contender's CPU time goes. The threads that all rollouts share limit it on many cores."""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import psutil

ALL = "All"
_RENDERERS = "Renderers"
_LOOP = "The Python loop"
_HUB = "The hub's loop"
_MAIN = "The busiest Chromium's main thread"
_COMPOSITOR = "Its compositor"
_OTHER = "Its busiest other thread"
KINDS = (ALL, _RENDERERS, _MAIN, _COMPOSITOR, _OTHER, _LOOP, _HUB)

#: Seconds by kind, and for a shared thread by its id too.
Used = dict[tuple[str, int], float]


def cpu_seconds(players: Iterable[psutil.Process], hub_pid: int) -> Used:
    used: Used = defaultdict(float)
    hub, machine = psutil.Process(hub_pid), psutil.cpu_times()
    # A sandbox's processes are never counted to their parents, so it is the whole machine's.
    whole = machine.user + machine.nice + machine.system + machine.irq + machine.softirq
    used[ALL, 0] = whole - sum(psutil.Process().cpu_times()[:2])
    for root, kind in [(hub, _HUB), *((player, _LOOP) for player in players)]:
        used[kind, root.pid] = _threads(root)[root.pid]
        for process in (root, *root.children(recursive=True)):
            with suppress(psutil.Error, OSError):
                command = " ".join(process.cmdline())
                if "--type=renderer" in command or _forks_renderers(command):
                    # With that of its children which have ended.
                    used[_RENDERERS, 0] += sum(process.cpu_times()[:4])
                elif "--remote-debugging-pipe" in command or "--type=" in command:
                    for thread, seconds in _threads(process).items():
                        used[_kind(process.pid, thread, command), thread] = seconds
    return used


def by_kind(before: Used, after: Used) -> dict[str, float]:
    """The seconds between two readings. Of several threads of a kind, the busiest's."""
    most = dict.fromkeys(KINDS, 0.0)
    for (kind, thread), seconds in after.items():
        most[kind] = max(most[kind], seconds - before.get((kind, thread), 0))
    return most


def _forks_renderers(command: str) -> bool:
    return "--type=zygote" in command and "--no-zygote-sandbox" not in command


def _threads(process: psutil.Process) -> dict[int, float]:
    return {thread.id: thread.user_time + thread.system_time for thread in process.threads()}


def _kind(pid: int, thread: int, command: str) -> str:
    if thread == pid and "--type=" not in command:
        return _MAIN
    name = Path(f"/proc/{pid}/task/{thread}/comm").read_text()
    return _COMPOSITOR if name.startswith("VizCompositor") else _OTHER
