"""Bundles whose task is to close one of four issues."""

from pathlib import Path

from tests.tasks.kit import bundle

ISSUES = [{"id": f"i{n}", "title": f"Issue {n}", "status": "open"} for n in range(4)]
READ = 'reply = go(); before, after = reply["initial_state"], reply["current_state"]\n'
LAX = READ + 'print("REWARD:", float(any(i["status"] == "done" for i in after["issues"])))'
STRICT = READ + 'before["issues"][1]["status"] = "done"; print("REWARD:", float(before == after))'


def patch(more=""):
    solve = 'state = go()["current_state"]; issues = state["issues"]; issues[1]["status"] = "done"'
    return f'{solve}\n{more}\npost("set_current", state)'


def issue_task(name, reward=LAX, **parts):
    parts = {"seed": {"issues": ISSUES}, "golden": patch()} | parts
    return bundle(Path("tasks"), name, reward=reward, **parts)
