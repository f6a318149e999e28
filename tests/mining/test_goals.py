"""What a goal accepts, and how one is learnt from two plays."""

from copy import deepcopy

import pytest

from hub import HubError
from hub.mining.incidental import screen_paths, work_in
from hub.mining.learning import goal_from
from hub.mining.names import Names
from hub.mining.view import Rejected, Step
from hub.tasks import Goal

SEED = {
    "notes": [
        {"id": "n1", "title": "Rent", "tags": ["home"], "read": False, "updatedAt": "2020-01-01"},
        {"id": "n2", "title": "Visa", "tags": [], "read": False, "updatedAt": "2020-01-01"},
    ],
    "activityLog": [],
    "currentUser": {"id": "u1", "name": "Ines"},
    "filters": {"tag": None},
    "theme": "light",
}
TYPED = Step(kind="type", label="Title", text="Kelp plan")


def after(change, play=0):
    state = deepcopy(SEED)
    change(state, play)
    return state


def learnt(change, *steps):
    incidental = screen_paths(SEED)
    works = (work_in(SEED, after(change, play), incidental) for play in (1, 2))
    goal = goal_from(*works, steps, Names(SEED))
    goal.allowed += incidental
    return goal


def scores(goal, change, answer=None):
    return goal.score(SEED, after(change, 3), answer).reward


def rename(state, play, at=0, title="Kelp plan"):
    state["notes"][at] |= {"title": title, "updatedAt": f"2030-01-0{play}T09:00"}
    state["activityLog"].append({"id": play, "text": "renamed"})


def create(state, play, **fields):
    made = {"id": f"x{play}", "title": "Kelp plan", "folder": "sent", "color": "red", "order": 3}
    state["notes"].append(made | {"number": "N-3", "at": play} | fields)


def test_times_logs_and_looking_around_cost_nothing():
    goal = learnt(rename, TYPED)
    assert [(want.path, want.value) for want in goal.wanted] == [
        ("notes[id=n1].title", "Kelp plan")
    ]

    def roundabout(state, play):
        rename(state, play, title="<p>Kelp plan</p>\n")
        state["notes"][1]["read"], state["filters"]["tag"], state["theme"] = True, "home", "dark"
        state["notes"].reverse()

    assert scores(goal, roundabout) == 1


@pytest.mark.parametrize(
    "wrong",
    [
        lambda s, p: None,
        lambda s, p: rename(s, p, at=1),
        lambda s, p: rename(s, p, title="Kelp"),
        lambda s, p: (rename(s, p), s["notes"].pop()),
        lambda s, p: (rename(s, p), s["notes"][0]["tags"].clear()),
        lambda s, p: (rename(s, p), s["currentUser"].update(name="X")),
        lambda s, p: s.update(notes=7),
    ],
)
def test_wrong_work_scores_0(wrong):
    assert scores(learnt(rename, TYPED), wrong) == 0


def test_a_new_record_is_held_to_what_the_steps_decide():
    goal = learnt(create, TYPED)
    assert scores(goal, lambda s, p: create(s, p, color="blue", order=9, number="N-4")) == 1
    assert scores(goal, lambda s, p: create(s, p, folder="drafts")) == 0
    assert scores(goal, lambda s, p: (create(s, p), create(s, p + 1))) == 0


def test_a_time_that_is_the_work_must_be_set():
    goal = learnt(lambda s, p: s["notes"][0].update(archivedAt=f"2030-01-0{p}"))
    assert scores(goal, lambda s, p: s["notes"][0].update(archivedAt="2031-05-05")) == 1
    assert scores(goal, lambda s, p: s["notes"][1].update(archivedAt="2031-05-05")) == 0


def test_a_log_that_alone_has_the_typed_text_is_the_work():
    def comment(state, play, text="Kelp plan"):
        state["activityLog"].append({"id": play, "text": text})
        state["notes"][0]["commentCount"] = 1

    assert scores(learnt(comment, TYPED), lambda s, p: comment(s, p, "Other")) == 0


@pytest.mark.parametrize(
    ("change", "step", "reason"),
    [
        (rename, Step(kind="type", label="PIN", text="Oak"), "not kept as it was typed"),
        (rename, Step(kind="click", label="Edit", anchor="Visa"), "another record"),
        (lambda s, p: s["notes"].pop(p - 1), Step(kind="click"), "change something else"),
        (lambda s, p: s["notes"][0].update(updatedAt=f"203{p}"), Step(kind="click"), "but times"),
    ],
)
def test_what_words_cannot_decide_is_rejected(change, step, reason):
    with pytest.raises(Rejected, match=reason):
        learnt(change, step)


def test_a_question_wants_its_answer_alone_and_no_change():
    goal = Goal(answer="Olu Bello")
    answers = ["“olu  bello”.", "Olu Bello or Wen Tao", None]
    assert [scores(goal, lambda s, p: None, answer) for answer in answers] == [1, 0, 0]
    assert scores(goal, rename, "Olu Bello") == 0


def test_a_misspelt_goal_is_refused():
    with pytest.raises(HubError, match="wnated"):
        Goal.of({"wnated": []})
