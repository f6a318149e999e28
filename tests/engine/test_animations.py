"""What is drawn bit by bit is shown whole, and what lives for a while is shown for that long."""

import io
import itertools

import pytest
from PIL import Image

from tests.engine.kit import changed_area, click

GREEN = (0, 128, 0)
BAR = '<button onclick="grow()">Draw</button><div id="bar" style="width: 0; background: green">'
GROW = """globalThis.grow = (start = Date.now()) => {
    const done = Math.min(1, (Date.now() - start) / 2500);
    bar.style.width = `${600 * done}px`;
    if (done < 1) %s;
};"""
BY_FRAMES = GROW % "requestAnimationFrame(() => grow(start))"
SPIN = "const spin = () => requestAnimationFrame(spin);"
TOAST = """<button onclick="toast.hidden = false">Delete</button>
    <section><p id="toast" hidden style="margin: 0; height: 30px; animation: %s"
        onclick="log('undone')" onanimationend="if (event.animationName !== 'in') this.remove()">
        Undo</p></section>
    <style>@keyframes in { from { opacity: 0 } } @keyframes out { to { opacity: 0 } }
        @keyframes dim { to { opacity: .5 } }
        @keyframes away { to { translate: -300px } }</style>"""
slow = pytest.mark.slow


def colour_at(seen, x, y):
    return Image.open(io.BytesIO(seen.screenshot)).convert("RGB").getpixel((x, y))


@pytest.mark.parametrize(
    "script",
    [
        BY_FRAMES,
        pytest.param(GROW % "setTimeout(grow, 20, start)", marks=slow),
        pytest.param(
            "globalThis.grow = () => bar.animate({width: '600px'}, {duration: 4000, fill: 'both'})",
            marks=slow,
        ),
    ],
)
def test_a_chart_is_whole_after_the_click_that_starts_it(open_desk, script):
    assert colour_at(open_desk(BAR, script).click(0), 599, 55) == GREEN


def test_a_chart_is_whole_in_the_first_picture_beside_an_endless_loop(open_desk):
    script = f"{BY_FRAMES} {SPIN} spin(); new ResizeObserver(() => grow()).observe(document.body)"
    desk = open_desk(BAR, script + "; onkeydown = () => log(Date.now())")
    assert colour_at(desk.seen, 599, 55) == GREEN
    desk.press("a", "a", "a")
    assert [time - desk.log[0] for time in desk.log] == [0, 1000, 2000]


@pytest.mark.parametrize(("parameter", "gaps"), [("time", {50}), ("", {16, 17})])
def test_a_loop_that_takes_the_time_ends_in_fewer_frames(open_desk, parameter, gaps):
    script = f"""const times = [];
    const draw = ({parameter}) => {{
        times.push(Date.now());
        if (times.at(-1) - times[0] < 2500) requestAnimationFrame(draw);
        else save({{times}});
    }};
    onclick = () => draw();"""
    desk = open_desk(script=script)
    desk.click(0)
    found = [later - time for time, later in itertools.pairwise(desk.state["times"])]
    assert set(found[1:55]) == {16, 17}
    assert set(found[-20:]) == gaps


@pytest.mark.parametrize("parameter", ["time", ""])
def test_a_chart_that_counts_its_frames_is_whole(open_desk, parameter):
    script = f"""let frames = 0;
    globalThis.grow = ({parameter}) => {{
        bar.style.width = `${{600 * ++frames / 260}}px`;
        if (frames < 260) requestAnimationFrame(grow);
    }};"""
    assert colour_at(open_desk(BAR, script).click(0), 599, 55) == GREEN


def test_a_curve_has_the_same_pixels_whatever_was_drawn_over_it(open_desk):
    desk = open_desk(
        """<svg width="240" height="240" style="position: fixed; left: 0; top: 0; height: 240px">
        <path d="M 20.3 80 A 90 90 0 0 0 130 200.6 L 130 170 A 60 60 0 0 1 50 80" fill="blue" />
        <rect id="cover" x="10" y="120" width="70" height="31" visibility="hidden" /></svg>""",
        """onkeydown = ({key}) =>
            cover.setAttribute("visibility", key === "a" ? "visible" : "hidden");""",
    )
    first = desk.seen
    assert changed_area(first, desk.press("a"))
    assert changed_area(first, desk.press("b")) is None


def test_timers_lose_no_time_to_an_animation(open_desk):
    desk = open_desk(BAR, BY_FRAMES + "onclick = () => setTimeout(log, 1500, 'gone')")
    desk.click(0)
    assert desk.log == []
    desk.wait(0.5)
    assert desk.log == ["gone"]


@slow
def test_what_a_held_button_steers_is_not_run_ahead(open_desk):
    desk = open_desk(script=SPIN + "onmousedown = onmouseup = () => { spin(); log(Date.now()) }")
    for kind in ("mouse_down", "mouse_up"):
        desk.step(click(0) | {"type": kind})
    assert desk.log[1] - desk.log[0] < 1100


@pytest.mark.parametrize(
    "animation",
    [
        "in .3s, out .3s 3.2s forwards",
        pytest.param("dim 3.5s", marks=slow),
        pytest.param("away 3.5s steps(1) forwards", marks=slow),
    ],
)
def test_a_toast_lives_as_long_as_its_animation(open_desk, animation):
    desk = open_desk(TOAST % animation)
    for row in (0, 1, 1):
        desk.click(row)
        assert "Undo" in desk.text
    desk.wait(1)
    desk.click(1)
    assert desk.log == ["undone", "undone"]


@slow
def test_a_toast_waits_while_the_page_pauses_it(open_desk):
    pause = "<style>#toast:hover { animation-play-state: paused !important }</style>"
    desk = open_desk(TOAST % "out 3s" + pause)
    desk.click(0)
    desk.click(1)
    desk.wait(30)
    desk.click(5)
    assert "Undo" in desk.text
    desk.wait(2)
    assert "Undo" not in desk.text


def test_posted_tasks_run_by_the_stepped_clock_and_their_priority(open_desk):
    desk = open_desk(
        script="""onclick = async () => {
            const start = Date.now(), control = new TaskController();
            const post = (name, how) =>
                scheduler.postTask(() => log(`${name} ${Date.now() - start}`), how);
            post("late", {delay: 60_000});
            post("last", {priority: "background"});
            post("first", {priority: "user-blocking"});
            post("never", {signal: control.signal}).catch((error) => log(error.name));
            control.abort();
            await scheduler.yield();
            log("between");
        }"""
    )
    desk.click(0)
    desk.wait(60)
    assert desk.log == ["AbortError", "first 0", "between", "last 0", "late 60000"]


def test_webgl_is_in_the_picture(open_desk):
    desk = open_desk(
        "<canvas></canvas>",
        """const gl = document.querySelector("canvas").getContext("webgl2");
        gl.clearColor(0, 0, 1, 1);
        gl.clear(gl.COLOR_BUFFER_BIT);""",
    )
    assert colour_at(desk.seen, 20, 15) == (0, 0, 255)


def test_a_lone_frame_after_the_tick_does_not_move_the_clock(open_desk):
    script = """const start = Date.now();
    new ResizeObserver(() => requestAnimationFrame(() => log("drawn"))).observe(box);
    grow.onclick = () => setTimeout(() => (box.style.width = "50px"), 1000);
    tell.onclick = () => save({ passed: (Date.now() - start) % 1000 });"""
    html = '<button id="grow">Grow</button><button id="tell">Tell</button><p id="box">Box</p>'
    desk = open_desk(html, script)
    desk.click(1)
    before = desk.state["passed"]
    desk.click(0)
    desk.click(1)
    assert (desk.log, desk.state["passed"]) == (["drawn"] * 2, before)
