"""Whose fault a failure is, and that it ends no rollout but those that it touched."""

import os
import signal
from contextlib import closing

import psutil
import pytest

from tests.engine.kit import APPS, SCORING_BUTTON, Desk, click, desk_task, machinery, renderers


def started(engine, count=1):
    return [Desk(engine, each) for each in engine.run(engine.engine.group("desk", count))]


def summary(desk):
    outcome = desk.finish()
    return outcome.status, outcome.reward


@pytest.mark.parametrize("acts_again", [True, False])
def test_a_killed_renderer_is_an_error_of_its_own_rollout(new_engine, acts_again):
    engine = new_engine()
    (bystander,) = started(engine)
    (browser,) = machinery(engine).browsers.running
    earlier = renderers(browser)
    (victim,) = started(engine)
    victim.click(0)
    for renderer in renderers(browser) - earlier:
        renderer.kill()
    if acts_again:
        assert victim.click(0).done
    assert summary(victim) == ("error", None)
    assert "renderer crashed" in victim.finish().reason
    bystander.click(0)
    assert summary(bystander) == ("scored", 1)


def test_the_engine_goes_on_after_chromium_is_killed(new_engine):
    engine = new_engine()
    desks = started(engine, 2)
    os.killpg(machinery(engine).browsers.running[0].pid, signal.SIGKILL)
    assert [summary(desk) for desk in desks] == [("error", None)] * 2
    (later,) = started(engine)
    later.click(0)
    assert summary(later) == ("scored", 1)


def test_a_page_that_the_agent_sends_into_a_loop_keeps_its_score(new_engine, tmp_path):
    html = f'{SCORING_BUTTON}<button onclick="for (;;);">Hang</button>'
    looping, bystander = started(new_engine(desk_task(tmp_path, html=html), page_timeout=8), 2)
    looping.click(0)
    assert looping.click(1).done
    assert summary(looping) == ("scored", 1)
    bystander.click(0)
    assert summary(bystander) == ("scored", 1)


@pytest.mark.parametrize("time", ["stepped", pytest.param("real", marks=pytest.mark.slow)])
def test_a_save_that_never_ends_is_an_error(start_hub, new_engine, time):
    own = start_hub("--apps", APPS)
    (desk,) = started(new_engine(url=own.url, token=own.token, time=time, page_timeout=8))
    process = psutil.Process(own.process.pid)
    process.suspend()
    try:
        assert desk.click(0).done
    finally:
        process.resume()
    assert summary(desk) == ("error", None)
    assert "did not finish saving" in desk.finish().reason


def test_closing_an_engine_leaves_nothing(new_engine, admin):
    before = admin.get("/_hub/episodes").json()
    with closing(new_engine()) as engine:
        started(engine, 2)[0].step(click(0))
        browser = psutil.Process(machinery(engine).browsers.running[0].pid)
        processes, scratch = (
            [browser, *browser.children(recursive=True)],
            machinery(engine).rig.scratch,
        )
        assert admin.get("/_hub/episodes").json() != before
    assert admin.get("/_hub/episodes").json() == before
    assert not scratch.exists()
    assert not psutil.wait_procs(processes, timeout=30)[1]
