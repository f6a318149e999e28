"""Closing a reward's holes with nothing but the audit's page."""

from contextlib import suppress
from copy import deepcopy
from pathlib import Path

import pytest

from hub.audit.guard import guards_of, script_lines
from hub.audit.solution import SolvedSession
from tests.audit.kit import ISSUES, LAX, READ, issue_task, patch
from tests.tasks.kit import write_files
from tests.tasks.test_explanations import expect, press

MODULE = f"""
from hub.tasks import Variant
APPS = ["tally_mock"]
def variants():
    return {{"train": [Variant(name="note", instruction="Add a note to Issue 1.")]}}
def setup(variant, sessions):
    sessions["tally_mock"].set({{"title": "Notes", "count": 0, "issues": {ISSUES}, "notes": []}})
def golden(variant, sessions):
    state = sessions["tally_mock"].read().current_state
    state["notes"].append({{"id": __import__("uuid").uuid4().hex, "issueId": "i1", "text": "Hi"}})
    sessions["tally_mock"].set_current(state)
def evaluate(variant, sessions):
    return bool(sessions["tally_mock"].read().current_state["notes"])
"""


def copied_from(page):
    page.goto(Path("audit-report/index.html").resolve().as_uri())
    lines = page.locator("pre")
    press(page, lines)
    return page.evaluate("getSelection().toString()").rstrip("\n") + "\n"


def test_the_pages_lines_close_a_scripts_holes(cli, page):
    issue_task("lax")
    cli.audit("--mutants", 6, code=1)
    lines = copied_from(page)
    expect(page.get_by_role("heading", name="The reward does not check")).to_have_count(3)
    expect(page.get_by_text("stop 4 of the 4 mutants")).to_be_visible()
    assert '"issues[id=i1].status"' in lines
    issue_task("lax", LAX.replace(READ, READ + lines))
    assert cli.audit("--mutants", 6)["lax"]["survivors"] == []


@pytest.mark.slow
def test_the_pages_lines_close_a_modules_holes(cli, page):
    write_files(Path("tasks/lax"), {"task.py": MODULE})
    assert "wrong_target" in cli.audit(code=1)["lax/note"]["reason"]
    head = "def evaluate(variant, sessions):\n"
    write_files(Path("tasks/lax"), {"task.py": MODULE.replace(head, head + copied_from(page))})
    assert cli.audit()["lax/note"]["result"] == "pass"
    cli("verify", "tasks")


@pytest.mark.slow
def test_a_solution_that_scores_0_says_what_failed_and_links_its_trace(cli, page):
    asks = READ + "from hub.client import Changes\nfrom hub.tasks import Rubric\n"
    asks += 'done = (changes := Changes(before, after)).edited("issues[id=i1].status", to="done")\n'
    naive = 'Rubric(required={"done": done, "nothing else": not changes.others()}).report()'
    golden = patch('issues[1]["closedAt"] = time.time()')
    issue_task("naive", asks + naive, golden=golden)
    cli.audit("--keep-traces", "failures", code=1)
    lines = copied_from(page)
    expect(page.locator(".reason")).to_contain_text(
        "Failed checks: nothing else. "
        "Other changes that the reward found: added issues[id=i1].closedAt"
    )
    press(page, page.get_by_role("link", name="The solution's trace"))
    expect(page.get_by_role("heading", name="Changes in tally")).to_be_visible()
    issue_task("naive", asks + lines + 'print("REWARD:", float(done))', golden=golden)
    assert cli.audit("--mutants", 6)["naive"]["result"] == "pass"


def test_the_lines_allow_other_new_ids_and_no_other_work(capsys):
    seed = {
        "lists": {name: {"id": name, "cardIds": [f"{name}-card"]} for name in ('a"1', "b2")},
        "cards": [{"id": 'a"1-card', "title": "One"}, {"id": "b2-card", "title": "Two"}],
        "votes": {},
        "ui": {},
    }

    def played(prefix, into='a"1', titles=("Red", "Blue")):
        state = deepcopy(seed)
        state["cards"].reverse()
        for title in titles:
            state["cards"].append({"id": (id := prefix + title), "title": title, "in": into})
            state["lists"][into]["cardIds"].insert(0, id)
            state["votes"][id] = 1
        return state

    session = SolvedSession("app", seed, played("x-"), ["ui"])
    lines = script_lines(guards_of({session: ["ui", "absent"]}))

    def is_stopped(state):
        with suppress(SystemExit):
            exec(lines, {"reply": {"initial_state": seed, "current_state": state}})
        return capsys.readouterr().out == "REWARD: 0.0\n"

    assert "absent" not in lines
    allowed = (seed, played("y-") | {"ui": {"open": 1}}, played("y-", titles=["Red"]))
    assert not any(map(is_stopped, allowed))
    harmed = played("y-")
    del harmed["cards"][0]
    assert all(map(is_stopped, (harmed, played("y-", "b2"), played("y-", titles=["Red", "Tan"]))))
