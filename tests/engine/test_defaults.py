"""An app's captured default follows the rollout's clock, and is the same on every hub."""

import json
import time
from datetime import datetime

import pytest

from hub.client.connection import blocking_http
from hub.tasks import Engine
from hub.tasks.engine.blocking import BlockingEngine
from tests.tasks.kit import bundle

DIARY = """<!doctype html><body><h1>A diary that dates its demo data</h1><script>
setTimeout(() => {
  const [made, hour, id] = [Date.now(), new Date().getHours(), Math.random()];
  const state = { made, hour, id, home: new URL(location.href).pathname };
  fetch("/post", { method: "POST", body: JSON.stringify({ action: "set_current", state }) });
}, 300);
</script>"""
SETUP = 'print(urllib.request.urlopen(f"{URL}/go?sid=unused").read().decode())'
MAY, JUNE = "2031-05-14T09:00:00+05:30", "2031-06-01T17:45:10+05:30"


@pytest.fixture
def apps(tmp_path):
    (dist := tmp_path / "apps/diary_mock/dist").mkdir(parents=True)
    (dist / "index.html").write_text(DIARY)
    return tmp_path / "apps"


@pytest.fixture
def read_by_setups(tmp_path):
    """The default that a task's setup reads on this hub, under each clock."""
    url = 'URL = "__CUA_GYM_DIARY_URL__"'
    task = bundle(tmp_path / "tasks", "diary", url=url, app_type="diary_mock", setup=SETUP)

    def read(hub, *clocks):
        options = {"url": hub.url, "token": hub.token, "timezone": "Asia/Kolkata", "clock": MAY}
        with BlockingEngine(Engine(task, **options)) as engine:
            for clock in clocks:
                (rollout,) = engine.run(engine.engine.group("diary", clock=clock))
                engine.run(rollout.start())
                yield json.loads(rollout.stage._prepared.scripts[0].finished.stdout)[
                    "current_state"
                ]

    return lambda *arguments: list(read(*arguments))


def test_each_group_reads_a_default_of_its_own_hour(apps, start_hub, read_by_setups):
    may, june = read_by_setups(start_hub("--apps", apps), MAY, JUNE)
    assert may["made"] == 1000 * datetime.fromisoformat(MAY).timestamp() + 300
    assert (may["hour"], june["hour"], june["home"]) == (9, 17, "/diary/")
    assert june["id"] == may["id"]


@pytest.mark.slow
def test_two_hubs_capture_the_same_and_keep_it_only_while_in_use(apps, start_hub, read_by_setups):
    brief = start_hub("--apps", apps, "--ttl=2")
    assert read_by_setups(brief, JUNE) == read_by_setups(start_hub("--apps", apps), JUNE)
    deadline = time.monotonic() + 30
    while list(brief.state_dir.glob("_notes/dated*/*")):
        assert time.monotonic() < deadline
        time.sleep(0.1)


def test_a_default_that_a_user_set_holds_at_any_clock(apps, start_hub, read_by_setups):
    hub = start_hub("--apps", apps)
    with blocking_http(hub.url) as http:
        token = {"X-CUA-Admin-Token": hub.token}
        http.put(f"{hub.url}/_hub/apps/diary/default", json={"mine": 1}, headers=token)
    assert read_by_setups(hub, JUNE) == [{"mine": 1}]


@pytest.mark.slow
def test_an_unknown_copy_of_a_broken_app_is_an_error_that_names_the_remedy(tmp_path):
    """It renders with a seed, but as the original does, shows none of it."""
    (dist := tmp_path / "apps/outlook_web_mock/dist").mkdir(parents=True)
    (dist / "index.html").write_text("""<!doctype html><body><script type="module">
    const { stored_state } = await (await fetch(`/state${location.search}`)).json();
    document.body.textContent = stored_state.title && "An inbox with nothing in it";
    </script>""")
    url = 'URL = "__CUA_GYM_OUTLOOK_WEB_URL__"'
    task = bundle(tmp_path / "tasks", "inbox", url=url, app_type="outlook_web_mock")
    with BlockingEngine(Engine(task, apps=tmp_path / "apps")) as engine:
        (rollout,) = engine.run(engine.engine.group("inbox"))
        engine.run(rollout.observe())
        outcome = engine.run(rollout.finish())
    assert outcome.status == "error"
    assert "--stand-in outlook_web" in outcome.reason
