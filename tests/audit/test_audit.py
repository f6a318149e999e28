"""`tasks audit`, on real reward scripts."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from hub.reports.exclusions import read_exclusions
from tests.audit.kit import ISSUES, LAX, READ, STRICT, issue_task, patch
from tests.tasks.kit import ROOT

SAMPLES = Path(__file__).with_name("samples")


def kinds(entry):
    return {survivor["kind"] for survivor in entry["survivors"]}


def test_a_lax_reward_fails_with_each_kind_and_a_strict_one_passes(cli):
    issue_task("lax")
    issue_task("strict", STRICT)
    issue_task("unsolved", golden=None)
    found = cli.audit(code=1)
    assert kinds(found["lax"]) == {"vandal", "spray", "wrong_target"}
    assert (found["strict"]["result"], found["strict"]["survivors"]) == ("pass", [])
    assert {mutant["kind"] for mutant in found["strict"]["caught"]} > kinds(found["lax"])
    assert found["unsolved"]["reason"] == "has no golden patch or oracle"
    assert read_exclusions(Path("audit-report/exclude.txt")) == {"lax"}
    assert "also deletes 3 of issues[*]" in Path("audit-report/index.html").read_text()
    sample = json.loads((SAMPLES / "report-1.json").read_text())
    assert json.loads(Path("audit-report/report.json").read_text()) == sample


def test_a_reward_that_the_mutants_would_not_reach_does_not_pass(cli):
    """On each of these, every mutant would score 0 or nothing, and so seem to be caught."""
    marked = 'go(); print("REWARD:", float(os.path.exists("/tmp/mark")))'
    issue_task("file", marked, golden=patch('open("/tmp/mark", "w")'))
    issue_task("zero", 'go(); print("REWARD: 0")')
    lost = READ + 'len(after["issues"]) < 4 and post("no_such_action", {})\n'
    issue_task("call", lost + STRICT)
    found = cli.audit("--mutants", 5, code=1)
    assert {entry["result"] for entry in found.values()} == {"error"}
    assert "its end state alone scores 0" in found["file"]["reason"]
    assert "no more than the margin" in found["zero"]["reason"]
    assert "a mutant got no score (tally: also deletes" in found["call"]["reason"]


def test_a_solution_may_come_from_a_run(cli):
    folder = issue_task("one", LAX, seed={"issues": ISSUES, "title": "<b>Bold</b>"})
    cli("run", "tasks", "--agent", "golden")
    (folder / "golden_patch.py").unlink()
    issue_task("one", STRICT, golden=None)
    found = cli.audit("--from", "results.jsonl", "--mutants", 5)["one"]
    assert (found["result"], found["solution"], len(found["caught"])) == ("pass", "rollout 0", 5)
    issue_task("two")
    refusal = cli("audit", "tasks/two", "--from", "results.jsonl", code=1)
    assert "has no rollout of these tasks" in refusal


@pytest.mark.parametrize("margin", ["1", "-0.1", "nan"])
def test_a_margin_that_would_decide_every_mutant_is_refused(cli, margin):
    assert "--margin" in cli("audit", "tasks", "--margin", margin, code=2)


@pytest.mark.slow
@pytest.mark.timeout(900)
def test_every_example_passes(cli):
    found = cli.audit(path=ROOT / "examples")
    hosted = {
        name: e["result"]
        for name, e in found.items()
        if "of the kind" not in str(e["reason"]) and not str(e["reason"]).startswith("needs ")
    }
    assert len(hosted) >= 11
    assert set(hosted.values()) == {"pass"}


@pytest.mark.slow
def test_the_benchmark_runs():
    argv = [sys.executable, "-m", "benchmarks.audit", "--rounds=1"]
    assert "| 19 KB | 13 |" in subprocess.check_output(argv, cwd=ROOT, text=True)
