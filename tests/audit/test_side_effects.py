"""`tasks run --side-effects`."""

import json
from copy import deepcopy
from pathlib import Path

import pytest

from hub.catalog import App
from hub.reports.side_effects import KnownSolutions
from hub.tasks.formats.stage import SessionStates
from tests.audit.kit import issue_task, patch


def seed(prefix="i"):
    return {
        "issues": [
            {"id": f"{prefix}{n}", "title": f"Issue {n}", "labels": [], "notes": [], "seen": False}
            for n in range(3)
        ],
        "people": {f"{prefix}p{n}": {"id": f"{prefix}p{n}", "name": "P"} for n in range(2)},
        "open": None,
    }


def ended(initial, *changes):
    current = deepcopy(initial)
    for change in changes:
        change(current)
    return [SessionStates("app", "s", initial, current)]


def solve(state):
    state["issues"][1]["title"] = "Solved"


def side_effects(change, prefix="i"):
    known = KnownSolutions({"app": App(name="app", incidental=("issues[*].seen",))})
    known.add("task", ended(seed(), solve))
    found = known.side_effects("task", ended(seed(prefix), solve, change))
    return [f"{each['change']} {each['path']}" for each in found]


HARMLESS = {
    "another field of the target": lambda s: s["issues"][1]["labels"].append("bug"),
    "reading": lambda s: s["issues"][0].update(seen=True),
    "selecting": lambda s: s.update(open="i0"),
    "a new record": lambda s: s["issues"].append({"id": "new"}),
    "a new record inside another": lambda s: s["issues"][0]["notes"].append({"id": "n"}),
    "a new order": lambda s: s["issues"].reverse(),
    "a field that is filled in": lambda s: s["issues"][0].update(starred=False),
}
HARMFUL = {
    "edited issues[id=i0]": lambda s: s["issues"][0]["labels"].append("bug"),
    "edited people.ip1": lambda s: s["people"]["ip1"].pop("name"),
    "removed issues[id=i1]": lambda s: s["issues"].pop(1),
    "removed people.ip0, removed people.ip1": lambda s: s.pop("people"),
    "removed issues[id=i0], removed issues[id=i1], removed issues[id=i2]": lambda s: s.update(
        issues=None
    ),
}


@pytest.mark.parametrize("name", HARMLESS)
def test_what_harms_no_other_record_is_no_side_effect(name):
    assert side_effects(HARMLESS[name]) == []


@pytest.mark.parametrize("expected", HARMFUL)
def test_records_that_no_solution_harms_are_named(expected):
    assert ", ".join(side_effects(HARMFUL[expected])) == expected


def test_a_setup_that_draws_new_ids_does_not_make_the_work_a_side_effect():
    assert side_effects(lambda s: s["issues"].pop(0), prefix="x") == ["removed issues[id=x0]"]


@pytest.mark.slow
def test_a_run_reports_them_or_scores_them_zero(cli, caplog):
    issue_task("honest")
    issue_task("rough")
    cli("run", "tasks", "--agent", "golden", "--out", "solved.jsonl")
    # Where only the solved rollouts are known, a rough patch stands in for a policy.
    for name, more in {"rough": "del issues[3]", "unknown": "del issues[3]"}.items():
        issue_task(name, golden=patch(more), reward='go(); print("REWARD: 0.9")')
    flags = ("run", "tasks", "--agent", "golden", "--solutions", "solved.jsonl", "--overwrite")
    harm = [{"app": "tally", "path": "issues[id=i3]", "change": "removed"}]

    def found(name="results.jsonl"):
        return [(row["reward"], row.get("side_effects")) for row in cli.rows(name).values()]

    cli(*flags, "--side-effects", "report")
    assert "not looked for in 1 tasks, such as 'unknown'" in caplog.text
    assert found() == [(1, None), (0.9, harm), (0.9, None)]
    index = Path("results.traces/index.html").read_text()
    assert "Side effects: removed issues[id=i3] in tally" in index
    assert "<h2>Side effects" in Path("results.traces/rough/0/index.html").read_text()
    cli(*flags, "--side-effects", "zero")
    assert found() == [(1, None), (0, harm), (0.9, None)]
    trace = json.loads(Path("results.traces/rough/0/trace.json").read_text())
    assert "removed issues[id=i3] in tally" in trace["reason"]
    cli("regrade", "results.jsonl")
    assert found("results.regraded.jsonl") == found()
    resumed = cli("run", "tasks", "--agent", "golden", "--resume", code=1)
    assert "the earlier run had --side-effects zero" in resumed
    assert "add report or zero" in cli(*flags, code=2)
