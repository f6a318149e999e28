"""Which mutants a reward lets through. The rewards here are plain functions of two states."""

import asyncio
from copy import deepcopy

import pytest

from hub.audit.mutants import FAILING
from hub.audit.solution import SolvedSession
from hub.audit.trial import Bounds, try_mutants
from hub.client import Changes

SEED = {
    "users": [{"id": f"u{n}", "name": f"User {n}"} for n in range(3)],
    "issues": [
        {"id": f"i{n}", "title": f"Issue {n}", "status": "open", "labels": [], "seen": False}
        for n in range(5)
    ],
    "comments": {"c1": {"id": "c1", "issueId": "i0", "text": "Old remark"}},
    "posts": {
        room: [{"postId": f"{room}{n}", "text": f"Said in {room}"} for n in range(2)]
        for room in ("hall", "yard", "loft")
    },
    "log": [{"id": "l1", "text": "Began the project"}],
    "ui": {"open": None},
}
NEW = {"id": "new", "title": "Fresh", "status": "open"}
REMARK = {"id": "c2", "issueId": "i1", "text": "Fresh"}
POST = {"postId": "p", "text": "Fresh"}


def audited(solve, reward, instruction="Do it to Issue 1.", **bounds):
    solved = deepcopy(SEED)
    solve(solved)
    # As an app does: it logs the work, and notes what was looked at.
    solved["log"].append({"id": "l2", "text": "Did something"})
    solved["issues"][3]["seen"], solved["ui"]["open"] = True, "i3"

    async def score(states):
        try:
            return float(reward(states["app"]))
        except LookupError as error:
            return repr(error)

    assert reward(solved) == 1
    untouched = deepcopy(solved)
    sessions = [SolvedSession("app", deepcopy(SEED), solved, ["issues[*].seen"])]
    tried = asyncio.run(
        try_mutants(sessions, instruction, score, solved=1, bounds=Bounds(**bounds))
    )
    assert solved == untouched
    return tried


def holes(tried):
    return {each.kind for each in tried if each.survived and each.kind in FAILING}


def strict(question):
    def reward(state):
        changes = Changes(SEED, state)
        return bool(question(changes)) and not changes.others("log", "ui", "issues[*].seen")

    return reward


def every_post(state):
    return [post for posts in state["posts"].values() for post in posts]


CASES = {
    "a field": (
        lambda s: s["issues"][1].update(status="done"),
        lambda s: any(issue["status"] == "done" for issue in s["issues"]),
        lambda c: c.edited("issues[id=i1].status", to="done"),
    ),
    "two fields": (
        lambda s: s["issues"][1].update(status="done", title="Fresh"),
        lambda s: any((i["status"], i["title"]) == ("done", "Fresh") for i in s["issues"]),
        lambda c: c.edited("issues[id=i1]", to={"status": "done", "title": "Fresh"}),
    ),
    "a label": (
        lambda s: s["issues"][1]["labels"].append("bug"),
        lambda s: any("bug" in issue["labels"] for issue in s["issues"]),
        lambda c: c.edited("issues[id=i1].labels", to=["bug"]),
    ),
    "a removal": (
        lambda s: s["issues"].pop(1),
        lambda s: len(s["issues"]) < 5,
        lambda c: c.removed("issues[id=i1]"),
    ),
    "a record under a parent": (
        lambda s: s["posts"]["yard"].append(POST),
        lambda s: any(post["text"] == "Fresh" for post in every_post(s)),
        lambda c: c.added("posts.yard", text="Fresh"),
    ),
    "a record that refers to the one named": (
        lambda s: s["comments"].update(c2=REMARK),
        lambda s: any(comment["text"] == "Fresh" for comment in s["comments"].values()),
        lambda c: c.added("comments", text="Fresh", issueId="i1"),
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_a_lax_reward_has_every_hole_and_a_strict_one_none(case):
    solve, lax, question = CASES[case]
    assert holes(audited(solve, lax)) == set(FAILING)
    tried = audited(solve, strict(question))
    assert holes(tried) == set()
    assert {each.kind for each in tried} >= set(FAILING)


def test_each_kind_is_told_from_the_others():
    solve = CASES["a field"][0]

    def done(state):
        return [issue["id"] for issue in state["issues"] if issue["status"] == "done"]

    def only_statuses(state):
        return not Changes(SEED, state).others("log", "ui", "issues[*].seen", "issues[*].status")

    assert holes(audited(solve, lambda s: done(s) == ["i1"])) == {"vandal"}
    assert holes(audited(solve, lambda s: "i1" in done(s) and only_statuses(s))) == {"spray"}
    assert holes(audited(solve, lambda s: len(done(s)) == 1 and only_statuses(s))) == {
        "wrong_target"
    }


def test_a_reward_that_counts_records_misses_an_overwrite():
    def reward(state):
        rest = all(state[key] == SEED[key] for key in ("users", "comments", "posts"))
        return rest and len(state["issues"]) == 6 and state["issues"][5]["title"] == "Fresh"

    (hole,) = [e for e in audited(lambda s: s["issues"].append(NEW), reward) if holes([e])]
    # The fifth was looked at, and the state refers to it.
    assert hole.summary == "app: also overwrites title of 4 of issues[*]"
    assert hole.changes[0] == {
        "app": "app",
        "path": "issues[id=i0].title",
        "old": "Issue 0",
        "new": "lorem ipsum",
    }


def test_a_change_that_does_not_count_is_a_note():
    tried = audited(CASES["a field"][0], strict(CASES["a field"][2]))
    notes = [each.summary for each in tried if each.survived]
    assert notes == ["app: leaves out log[id=l2]", "app: leaves out ui.open"]


def test_a_small_part_is_not_taken_for_a_wrong_target():
    def reward(state):
        changes = Changes(SEED, state)
        main = changes.added("posts.yard", text="Fresh")
        small = changes.edited("issues[id=i1].status", to="done")
        return 0.9 * bool(main) + 0.1 * small

    def solve(state):
        CASES["a field"][0](state)
        state["posts"]["yard"].append(POST)

    assert "wrong_target" not in holes(audited(solve, reward))


def test_the_margin_says_how_much_a_penalty_has_to_be():
    solve, _, question = CASES["a field"]

    def reward(state):
        changes = Changes(SEED, state)
        return question(changes) * (0.8 if changes.others("log", "ui", "issues[*].seen") else 1)

    assert holes(audited(solve, reward)) == {"vandal", "spray"}
    assert holes(audited(solve, reward, margin=0.1)) == set()


def test_a_reward_that_breaks_lets_nothing_through():
    tried = audited(
        CASES["a field"][0], lambda s: s["users"][0] and s["issues"][1]["status"] == "done"
    )
    broken = [each for each in tried if each.trouble]
    assert broken
    assert not any(each.survived for each in broken)


def test_mutants_are_bounded_repeatable_and_the_failing_kinds_come_first():
    solve, lax, _ = CASES["a field"]
    assert audited(solve, lax) == audited(solve, lax)
    few = audited(solve, lax, mutants=5)
    assert (len(few), holes(few)) == (5, set(FAILING))
