"""The mouse, the keyboard, the clipboard, downloads and tabs."""

import socket
import time

import pytest

from tests.engine.kit import at_row, changed_area, click

LOG_KEYS = """addEventListener("keydown", (event) => {
    if (event.key.length > 1 && event.location) return;
    log([event.ctrlKey && "ctrl", event.shiftKey && "shift", event.key].filter(Boolean).join("+"));
})"""
LOG_CLICKS = "onclick = (event) => log([event.x, event.shiftKey, event.ctrlKey])"
BLOB = r"self.URL.createObjectURL(new Blob(['a,b\n'], {type: 'application/zip'}))"
FIELDS = '<input value="secret"><input name="pasted">'


def test_keys_go_by_any_librarys_names(open_desk):
    desk = open_desk(script=LOG_KEYS)
    names = {
        "Return": "Enter",
        "ENTER": "Enter",
        "esc": "Escape",
        "ctrl+a": "ctrl+a",
        "Control+A": "ctrl+a",
        "Control_L+shift+b": "ctrl+shift+B",
        "Page_Down": "PageDown",
        "pgup": "PageUp",
        "BackSpace": "Backspace",
        "left": "ArrowLeft",
        "space": " ",
        "+": "shift++",
    }
    desk.step([{"type": "key", "text": name} for name in names])
    assert desk.log == list(names.values())


def test_modifiers_are_held_for_a_click(open_desk):
    desk = open_desk(script=LOG_CLICKS)
    desk.click(0, 1, modifiers=["shift"])
    desk.step({"type": "key_down", "text": "ctrl"})
    desk.click(0, 2)
    desk.step({"type": "key_up", "text": "ctrl"})
    desk.step({"type": "click"})
    assert desk.log == [[1, True, False], [2, False, True], [2, False, False]]


@pytest.mark.parametrize(
    ("action", "error"),
    [
        ("click", "write it like"),
        ({"type": "jump"}, "type cannot be 'jump'"),
        ({"type": "click", "x": 640, "y": 0}, "off the screen"),
        ({"type": "key", "text": "ctrl+nosuch"}, "no key 'nosuch'"),
        ({"type": "wait", "seconds": 1e9}, "from 0 to 600"),
        ({"type": "type", "text": "a\0"}, "no keyboard types"),
    ],
)
def test_a_mistake_changes_nothing(open_desk, action, error):
    desk = open_desk(script=LOG_CLICKS)
    seen = desk.step([click(0), action], error=error)
    assert (desk.log, seen.done) == ([], False)


def test_text_of_any_script_is_typed(open_desk):
    desk = open_desk('<textarea name="text"></textarea>')
    desk.click(0)
    desk.type("Zoë said:\r\n你好 🎉 <b>")
    assert desk.state["text"] == "Zoë said:\n你好 🎉 <b>"


def test_the_wheel_scrolls_what_is_under_the_pointer(open_desk):
    desk = open_desk(
        """<div style="overflow: auto; height: 100px" onscroll="save({inner: this.scrollTop})">
            <div style="height: 900px"></div></div><div style="height: 3000px"></div>""",
        "onscroll = () => save({outer: scrollY})",
    )
    before = desk.seen
    desk.step({"type": "scroll", **at_row(1), "dy": 120})
    assert changed_area(before, desk.step({"type": "scroll", "x": 400, "y": 300, "dy": 250}))
    assert (desk.state["inner"], desk.state["outer"]) == (120, 250)


def test_a_scrollbar_is_seen_and_can_be_dragged(open_desk):
    desk = open_desk('<div style="height: 3000px"></div>', "onscroll = () => save({top: scrollY})")
    desk.step({"type": "drag", "x": 633, "y": 40, "to_x": 633, "to_y": 240})
    assert desk.state["top"] > 1000


def test_the_browsers_own_drag_and_drop(open_desk):
    desk = open_desk(
        """<div draggable="true" ondragstart="event.dataTransfer.setData('text', 'card')">Card</div>
        <div ondragover="return false" ondrop="log(event.dataTransfer.getData('text'))">Bin</div>"""
    )
    desk.step({"type": "drag", **at_row(0), "to_x": 30, "to_y": 55})
    assert desk.log == ["card"]


def test_a_rollout_pastes_only_what_it_copied(open_desk):
    first, second = open_desk(FIELDS), open_desk(FIELDS, "navigator.clipboard.readText().then(log)")
    first.click(0)
    first.press("ctrl+a", "ctrl+c")
    for desk in (second, first):
        desk.click(1)
        desk.press("ctrl+v")
    second.press("F5")
    assert (first.state["pasted"], second.state.get("pasted")) == ("secret", None)
    assert second.log == ["", ""]


def test_a_prompt_and_a_rewritten_page_have_the_rollouts_own_clipboard(open_desk):
    html = """<input value="own"><button onclick="log(prompt())">Ask</button>
        <button onclick="document.write('<input oninput=log(value)>'); document.close()">"""
    desk, other = open_desk(html), open_desk(FIELDS)
    copy = [{"type": "key", "text": chord} for chord in ("ctrl+a", "ctrl+c")]
    for each in (desk, other):
        each.step([click(0), *copy])
    desk.click(1)
    desk.press("ctrl+v", "!")
    desk.step([*copy, {"type": "key", "text": "Enter"}])
    other.step(copy)
    desk.click(2)
    desk.click(0)
    desk.press("ctrl+v")
    assert desk.log == ["own!", "own!"]


def test_the_clipboard_outlasts_a_reload(open_desk):
    desk = open_desk(
        '<button onclick="navigator.clipboard.writeText(`a link`)">Copy</button><input name="to">'
    )
    desk.click(0)
    desk.press("F5")
    desk.click(1)
    desk.press("ctrl+v")
    assert desk.state["to"] == "a link"


def test_downloads_reach_the_reward_of_their_own_rollout(open_desk):
    link = '<a download="list.csv" href="data:text/csv,a,b">Export</a>'
    desk, other = open_desk(link), open_desk(link)
    before = desk.seen
    assert changed_area(before, desk.click(0))[2] > 500
    desk.click(0)
    desk.finish()
    other.finish()
    assert desk.printed[:2] == ["download list (1).csv b'a,b'", "download list.csv b'a,b'"]
    assert not other.printed[0].startswith("download")


@pytest.mark.parametrize(
    ("html", "more"),
    [
        ('<a target="_blank" href="list.bin">Export</a>', {}),
        ('<a href="list.bin">Export</a>', {}),
        ('<a href="list.bin">Export</a>', {"button": "middle"}),
        ("""<button onclick="window.open('list.bin')">Export</button>""", {}),
        ("""<button onclick="window.open().location = 'list.bin'">Export</button>""", {}),
        (f'<button onclick="window.open({BLOB})">Export</button>', {}),
    ],
)
def test_a_link_that_turns_out_to_be_a_download_leaves_no_tab(open_desk, html, more):
    desk = open_desk(html)
    start = desk.seen
    seen = desk.click(0, **more)
    assert (seen.tabs, seen.url) == (start.tabs, start.url)
    assert changed_area(start, seen)[2] > 500
    assert desk.finish().status == "scored"
    assert desk.printed[0].endswith(r"b'a,b\n'")


def test_a_download_opened_from_the_context_menu_leaves_no_tab(open_desk):
    desk = open_desk('<a href="list.bin">Export</a>')
    desk.click(0, button="right")
    assert len(desk.click_in_pane("Open link in new tab").tabs) == 1
    desk.finish()
    assert desk.printed[0] == r"download list.bin b'a,b\n'"


@pytest.mark.parametrize(
    "script",
    [
        "window.open()",
        "window.open('about:blank', '', 'noopener')",
        "window.open().document.write('<h1>Receipt')",
        "window.open('javascript:void 0')",
        "window.open('mailto:help@example.com')",
        "window.open('data:text/html,Receipt')",
        "window.open('SILENT').stop()",
    ],
)
def test_a_tab_that_gets_no_page_holds_nothing_up(open_desk, script):
    # A server that answers could do so before the page has called `stop`.
    with socket.create_server(("127.0.0.1", 0)) as silent:
        script = script.replace("SILENT", f"http://127.0.0.1:{silent.getsockname()[1]}")
        desk = open_desk(f'<button onclick="{script}; log(1)">Open</button>')
        seen = desk.click(0)
    assert (len(seen.tabs), seen.tab) == (2, 1)
    desk.click(0)
    desk.step({"type": "scroll", "dy": 100})
    assert changed_area(seen, desk.press("a", "F5")) is None
    assert desk.press("ctrl+w").tabs == ("Desk",)
    assert desk.log == [1]
    assert desk.finish().status == "scored"


def test_a_tab_that_comes_to_the_front_has_its_events_and_the_latest_state(open_desk):
    desk = open_desk(
        '<a target="_blank" href="">Again</a><button onclick="log(`click`)">Log</button><p id="n">',
        """n.textContent = `loaded with ${state.log.length}`;
        const hear = (heard) => window.name += `${heard} `;
        onblur = onfocus = (event) => hear(event.type);
        document.onvisibilitychange = () => hear(document.visibilityState);
        document.title = window.name;""",
    )
    seen = desk.click(0)
    assert (len(seen.tabs), seen.tab) == (2, 1)
    desk.click(1)
    seen = desk.press("ctrl+Tab")
    assert seen.tab == 0
    assert seen.tabs[0].startswith("blur hidden focus visible")
    assert "loaded with 1" in desk.text
    desk.click(1)
    assert desk.log == ["click", "click"]


def test_tabs_close_and_reopen_and_the_last_one_ends_the_rollout(open_desk):
    desk = open_desk('<a href="">Again</a>')
    seen = desk.click(0, button="middle")
    assert (len(seen.tabs), seen.tab) == (2, 0)
    assert len(desk.press("ctrl+w").tabs) == 1
    assert len(desk.press("ctrl+shift+t").tabs) == 2
    assert desk.press("ctrl+w", "ctrl+w").done
    assert desk.finish().status == "scored"


def test_back_and_forward_stay_in_the_app(open_desk):
    desk = open_desk('<a href="#second">Next</a>')
    start = desk.seen.url
    assert desk.click(0).url == f"{start}#second"
    assert desk.press("alt+left", "alt+left").url == start
    assert desk.press("alt+right").url == f"{start}#second"
    desk.step({"type": "key", "text": "ctrl+l"}, error="no address bar")


def test_a_link_to_the_outside_is_no_error(open_desk):
    desk = open_desk('<a href="https://outside.invalid/">Help</a>')
    desk.click(0)
    assert desk.finish().status == "scored"


def test_a_zoomed_page_is_clicked_where_it_is_seen(open_desk):
    desk = open_desk('<div></div><button onclick="log(`hit`)">Small</button>')
    before = desk.seen
    assert changed_area(before, desk.press("ctrl+="))
    desk.press("ctrl+0")
    assert changed_area(before, desk.press(*["ctrl+="] * 5))
    desk.click_at(390, 130)
    assert desk.log == ["hit"]


def test_the_window_is_as_large_as_the_screen(open_desk):
    desk = open_desk(script="onclick = () => log([outerWidth, outerHeight, innerWidth])")
    desk.click_at(600, 450)
    assert desk.log == [[640, 480, 640]]


def test_no_page_meets_the_machines_own_pointer(open_desk):
    """Chromium tells a page in a new process where that is: headless, in the screen's corner."""
    desk = open_desk('<a target="_blank" href="">Again</a>')
    window = desk.rollout.window
    desk.run(window.add_script("onmouseover = ({ x, y }) => x || y || (self.met = true)"))
    desk.run(window.tab.goto(desk.seen.url.replace("127.0.0.1", "localhost")))
    desk.wait(1)
    desk.click(0)
    time.sleep(0.3)
    desk.wait(1)
    assert [desk.run(tab.evaluate("self.met")) for tab in window.tabs] == [None, None]
