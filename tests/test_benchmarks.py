"""The benchmarks run to their end and fill their tables. No figure is judged."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


@pytest.mark.slow
def test_a_short_run_rewrites_the_tables_of_the_page(hub, tmp_path):
    page = Path(shutil.copy(ROOT / "docs/performance.md", tmp_path))
    effort = ["--rounds=1", "--seconds=0.05", "--episodes=3", "--large-episodes=2", "--sessions=5"]
    command = ["-m", "benchmarks", f"--other={hub.url}/drive", f"--page={page}", *effort]
    run = subprocess.run([sys.executable, *command], cwd=ROOT, capture_output=True, text=True)
    assert (run.returncode, run.stderr) == (0, "")
    text = page.read_text()
    assert "| 3 concurrent episodes | 19 KB | 1 |" in text
    assert "| Start-up, 5 and 50 sessions |" in text
    assert "400 concurrent" not in text
    assert text.endswith((ROOT / "docs/performance.md").read_text().rpartition("<!-- end -->")[2])


@pytest.mark.slow
def test_a_short_run_of_the_runner_prints_its_table():
    argv = [sys.executable, "-m", "benchmarks.runner", "--rollouts=1", "--rounds=1"]
    run = subprocess.run(argv, cwd=ROOT, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    assert "| This one | rewrite | " in run.stdout


@pytest.mark.slow
@pytest.mark.parametrize(
    ("command", "row"),
    [
        ("speed --playwright --at-once=2 --episodes=1 --rounds=1", "| Plain Playwright | "),
        ("crowd --rollouts=3 --clicks=1", "| 3 | 3 | "),
        ("walk --actions=3", "| drive | "),
        ("hostile --actions=150", "of which 0 went wrong"),
        ("memory --rollouts=5 --every=5", "| 5 | "),
    ],
)
def test_a_short_run_of_rollouts_prints_its_table(command, row):
    apps = ["--apps", ROOT / "tests/engine/apps", "drive"]
    argv = [sys.executable, "-m", "benchmarks.rollouts", *command.split(), *apps]
    run = subprocess.run(argv, cwd=ROOT, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    assert row in run.stdout
