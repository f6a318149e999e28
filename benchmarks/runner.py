"""`python -m benchmarks.runner`: what the task runner adds to a rollout.

The same three scripts run through the runner, and bare against the same hub. The difference is
everything else: the episode, its fork and seal, the private folders, the sandbox and the trace.
"""

import asyncio
import json
import os
import platform
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import click

from benchmarks.report import figure, print_heading, print_row
from benchmarks.states import Workload
from hub.agents.players import load_agent
from hub.agents.runner import Attempt, play
from hub.launch import launch_hub
from hub.sandbox import Isolation
from hub.tasks import Engine
from hub.tasks.options import RunOptions

_PLACEHOLDER, _SID_FILE = "__CUA_GYM_DRIVE_URL__", "/tmp/task_web_sid"
_PRELUDE = f"""import asyncio
import json, os, urllib.request, uuid
def call(route, body=None):
    url = f"{_PLACEHOLDER}/{{route}}?sid={{open('{_SID_FILE}').read()}}"
    return json.load(urllib.request.urlopen(url, body))
"""
_SCRIPTS = {
    "initial_setup.py": f"""open("{_SID_FILE}", "w").write(str(uuid.uuid4()))
call("post", open(os.path.join(os.path.dirname(__file__), "seed.bin"), "rb").read())
""",
    "golden_patch.py": """state = call("go")["current_state"] | {"solved": True}
call("post", json.dumps({"action": "set_current", "state": state}).encode())
""",
    "reward.py": """print("REWARD:", float("solved" in call("go")["current_state"]))\n""",
}


@click.command(context_settings={"show_default": True})
@click.option("--rollouts", default=10, type=click.IntRange(1), help="In each round.")
@click.option("--rounds", default=5, type=click.IntRange(1))
@click.option("--state-bytes", default=19_000, type=click.IntRange(1000), help="The seed's size.")
def main(rollouts: int, rounds: int, state_bytes: int) -> None:
    """Each rollout has a setup of its own, so none of the work is shared."""
    print(f"{os.cpu_count()} cores, {platform.platform()}, Python {platform.python_version()}")
    print_heading("Isolation", "Runner, ms", "Bare scripts, ms", "Overhead, ms (range)", "Ratio")
    seed = b"".join(Workload.make(state_bytes).body("set")[1])
    modes: tuple[Isolation, ...] = ("auto", "rewrite")
    with tempfile.TemporaryDirectory() as scratch, launch_hub() as hub:
        folder = Path(scratch)
        _write_scripts(folder / "task", seed, {})
        bare = {_PLACEHOLDER: f"{hub.url}/drive", _SID_FILE: str(folder / "sid")}
        _write_scripts(folder / "bare", seed, bare)
        for mode in modes:
            options = RunOptions(url=hub.url, token=hub.token, isolation=mode)
            name, pairs = asyncio.run(_rounds(folder, options, rollouts, rounds))
            costs = [whole - scripts for whole, scripts in pairs]
            print_row(
                name,
                *(figure(median(side)) for side in zip(*pairs, strict=True)),
                f"{median(costs):.0f} ({min(costs):.0f} to {max(costs):.0f})",
                f"{median(whole / scripts for whole, scripts in pairs):.2f}×",
            )


def _write_scripts(folder: Path, seed: bytes, changes: dict[str, str]) -> None:
    folder.mkdir()
    (folder / "seed.bin").write_bytes(seed)
    (folder / "task.json").write_text(json.dumps({"instruction": "Solve it."}))
    for name, body in _SCRIPTS.items():
        text = _PRELUDE + body
        for old, new in changes.items():
            text = text.replace(old, new)
        (folder / name).write_text(text)


async def _rounds(
    folder: Path, options: RunOptions, rollouts: int, rounds: int
) -> tuple[str, list[tuple[float, float]]]:
    """How the scripts were isolated, and each round's times with and without the runner."""
    async with Engine(folder / "task", options=options, capacity=1) as engine:
        pairs = [
            (await _through_runner(engine, rollouts, folder), _bare(folder, rollouts))
            for _ in range(rounds + 1)
        ]
        # The first is a warm-up.
        return "bubblewrap" if (await engine.start()).sandbox.confines else "rewrite", pairs[1:]


async def _through_runner(engine: Engine, count: int, folder: Path) -> float:
    """Milliseconds a rollout."""
    (task,) = engine.tasks.values()
    plan = [(task, [Attempt(number, "golden", load_agent("golden"))]) for number in range(count)]
    start = time.perf_counter()
    async for played in play(engine, plan, folder / "traces"):
        if played.trace.outcome.reward != 1:
            raise click.ClickException(f"a rollout went wrong: {played.trace.outcome}")
    return 1000 * (time.perf_counter() - start) / count


def _bare(folder: Path, count: int) -> float:
    start = time.perf_counter()
    for _ in range(count):
        for name in _SCRIPTS:
            output = subprocess.check_output([sys.executable, folder / "bare" / name], env={})
        if output.strip() != b"REWARD: 1.0":
            raise click.ClickException(f"the bare scripts went wrong: {output!r}")
    return 1000 * (time.perf_counter() - start) / count


if __name__ == "__main__":
    main()
