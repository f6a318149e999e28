"""`python -m benchmarks.runner`: the CPU time of a setup and of `finish`, with no browser."""

import json
import os
import platform
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path
from statistics import median

import click

from benchmarks.report import figure, print_heading, print_row
from benchmarks.states import Workload

_HERE = Path(__file__).parent
# As the dataset's scripts are written: the seed is in the setup's source.
_PRELUDE = """import json, os, shlex, subprocess, uuid
import requests
URL = "__CUA_GYM_DRIVE_URL__"
"""
_SETUP = """sid = str(uuid.uuid4())
open("/tmp/task_web_sid", "w").write(sid)
requests.post(f"{URL}/post?sid={sid}", json=BODY).raise_for_status()
assert requests.get(f"{URL}/go?sid={sid}").json()["initial_state"]
subprocess.Popen(shlex.split(f'google-chrome "{URL}/?sid={sid}"'))
"""
_REWARD = """found = requests.get(f"{URL}/go?sid={open('/tmp/task_web_sid').read()}").json()
print(f"REWARD: {0.5 * (found['current_state'] == found['initial_state'])}")
"""


@click.command(context_settings={"show_default": True})
@click.option("--rollouts", default=20, type=click.IntRange(1), help="In each round.")
@click.option("--rounds", default=5, type=click.IntRange(1))
@click.option("--state-bytes", default=19_000, type=click.IntRange(1000), help="The seed's size.")
@click.option(
    "--release",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="A checkout of another release, to compare with.",
)
def main(rollouts: int, rounds: int, state_bytes: int, release: Path | None) -> None:
    """Each rollout has a setup of its own. It needs Linux, with bubblewrap."""
    print(f"{os.cpu_count()} cores, {platform.platform()}, Python {platform.python_version()}")
    print_heading("Runner", "Isolation", "A setup, ms (range)", "`finish`, ms (range)")
    sources = {"This one": _HERE.parent} | ({release.name: release.resolve()} if release else {})
    with tempfile.TemporaryDirectory() as folder, ExitStack() as running:
        _write_task(Path(folder), state_bytes)
        players = {
            (name, isolation): running.enter_context(_player(source, folder, isolation, rollouts))
            for isolation in ("bubblewrap", "rewrite")
            for name, source in sources.items()
        }
        # They take turns, so that the machine's drift falls on all. The first round is a warm-up.
        costs = [list(map(_round, players.values())) for _ in range(rounds + 1)][1:]
    for labels, own in zip(players, zip(*costs, strict=True), strict=True):
        parts = zip(*own, strict=True)
        print_row(
            *labels, *(f"{figure(median(ms))} ({min(ms):.0f} to {max(ms):.0f})" for ms in parts)
        )


def _write_task(folder: Path, state_bytes: int) -> None:
    body = json.loads(b"".join(Workload.make(state_bytes).body("set")[1]))
    (folder / "task.json").write_text(json.dumps({"instruction": "Change nothing."}))
    (folder / "initial_setup.py").write_text(f"{_PRELUDE}BODY = {body!r}\n{_SETUP}")
    (folder / "reward.py").write_text(_PRELUDE + _REWARD)


def _player(source: Path, task: str, isolation: str, count: int) -> "subprocess.Popen[bytes]":
    return subprocess.Popen(
        [sys.executable, "-P", _HERE / "setups.py", task, isolation, str(count)],
        cwd=source,
        env=os.environ | {"PYTHONPATH": str(source)},
        bufsize=0,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
    )


def _round(player: "subprocess.Popen[bytes]") -> list[float]:
    assert player.stdin
    assert player.stdout
    player.stdin.write(b"\n")
    if not (line := player.stdout.readline()):
        raise click.ClickException("a runner failed, and has said why above")
    return list(json.loads(line))


if __name__ == "__main__":
    main()
