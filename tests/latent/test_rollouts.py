"""The environments in the engine's browser, from the command line, and by a person's mouse."""

import io
import json
from pathlib import Path

import pytest
from PIL import Image
from playwright.sync_api import expect

from hub.reports.results import trace_folder
from hub.tasks import Engine
from hub.tasks.engine.blocking import BlockingEngine
from hub.tasks.formats.latent.misses import explain_miss
from hub.tasks.formats.latent.worlds import APP, VARIANTS
from tests.episodes.kit import visit
from tests.latent.kit import ENVIRONMENTS, after, world_of


@pytest.fixture(scope="module")
def engine(hub):
    with BlockingEngine(Engine("builtin:latent", url=hub.url, token=hub.token)) as blocking:
        yield blocking


def move(x, y):
    return {"type": "move", "x": x, "y": y}


def pixels(seen):
    return Image.open(io.BytesIO(seen.screenshot)).tobytes()


@pytest.mark.parametrize("family", VARIANTS)
def test_a_pair_starts_pixel_identical_and_then_answers_differently(engine, family):
    left, level = world_of("rotation_inner")["slider"]

    async def pictures(variant):
        [rollout] = await engine.engine.group(f"test/001/{family}_{variant}")
        async with rollout:
            first = await rollout.observe()
            press = {"type": "mouse_down", "x": left + 100, "y": level}
            return rollout.instruction, pixels(first), pixels(await rollout.step(press))

    one, other = (engine.run(pictures(variant)) for variant in VARIANTS[family])
    assert [a == b for a, b in zip(one, other, strict=True)] == [True, True, False]


def test_each_action_is_one_move_and_a_fork_goes_its_own_way(engine):
    async def play():
        [rollout] = await engine.engine.group("train/70000/drag_egocentric")
        async with rollout:
            await rollout.step(move(740, 360))
            await rollout.step({"type": "mouse_down"})
            await rollout.step(move(740, 360))
            seen = await rollout.step(move(640, 460))
            [fork] = await rollout.fork()
            async with fork:
                assert pixels(await fork.observe()) == pixels(seen)
                assert (await fork.step({"type": "mouse_up"})).done
                assert (await fork.finish()).reward == 0
            return (await rollout.state())[APP]

    world = engine.run(play())
    assert world["camera"] == pytest.approx([200 * world["gain"], 100 * world["gain"]])
    assert world["outcome"] is None


def test_twelve_turns_with_no_release_score_zero(engine):
    world = world_of("drag_exocentric")
    [target] = [e["at"] for e in world["outlines"] if e["shape"] == world["piece"]["shape"]]

    async def play():
        [rollout] = await engine.engine.group("test/001/drag_exocentric")
        async with rollout:
            actions = [move(*world["piece"]["at"]), {"type": "mouse_down"}, *[move(*target)] * 10]
            assert [(await rollout.step(each)).done for each in actions] == [False] * 11 + [True]
            await rollout.step({"type": "mouse_up"})
            return await rollout.finish()

    outcome = engine.run(play())
    assert (outcome.status, outcome.reward) == ("scored", 0)
    turns, piece = outcome.explanation
    assert turns.startswith("Out of turns")
    assert piece.startswith("The piece was still held 0 pixels")


def test_a_miss_says_how_far_off_it_was():
    world = world_of("rotation_inner", value=0, target=40, span=200, sensitivity=1.25, direction=-1)
    left, level = world["slider"]
    # The thumb starts 14 pixels in, and its 190 pixels of travel are 100 units of 2.5°.
    missed = after(world, [left + 14 + 95, level], "press", "release")
    assert explain_miss(missed) == ["The slider was let go with the disc 25.0° off"]
    assert explain_miss(after(world, [left + 14 + 76, level], "press", "release")) == []
    assert explain_miss(after(world, *[[1, 1]] * 14))[0].startswith("Out of turns")

    world = world_of("ten_choice_exocentric")
    wrong = next(icon for icon in world["icons"] if icon["label"] != world["wanted"])
    (said,) = explain_miss(after(world, list(map(round, wrong["at"])), "press", "release"))
    assert said == f"It chose “{wrong['label']}”, and not “{world['wanted']}”"


def test_a_script_that_asks_for_the_world_makes_its_rollout_invalid(engine):
    async def play():
        [rollout] = await engine.engine.group("test/001/ten_choice_exocentric")
        async with rollout:
            await rollout.window.tab.evaluate("fetch(`go${location.search}`).then(() => 0)")
            return await rollout.finish()

    outcome = engine.run(play())
    assert (outcome.status, outcome.reward) == ("invalid", 0)


@pytest.mark.slow
def test_the_oracles_rollouts_are_reported_replayed_and_exported(tasks_cli):
    printed = tasks_cli(
        "run", "builtin:latent", "--id", "test/003", "--agent", "oracle", "--time", "stepped"
    )
    rows = [json.loads(line) for line in Path("results.jsonl").read_text().splitlines()]
    assert [row["reward"] for row in rows] == [1] * 6
    assert "drag_egocentric" in printed
    report = json.loads(Path("results.traces/report.json").read_text())
    assert report["by"]["environment"].keys() == set(ENVIRONMENTS)
    assert report["pairs"]["count"] == 3

    tasks_cli("replay", "results.traces" / trace_folder("test/003/drag_egocentric", 0))

    assert "6 of 6" in tasks_cli("export", "results.jsonl", "--dialect", "latent")
    example = json.loads(Path("training-data/data.jsonl").read_text().splitlines()[0])
    replies = [json.dumps(each) for each in example["messages"] if each["role"] == "assistant"]
    assert len(replies) == len(example["images"])
    assert "The pointer stays put" in replies[1]
    assert any("mouse_up" in each for each in replies)


def hover_until_found(instruction, page):
    for icon in page.evaluate("cuaHub.view()")["icons"]:
        page.mouse.move(*icon)
        if page.evaluate("cuaHub.view()")["hovered"]["label"] in instruction:
            return page.mouse.click(*icon)


def test_an_agent_can_play_through_playwright(tasks_cli):
    agent = f"{__name__}:hover_until_found"
    tasks_cli("run", "builtin:latent", "--id", "test/041/ten_choice_exocentric", "--agent", agent)
    assert json.loads(Path("results.jsonl").read_text())["reward"] == 1


def test_a_task_passes_verify_in_real_time(tasks_cli):
    assert "1 passed" in tasks_cli("verify", "builtin:latent", "--id", "test/002/rotation_outer")


def test_a_browsers_idle_pointer_in_the_corner_is_no_move(client, page, sid):
    session, world = client.session(APP, sid), world_of("drag_exocentric")
    visit(page, session.set(world))
    page.mouse.move(0, 0)
    page.wait_for_timeout(300)
    for corner in (5, 0):
        with page.expect_response("**/_hub/act?*"):
            page.mouse.move(corner, corner)
    assert session.read().current_state["moves_left"] == world["moves_left"] - 2


def test_a_hands_move_counts_once_it_rests_and_the_dashboard_has_its_history(
    hub, client, page, sid
):
    session = client.session(APP, sid)
    visit(page, session.set(world_of("ten_choice_egocentric", gain=0.5)))
    # In one task, since a slow machine could rest between two real events.
    with page.expect_response("**/_hub/act?*"):
        page.evaluate(
            """() => {
              for (const clientX of [650, 690, 740])
                dispatchEvent(new MouseEvent("mousemove", {clientX, clientY: 360}));
            }"""
        )
    assert session.read().current_state["shift"] == [50, 0]
    page.mouse.click(640, 300)
    expect(page.get_by_text("Not solved")).to_be_visible(timeout=30_000)

    page.goto(f"{hub.url}/_hub/?token={hub.token}#sessions")
    page.get_by_role("link", name=sid).click()
    revisions = page.get_by_role("region", name="Revisions", exact=True).get_by_role("link")
    expect(revisions).to_have_count(5, timeout=30_000)
    revisions.filter(has_text="2 page").click()
    written = page.get_by_role("region", name="Written by revision 2")
    expect(written).to_contain_text("shift", timeout=30_000)
