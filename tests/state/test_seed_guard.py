import json

import pytest

from hub.state.saves import ENOUGH_LEAVES, destroys

OWN = [f"own {number}" for number in range(10)]
SHARED = [f"demo {number}" for number in range(100)]


def text(values):
    return json.dumps({"values": values}).encode()


@pytest.mark.parametrize(("kept", "destroyed"), [(10, False), (5, False), (4, True), (0, True)])
def test_a_seed_is_destroyed_when_under_half_of_its_own_values_are_left(kept, destroyed):
    assert destroys(text(OWN + SHARED), text(OWN[:kept] + SHARED), text(SHARED)) == destroyed


def test_a_seed_with_too_few_values_of_its_own_is_not_judged():
    assert not destroys(text(OWN[: ENOUGH_LEAVES - 1] + SHARED), text(SHARED), text(SHARED))


def test_values_may_move():
    regrouped = json.dumps({"by_name": {value: {"name": value} for value in OWN}}).encode()
    assert not destroys(text(OWN), regrouped, None)
