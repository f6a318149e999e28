"""`python -m benchmarks.audit`: how long `cua-hub tasks audit` takes on one task.

The time is the whole command's, from starting its hub to writing its report. It is set beside as
many bare runs of the same reward, which no audit could do without.
"""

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

from benchmarks.report import print_heading, print_row
from benchmarks.states import make_state
from hub.launch import launch_hub

_PLACEHOLDER, _SID_FILE = "__CUA_GYM_DRIVE_URL__", "/tmp/task_web_sid"
# As the dataset's scripts do, these import `requests`.
_PRELUDE = f"""import json, os, requests, uuid
def url(route):
    return f"{_PLACEHOLDER}/{{route}}?sid={{open('{_SID_FILE}').read()}}"
def solve(state):
    state["messages"][3]["starred"] = True
    state["messages"][5]["labels"].append("done")
    state["messages"].append({{"id": "new", "text": "A new message"}})
    del state["messages"][7]
    return state
"""
_SCRIPTS = {
    "initial_setup.py": f"""open("{_SID_FILE}", "w").write(str(uuid.uuid4()))
seed = json.load(open(os.path.join(os.path.dirname(__file__), "seed.json")))
requests.post(url("post"), json={{"action": "set", "state": seed}})
""",
    "golden_patch.py": """state = solve(requests.get(url("go")).json()["current_state"])
requests.post(url("post"), json={"action": "set_current", "state": state})
""",
    "reward.py": """reply = requests.get(url("go")).json()
print("REWARD:", float(solve(reply["initial_state"]) == reply["current_state"]))
""",
}


@click.command(context_settings={"show_default": True})
@click.option("--rounds", default=5, type=click.IntRange(1))
@click.option("--state-bytes", default=19_000, type=click.IntRange(3000), help="The seed's size.")
def main(rounds: int, state_bytes: int) -> None:
    """The task has four changes and a strict reward. The command has its default flags."""
    print(f"{os.cpu_count()} cores, {platform.platform()}, Python {platform.python_version()}")
    print_heading("State", "Mutants", "Audit, s (range)", "Bare rewards, s", "Ratio")
    with tempfile.TemporaryDirectory() as scratch, launch_hub() as hub:
        folder, seed = Path(scratch), json.dumps(make_state(state_bytes))
        _write_task(folder / "task", seed, {})
        bare = {_PLACEHOLDER: f"{hub.url}/drive", _SID_FILE: str(folder / "sid")}
        _write_task(folder / "bare", seed, bare)
        audits, rewards = [], []
        for _ in range(rounds):
            seconds, mutants = _audit(folder)
            audits.append(seconds)
            # The solution is scored twice: as it is played, and from its end state.
            rewards.append(_bare_rewards(folder / "bare", mutants + 2))
    print_row(
        f"{state_bytes // 1000} KB",
        str(mutants),
        f"{median(audits):.1f} ({min(audits):.1f} to {max(audits):.1f})",
        f"{median(rewards):.1f}",
        f"{median(a / b for a, b in zip(audits, rewards, strict=True)):.2f}×",
    )


def _write_task(folder: Path, seed: str, changes: dict[str, str]) -> None:
    folder.mkdir()
    (folder / "seed.json").write_text(seed)
    (folder / "task.json").write_text(json.dumps({"instruction": "Solve it."}))
    for name, body in _SCRIPTS.items():
        text = _PRELUDE + body
        for old, new in changes.items():
            text = text.replace(old, new)
        (folder / name).write_text(text)


def _audit(folder: Path) -> tuple[float, int]:
    """Its seconds, and how many mutants it tried."""
    argv = [sys.executable, "-m", "hub", "tasks", "audit", "task"]
    start = time.perf_counter()
    done = subprocess.run(argv, cwd=folder, capture_output=True, text=True, check=False)
    seconds = time.perf_counter() - start
    if done.returncode:
        raise click.ClickException(f"the audit did not pass: {done.stderr}")
    (task,) = json.loads((folder / "audit-report/report.json").read_bytes())["tasks"].values()
    return seconds, len(task["caught"]) + len(task["survivors"])


def _bare_rewards(folder: Path, count: int) -> float:
    def run(name: str) -> None:
        output = subprocess.check_output([sys.executable, folder / name], env={})
        if name == "reward.py" and output.strip() != b"REWARD: 1.0":
            raise click.ClickException(f"the bare reward went wrong: {output!r}")

    run("initial_setup.py")
    run("golden_patch.py")
    start = time.perf_counter()
    for _ in range(count):
        run("reward.py")
    return time.perf_counter() - start


if __name__ == "__main__":
    main()
