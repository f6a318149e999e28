"""A rollout on the renderer that another has left is no different from one on a new renderer."""

import shutil

import httpx2
import pytest

from hub import HubClient
from tests.engine.kit import APPS, Desk, changed_area, desk_task, renderers

CLOCK = "2031-05-14T09:00:00Z"
HTML = """<input id="field" style="font-size: 20px"><a href="/other">A link</a>
<button onclick="soil().then(() => log('soiled'))" style="height: 900px">Soil</button>
<style>button:hover { background: red } a:visited { color: green }</style>"""
# A new frame has the browser's own storage, where the page has only its session's.
SCRIPT = """
const own = () => document.body.appendChild(document.createElement("iframe")).contentWindow;
const keys = (storage) => Object.keys(storage).filter((key) => !key.startsWith("cua-hub"));
const done = (request) => new Promise((resolve) => (request.onsuccess = resolve));
globalThis.soil = async () => {
  const { localStorage, sessionStorage } = own();
  localStorage.left = sessionStorage.left = window.name = "left";
  document.cookie = "left=1; path=/; max-age=9999";
  addEventListener("pagehide", () => {
    localStorage.late = "left";
    document.cookie = "late=1; path=/";
  });
  history.pushState("left", "", "/other");
  navigator.locks.request("left", () => new Promise(() => {}));
  const holding = new Blob(["navigator.locks.request('worker', () => new Promise(() => {}))"]);
  new Worker(URL.createObjectURL(holding));
  await done(indexedDB.open("left"));
  await caches.open("left");
  await (await navigator.storage.getDirectory()).getFileHandle("left", { create: true });
  await navigator.storageBuckets.open("left");
  await navigator.clipboard.writeText("left");
};
globalThis.look = async () => ({
  local: keys(own().localStorage),
  session: keys(own().sessionStorage),
  cookies: document.cookie,
  name: window.name,
  history: [history.length, history.state],
  locks: (await navigator.locks.query()).held.length,
  databases: await indexedDB.databases(),
  caches: await caches.keys(),
  files: await Array.fromAsync((await navigator.storage.getDirectory()).keys()),
  buckets: await navigator.storageBuckets.keys(),
  clipboard: await navigator.clipboard.readText(),
  zoom: devicePixelRatio,
  wasUsed: navigator.userActivation.hasBeenActive,
  hovered: document.querySelectorAll(":hover").length,
});
globalThis.permission = async (name) => (await navigator.permissions.query({ name })).state;
"""


@pytest.fixture
def desks(new_engine, tmp_path):
    """Opens one rollout after another, of one group."""
    task = desk_task(tmp_path, html=HTML, script=SCRIPT)
    engine = new_engine(task, browsers=1, timezone="Asia/Tokyo")
    rollouts = engine.run(engine.engine.group("desk", 3, clock=CLOCK, seed=1))

    def open_(desktop=True):
        rollouts[-1].desktop = desktop
        return Desk(engine, rollouts.pop())

    return open_


def ask(desk, expression):
    return desk.run(desk.rollout.window.tab.evaluate(expression))


def test_nothing_passes_to_the_next_rollout_on_a_warm_renderer(desks):
    first = desks()
    picture, fresh = first.seen, ask(first, "look()")
    first.click(0)
    first.type("typed")
    first.click(1, button="middle")
    first.click(2)
    ask(first, "soil()")
    first.press("ctrl+=")
    first.step([{"type": "key_down", "text": "shift"}, {"type": "mouse_down", "x": 20, "y": 120}])
    soiled = ask(first, "look()")
    assert [name for name in fresh if soiled[name] == fresh[name]] == []
    browser = first.rollout.window.browser
    (renderer,) = renderers(browser)
    assert first.finish().status == "scored"

    second = desks()
    assert renderers(browser) == {renderer}
    assert ask(second, "look()") == fresh
    assert changed_area(picture, second.seen) is None
    assert len(second.press("ctrl+shift+t").tabs) == 1


@pytest.mark.parametrize(
    "leave",
    [
        "new SharedWorker('/app.js', { extendedLifetime: true }), null",
        "location.hostname = 'localhost', null",
        "setTimeout(() => alert()), null",
    ],
    ids=["a worker", "another origin", "a dialog"],
)
@pytest.mark.slow
def test_a_profile_that_cannot_be_wiped_is_not_used_again(desks, leave):
    first = desks()
    ask(first, leave)
    first.wait(1)
    used = first.rollout.window.id
    assert first.finish().status == "scored"
    assert desks().rollout.window.id != used


def test_a_playwright_agents_permissions_end_with_its_rollout(desks):
    first = desks(desktop=False)
    window, before = first.rollout.window, ask(first, "permission('geolocation')")

    async def grant():
        own = {"permissions": ["geolocation"], "browserContextId": window.id}
        await window.browser.root.send("Browser.grantPermissions", **own)

    first.run(grant())
    assert ask(first, "permission('geolocation')") == "granted" != before
    first.finish()
    assert ask(desks(), "permission('geolocation')") == before


def test_a_tab_keeps_the_timezone_and_language_when_the_first_closes(monkeypatch, desks):
    monkeypatch.setenv("LC_ALL", "de_DE.UTF-8")
    desk = desks()
    desk.click(1, button="middle")
    assert len(desk.press("ctrl+w").tabs) == 1
    told = "[new Date().getHours(), (1234.5).toLocaleString()]"
    assert ask(desk, told) == [18, "1,234.5"]


@pytest.mark.parametrize(
    ("script", "is_shared"),
    [("", True), ("document.links[0].append(location.href)", False)],
    ids=["the same page", "a page that shows its address"],
)
def test_a_group_and_forks_share_a_picture_only_if_it_is_the_same(
    new_engine, tmp_path, script, is_shared
):
    engine = new_engine(desk_task(tmp_path, html=HTML, script=script))
    one, other = (Desk(engine, each) for each in engine.run(engine.engine.group("desk", 2)))
    assert (one.seen.screenshot is other.seen.screenshot) == is_shared
    one.click(0)
    one.type("typed")
    first, second = (Desk(engine, each) for each in engine.run(one.rollout.fork(2)))
    assert (first.seen.screenshot is second.seen.screenshot) == is_shared
    assert (changed_area(one.seen, second.seen) is None) == is_shared
    assert changed_area(first.press("Home"), second.press("ctrl+a"))


@pytest.mark.parametrize(
    ("more", "is_shared"),
    [
        ("", True),
        ("/import(?: all)?/;", True),
        ("import.meta.url;", False),
        ("import('./more.js');", False),
    ],
)
def test_episodes_share_a_scripts_address_unless_it_asks_for_it(
    start_hub, tmp_path, more, is_shared
):
    script = shutil.copytree(APPS, tmp_path / "apps") / "desk_mock/dist/app.js"
    script.write_text(script.read_text() + more)
    own = start_hub("--apps", tmp_path / "apps")
    with HubClient(own.url, own.token) as client:
        page = httpx2.get(f"{client.episode().page_url}/desk/?sid=a").text
    assert ('src="/desk/app.js"' in page) == is_shared
