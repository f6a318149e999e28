"""A bundle that was built for / works at every kind of address."""

import socket

import pytest

from hub.launch import launch_hub
from tests.conftest import FIXTURE_FLAGS
from tests.runtime.conftest import notes, settle
from tests.server.kit import Harness


@pytest.fixture(scope="module")
def addresses():
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with launch_hub(*FIXTURE_FLAGS, "--domain", "localhost", "--app-ports", str(port)) as hub:
        by_host = hub.url.replace("127.0.0.1", "notes.localhost")
        yield {"prefix": f"{hub.url}/notes", "host": by_host, "port": f"http://127.0.0.1:{port}"}


@pytest.mark.parametrize("mode", ["prefix", "host", "port"])
def test_navigation_a_deep_reload_back_and_a_reset_work(addresses, mode, context, open_tab, sid):
    base, session = addresses[mode], Harness(f"{addresses['prefix']}", sid)
    session.post("set", notes())
    replies = []
    context.on("response", lambda reply: replies.append((reply.url, reply.status)))
    page = open_tab(f"{base}/?sid={sid}")
    assert page.inner_text("#place") == "Seeded user at /"
    assert session.changes() == {}

    page.click("text=Seeded note 1")
    assert page.url == f"{base}/notes/n1?sid={sid}"
    page.reload()
    assert settle(page).inner_text("#place") == "Seeded user at /notes/n1"
    page.go_back()
    page.wait_for_selector("text='Seeded user at /'")
    assert list(session.changes()) == ["notes[id=n1].read"]

    session.post("reset")
    page.reload()
    settle(page)
    assert session.changes() == {}
    assert (f"{base}/img/dot.svg", 200) in replies
    assert [r for r in replies if not r[0].startswith(f"{base}/") or r[1] >= 400] == []


@pytest.mark.parametrize("path", ["/notes", "/notes//", "//notes/", "/Notes-Mock/"])
def test_a_carelessly_joined_url_opens_the_app(hub, session, open_tab, path):
    page = open_tab(f"{hub.url}{path}?sid={session.sid}")
    assert page.inner_text("#place") == "Seeded user at /"


def test_an_app_with_an_odd_name_works(start_hub, copy_app, open_tab):
    hub = start_hub("--apps", copy_app("笔记 [old]").parent)
    assert open_tab(f"{hub.url}/笔记 [old]/").inner_text("#place") == "Demo user at /"


def test_the_apps_window_hides_the_prefix_and_still_works_as_a_window(hub, session, open_tab):
    seen = open_tab(session.page_url).evaluate("""() => {
        const window = appWindow;
        let view;
        window.addEventListener("ping", (event) => { view = event.view });
        window.dispatchEvent(new window.MouseEvent("ping", { view: window }));
        const same = [window.self, window.top, document.defaultView].every((w) => w === window);
        const kinds = window.Date === Date && document.body instanceof window.Element;
        return [window.location.origin, window.location.pathname, same, kinds, view === globalThis];
    }""")
    assert seen == [f"{hub.url}/notes", "/", True, True, True]


@pytest.mark.parametrize(
    "script",
    [
        "appWindow.location.href = '/notes/n2'",
        "appWindow.location = '/notes/n2'",
        "appWindow.location.assign(appWindow.location.origin + '/notes/n2')",
        "appWindow.location.pathname = '/notes/n2'",
    ],
)
def test_a_route_that_is_named_like_the_app_is_still_prefixed(session, open_tab, script):
    page = open_tab(session.page_url)
    with page.expect_navigation():
        page.evaluate(script)
    assert settle(page).url == f"{session.url}/notes/n2?sid={session.sid}"


@pytest.mark.parametrize(
    "script",
    [
        "fetch('/img/dot.svg?x')",
        "fetch(new Request('/img/dot.svg?x'))",
        "fetch(new URL('/img/dot.svg?x', appWindow.location.origin))",
        "const r = new XMLHttpRequest(); r.open('GET', '/img/dot.svg?x'); r.send()",
        "new Image().src = '/img/dot.svg?x'",
        "new Image().setAttribute('src', '/img/dot.svg?x')",
        "new Image().srcset = '/img/dot.svg?x 1x'",
        "appWindow.open('/img/dot.svg?x')",
        "document.body.insertAdjacentHTML('beforeend', '<img src=\"/img/dot.svg?x\">')",
        "document.body.style.backgroundImage = 'url(/img/dot.svg?x)'",
        "new Audio('/img/dot.svg?x')",
    ],
)
def test_every_way_to_ask_for_a_root_relative_url_is_answered(session, open_tab, context, script):
    page = open_tab(session.page_url)
    wanted = f"{session.url}/img/dot.svg?x"
    with context.expect_event("response", lambda reply: reply.url.startswith(wanted)) as event:
        page.evaluate(f"() => {{ {script} }}")
    assert event.value.ok


def test_a_navigation_that_escapes_is_sent_back_and_keeps_its_sid(session, open_tab):
    page = open_tab(session.page_url)
    with page.expect_navigation():
        page.evaluate("location.href = '/settings'")
    assert settle(page).url == f"{session.url}/settings?sid={session.sid}"


def test_an_app_reads_back_and_saves_its_urls_as_it_wrote_them(session, open_tab):
    page = open_tab(session.page_url)
    page.click("text=Add")
    markup = '<a href="/a"></a><img src="https://pictures.test/200/100">'
    written = page.evaluate(
        """async (markup) => {
            const editor = document.body.appendChild(document.createElement("div"));
            editor.innerHTML = markup;
            await cuaHub.quiet();
            await post({ state: { markup: editor.innerHTML } });
            return editor.firstChild.getAttribute("href");
        }""",
        markup,
    )
    assert (written, session.current()) == ("/a", {"markup": markup})


def test_a_new_tab_and_an_app_that_sends_another_sid_keep_the_session(session, open_tab):
    open_tab(session.page_url)
    open_tab(f"{session.url}/", sid="default").click("text=Star n0")
    assert list(session.changes()) == ["notes[id=n0].stars"]


def test_each_tab_keeps_its_own_sid(hub, session, open_tab, sid):
    other = Harness(session.url, f"{sid}-other")
    other.post("set", notes(name="Other"))
    first = open_tab(session.page_url)
    open_tab(other.page_url)
    first.goto(f"{session.url}/")
    settle(first).click("text=Star n0")
    assert (list(session.changes()), other.changes()) == (["notes[id=n0].stars"], {})


def test_outside_hosts_get_stand_ins_or_are_blocked(session, open_tab, context):
    page = open_tab(session.page_url)
    size, blocked = page.evaluate("""async () => {
        const image = new Image();
        image.src = "https://picsum.photos/seed/a/320/200";
        await image.decode();
        const violation = new Promise((r) => addEventListener("securitypolicyviolation", r));
        import("https://scripts.test/a.js").catch(() => {});
        document.body.insertAdjacentHTML("beforeend", '<a href="https://far.test/">Away</a>');
        return [[image.naturalWidth, image.naturalHeight], (await violation).blockedURI];
    }""")
    assert (size, blocked) == ([320, 200], "https://scripts.test/a.js")
    page.click("text=Away")
    page.wait_for_selector("text=https://far.test/ cannot be reached")
