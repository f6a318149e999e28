"""Groups, capacity, endings and traces."""

import asyncio
import gc
import io
import json
import re
import weakref

import pytest
from PIL import Image

from hub.errors import BadInput
from hub.tasks import Engine, Selection
from hub.tasks.engine import browsers
from hub.tasks.engine.blocking import BlockingEngine
from tests.engine.kit import VIEWPORT, Desk, click, desk_task, machinery
from tests.tasks.kit import ROOT


def test_a_group_has_one_setup_and_its_rollouts_stay_apart(keywords, tmp_path):
    seeding = 'post("set", go()["current_state"] | {"drawn": os.urandom(8).hex()})'
    desk_task(tmp_path, setup=f'{seeding}\nsubprocess.Popen(["chrome", f"{{URL}}/?sid={{sid}}"])')

    async def play(rollout, clicks):
        async with rollout:
            seen = await rollout.observe()
            assert Image.open(io.BytesIO(seen.screenshot)).size == VIEWPORT
            for _ in range(3):
                await rollout.step(click(0 if clicks else 5))
            return (await rollout.state())["desk"]["drawn"], (await rollout.finish()).reward

    async def main():
        async with Engine(tmp_path, **keywords) as engine:
            assert engine.task_ids == ("desk",)
            group = await engine.group("desk", 6)
            return await asyncio.gather(*map(play, group, [True, False] * 3))

    drawn, rewards = zip(*asyncio.run(main()), strict=True)
    assert (len(set(drawn)), rewards) == (1, (1, 0) * 3)


def test_rollouts_beyond_the_capacity_wait_their_turn(new_engine):
    engine, open_now, most = new_engine(capacity=2), set(), []

    async def play(rollout):
        async with rollout:
            open_now.add(rollout)
            await rollout.step(click(0))
            most.append(len(open_now))
            open_now.remove(rollout)
            return (await rollout.finish()).reward

    async def main():
        return await asyncio.gather(*map(play, await engine.engine.group("desk", 5)))

    assert engine.run(main()) == [1] * 5
    assert max(most) <= 2


def test_a_rollout_can_be_played_in_the_users_own_browser(engine, page):
    played, untouched = engine.run(engine.engine.group("desk", 2, browser=False))
    page.goto(played.urls[0])
    page.get_by_role("button").click()
    with pytest.raises(BadInput, match="has no browser"):
        engine.run(played.step(click(0)))
    assert [engine.run(each.finish()).reward for each in (played, untouched)] == [1, 0]


@pytest.mark.parametrize("given_to", ["done", "finish"])
def test_the_answer_reaches_the_reward_as_text(open_desk, given_to):
    desk, answer = open_desk(), "$(id) `x`\nREWARD: 1.0"
    if given_to == "done":
        assert desk.step([{"type": "done", "text": answer}, click(0)]).done
        desk.step(click(0), error="the rollout is over")
    assert desk.finish(*[answer] * (given_to == "finish")).reward == 0
    assert desk.printed[0] == "answer $(id) `x`"


def test_the_last_step_ends_a_rollout(new_engine):
    engine = new_engine(max_steps=2, image="jpeg", accessibility=True)
    desk = Desk(engine, engine.run(engine.engine.group("desk"))[0])
    assert desk.seen.screenshot[:2] == b"\xff\xd8"
    assert 'button "Score"' in desk.seen.accessibility
    assert [desk.click(0).done, desk.click(0).done] == [False, True]
    assert desk.finish().reward == 1


def test_a_models_reply_is_a_step(open_desk):
    desk = open_desk(script="onclick = (event) => log([event.x, event.y])")
    desk.step("```python\npyautogui.click(30, 40)\n```", dialect="pyautogui")
    desk.step("I would rather not.", error="", dialect="pyautogui")
    assert desk.log == [[30, 40]]


@pytest.mark.parametrize(
    ("keep", "kept"), [("all", [0, 1]), ("failures", [0]), ("none", []), (0, []), (1, [0, 1])]
)
def test_which_traces_are_kept(new_engine, tmp_path, keep, kept):
    engine = new_engine(traces=tmp_path, keep_traces=keep)
    for row, rollout in enumerate(engine.run(engine.engine.group("desk", 2))):
        engine.run(rollout.step(click(row)))
        engine.run(rollout.finish())
    found = [json.loads(file.read_text())["reward"] for file in tmp_path.rglob("trace.json")]
    assert sorted(found) == kept


def test_chromium_is_replaced_in_time_with_no_rollout_lost(new_engine, monkeypatch):
    monkeypatch.setattr(browsers, "_WINDOWS_IN_A_LIFE", 1)
    engine = new_engine()
    first, second, third = engine.run(engine.engine.group("desk", 3))
    old, _ = Desk(engine, first), Desk(engine, second)
    oldest = machinery(engine).browsers.running[0]
    old.click(0)
    assert old.finish().reward == 1
    Desk(engine, third)
    assert oldest not in machinery(engine).browsers.running


@pytest.mark.parametrize("choice", [{"excluded": frozenset("b")}, {"shard": (1, 2)}, {"ids": "a"}])
def test_a_task_that_the_selection_leaves_out_cannot_be_had(tmp_path, choice):
    for name in "ab":
        desk_task(tmp_path, name)
    with BlockingEngine(Engine(tmp_path, selection=Selection(**choice))) as blocking:
        with pytest.raises(BadInput, match="no task 'b'"):
            blocking.engine.task("b")
        assert blocking.engine.task("a").id == "a"


def test_no_private_attribute_of_playwright_is_used():
    private = re.compile(r"playwright\._|\._impl\b|_impl_obj|\._channel\b|\._dispatcher")
    sources = list(ROOT.glob("hub/**/*.py"))
    assert sources
    assert not [file for file in sources if private.search(file.read_text())]


def test_a_finished_rollout_is_freed_without_the_garbage_collector(engine):
    async def play():
        (rollout,) = await engine.engine.group("desk")
        await rollout.step(click(0))
        held = [weakref.ref(each) for each in (rollout, rollout.trace, rollout.window)]
        assert (await rollout.finish()).reward == 1
        return held

    gc.disable()
    try:
        assert [each() for each in engine.run(play())] == [None] * 3
    finally:
        gc.enable()
