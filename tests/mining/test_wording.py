"""How a control is told from the others, to someone who sees only the screen."""

import re
from random import Random

import pytest

from hub.mining import wording
from hub.mining.names import Names
from hub.mining.values import value_for
from hub.mining.view import Spot, Step, View

NAMES = Names({"orders": [{"id": 1, "number": "4500123"}, {"id": 2, "number": "4500124"}]})
BLANK = {"kind": "click", "role": "button", "path": 1, "left": 0, "point": (5, 5), "scroll": None}
BLANK |= dict.fromkeys(("caption", "icon", "type", "value", "href"), "")
BLANK |= {"texts": [], "options": [], "row": [], "is_on": None, "is_tooltip": False}


def spot(**fields):
    return Spot(**BLANK | {"region": "top right"} | fields)


@pytest.mark.parametrize(
    ("spots", "words"),
    [
        ([spot(texts=["Save"])], "click “Save”"),
        ([spot(texts=["Save"]), spot(texts=["Save"], path=2)], "click “Save” at the top right"),
        (
            [spot(texts=["Merge"], point=(5, 60)), spot(texts=["Merge"], path=2)],
            "click “Merge” at the top right (the lower one)",
        ),
        ([spot(icon="bell", is_tooltip=True)], "click the bell icon at the top right"),
        ([spot(caption="Pin", is_tooltip=True, region="")], "click the “Pin” icon"),
        (
            [spot(caption="Follow", icon="star", is_tooltip=True)],
            "click the star icon (“Follow”) at the top right",
        ),
        ([spot(texts=["4500123"], is_tooltip=True)], "click “4500123”"),
    ],
)
def test_a_control_is_named_by_what_can_be_seen_of_it(spots, words):
    step = View("", spots, [], NAMES).step_for(spots[0])
    assert wording.clauses([step], NAMES) == [words]


def test_a_step_whose_count_has_changed_has_an_alternative():
    view = View("", [spot(texts=["3 commits"]), spot(texts=["3 tags"])], [], NAMES)
    step = Step(kind="click", role="button", path=1, label="4 commits")
    assert [other.label for other, _ in view.alternatives(step)] == ["3 commits"]


@pytest.mark.parametrize("kind", ["date", "time"])
def test_an_end_is_after_its_start(kind):
    starts, ends = (
        [value_for(Step(kind="type", type=kind, label=label), Random(seed)) for seed in range(50)]
        for label in ("Start", "End")
    )
    assert max(starts) < min(ends)


@pytest.mark.parametrize(
    ("label", "form"),
    [
        ("Birthday (MM/DD)", r"\d\d/\d\d"),
        ("Hire date", r"\d\d/\d\d/\d{4}"),
        ("Update", r"[A-Z][a-z]+ [a-z]+"),
    ],
)
def test_a_text_field_gets_what_its_label_asks_for(label, form):
    assert re.fullmatch(form, value_for(Step(kind="type", type="text", label=label), Random(0)))
