"""Stepped time: a rollout is a function of its setup and its actions."""

import time

import pytest

from hub.errors import BadInput
from tests.engine.kit import Desk, changed_area, click, desk_task

NINE_O_CLOCK = 1_936_515_600_000
#: Answers a message after 2 to 5 s, with an id that it makes from the clock and by chance.
CHAT = """<input name="draft"><button onclick="setTimeout(() =>
    log(`${Date.now()}-${Math.random()}-${crypto.randomUUID()}`), 2000 + 3000 * Math.random())">
    Send</button><select name="size"><option>Small<option>Large</select>"""


def test_time_moves_only_with_actions(open_desk):
    desk = open_desk(script="onclick = () => log([Date.now(), performance.now()])")
    desk.click(0)
    time.sleep(0.3)
    desk.click(0)
    desk.wait(300)
    desk.click(0)
    dates, marks = zip(*desk.log, strict=True)
    assert NINE_O_CLOCK <= dates[0] < NINE_O_CLOCK + 2000
    assert [date - dates[0] for date in dates] == [0, 1000, 302_000]
    assert [mark - marks[0] for mark in marks] == [0, 1000, 302_000]


def test_timers_run_in_order_when_they_are_due(open_desk):
    desk = open_desk(
        script="""onclick = () => {
            const start = Date.now(), note = (name) => () => log(`${name} ${Date.now() - start}`);
            setTimeout(note("late"), 4500);
            setTimeout(note("soon"), 100);
            clearTimeout(setTimeout(note("never"), 200));
            const every = setInterval(note("every"), 2000);
            setTimeout(() => clearInterval(every), 5000);
            requestAnimationFrame(() => log("frame"));
        }"""
    )
    desk.click(0)
    assert desk.log == ["frame", "soon 100"]
    desk.wait(60)
    assert desk.log[2:] == ["every 2000", "every 4000", "late 4500"]


def test_the_clock_goes_on_through_reloads_and_in_other_tabs(open_desk):
    desk = open_desk('<a target="_blank" href="">Again</a>', "log(Date.now())")
    desk.wait(100)
    desk.press("F5")
    desk.click(0)
    first, reloaded, second_tab = desk.log[:3]
    assert first == NINE_O_CLOCK
    assert 100_000 <= reloaded - first < 102_000
    assert 0 < second_tab - reloaded <= 2000


def test_an_animation_is_shown_finished(open_desk):
    desk = open_desk(
        """<div style="background: red; transition: translate 500s"
            onclick="this.style.translate = '400px'"></div>"""
    )
    before = desk.seen
    assert changed_area(before, desk.click(0)) == (0, 0, 600, 30)


def test_an_endless_animation_stands_still(open_desk):
    desk = open_desk(
        '<div style="background: red"></div>',
        "document.querySelector('div').animate({rotate: '1turn'}, {duration: 90, iterations: 1/0})",
    )
    before = desk.seen
    assert changed_area(before, desk.wait(1)) is None


def test_a_delayed_save_is_waited_for_at_the_end(open_desk):
    desk = open_desk(
        '<button onclick="setTimeout(setTimeout, 900, save, 500, {score: 1})">Save</button>'
    )
    desk.click(0)
    assert desk.finish().reward == 1


def test_a_slow_policy_and_a_quick_one_come_to_the_same(open_desk):
    quick, slow = open_desk(CHAT), open_desk(CHAT)
    for desk, pause in ((quick, 0), (slow, 0.4)):
        for _ in range(6):
            desk.click(1)
            time.sleep(pause)
    assert len(set(quick.log)) > 1
    assert quick.log == slow.log
    assert quick.seen.screenshot == slow.seen.screenshot


def test_a_fork_has_the_typed_text_and_the_open_list(new_engine, tmp_path):
    engine = new_engine(desk_task(tmp_path, html=CHAT))
    parent = Desk(engine, engine.run(engine.engine.group("desk"))[0])
    parent.step([click(0), {"type": "type", "text": "Hello"}, click(1), click(2)])
    first, second = (Desk(engine, fork) for fork in engine.run(parent.rollout.fork(2)))
    assert changed_area(parent.seen, first.seen) is None
    first.press("Down", "Enter")
    second.press("Escape", "Escape")
    assert (first.state["size"], second.state.get("size")) == ("Large", None)
    assert (first.state["draft"], parent.state.get("size")) == ("Hello", None)
    parent.wait(9)
    first.wait(9)
    assert parent.log == first.log != []


def test_real_time_cannot_be_forked(new_engine):
    engine = new_engine(time="real")
    (rollout,) = engine.run(engine.engine.group("desk"))
    with pytest.raises(BadInput, match="needs time='stepped'"):
        engine.run(rollout.fork())


@pytest.mark.parametrize("delay", [0, 400])
def test_a_step_waits_for_what_only_a_frame_tells_the_page(open_desk, delay):
    desk = open_desk(
        f'<button onclick="setTimeout(() => self.scrollTo(0, 900), {delay})">Down</button>'
        '<p id="end" style="margin-top: 900px">The end</p>',
        """onscroll = () => document.title = "scrolled";
        new IntersectionObserver(([{ isIntersecting }]) => {
            if (isIntersecting) document.title += " and seen";
        }).observe(end);""",
    )
    assert desk.click(0).tabs == ("scrolled and seen",)


@pytest.mark.parametrize(
    "worker", ["Worker('/app.js')", "Worker('/none.js')", "SharedWorker('/app.js')"]
)
def test_a_step_does_not_wait_for_ever_on_a_workers_script(open_desk, worker):
    desk = open_desk(f'<button onclick="new {worker}; save({{score: 1}})">Work</button>')
    desk.click(0)
    desk.wait(1)
    assert desk.finish().reward == 1
