"""Tasks that use a mock app and the desktop together."""

import asyncio
import io
import json

import pytest
from PIL import Image, ImageChops

from hub.desktop import programs
from hub.tasks import Engine
from tests.desktop.kit import cli, play, typed, written
from tests.tasks import kit

pytestmark = [
    pytest.mark.slow,
    pytest.mark.usefixtures("display"),
    pytest.mark.skipif(not programs.has_browser(), reason="it needs a Chromium with a window"),
]

SETUP = f'open("harness", "w").write(f"{{URL}}/go?sid={{sid}}")\n{kit.LAUNCH}\nos.system("xterm &")'
#: Half for the app's count, and half for a file.
REWARD = """
    note = os.path.exists("/home/user/note.txt")
    print("REWARD:", (go()["current_state"]["count"] == 1) / 2 + note / 2)
"""
TERMINAL = {"type": "click", "x": 300, "y": 8}


def key(chord):
    return {"type": "key", "text": chord}


def visit(address):
    return key("ctrl+l"), typed(address)


ADD = key("tab"), key("space")


def task(root, **parts):
    parts = {"app_type": "tally_mock,os", "setup": SETUP, "reward": kit.swallowing(REWARD)} | parts
    return kit.bundle(root, "a", **parts)


def test_the_work_of_both_is_scored_and_each_rollout_has_its_own_app(tmp_path):
    async def run():
        async with Engine(task(tmp_path), apps=kit.APPS, out=tmp_path / "out.jsonl") as engine:
            worker, idler = await engine.group("a", 2)
            first, _ = await asyncio.gather(worker.observe(), idler.open())
            assert "Tally" in await worker.text()
            await worker.step(ADD[0])
            seen = await worker.step(ADD[1])
            # The heading shows the new count at once.
            old, new = (Image.open(io.BytesIO(each.screenshot)) for each in (first, seen))
            assert ImageChops.difference(old, new).crop((0, 350, 600, 500)).getbbox()
            await worker.step([TERMINAL, typed("touch note.txt")])
            await written(worker, "note.txt")
            assert (await idler.state())["tally"]["count"] == 0
            return await asyncio.gather(worker.finish(), idler.finish()), worker.trace.changes

    outcomes, changes = asyncio.run(run())
    assert [(each.status, each.reward) for each in outcomes] == [("scored", 1), ("scored", 0)]
    assert [list(each.diff) for each in changes] == [["count"]]


def test_the_agent_reaches_the_app_only_through_its_page(tmp_path):
    script = "document.querySelector('button').click(); document.title = 'ran ' + 'it'"
    fetch = "import urllib.request as r; print(r.urlopen(open('harness').read()).read())"
    files = f"open('page.html', 'w').write({f'<button></button><script>{script}</script>'!r})"

    async def run():
        folder = task(tmp_path, setup=f"{files}\n{SETUP}")
        async with Engine(folder, apps=kit.APPS) as engine:
            (rollout,) = await engine.group("a")
            async with rollout:
                harness = (rollout.stage.home / "harness").read_text()
                await rollout.step([key("ctrl+shift+j"), typed(script), key("escape")])
                for address in (
                    f"javascript:{script}",
                    f"data:text/html,<button></button><script>{script}</script>",
                    "file:///home/user/page.html",
                    "chrome://version",
                    harness,
                ):
                    await rollout.step([*visit(address), key("ctrl+a"), key("ctrl+c")])
                    titles = await rollout.text()
                    assert not any(word in titles for word in ("ran it", "DevTools", "Version"))
                command = f'(cat; python3 -c "{fetch}") > part 2>&1; mv part said'
                await rollout.step([TERMINAL, typed(command), key("shift+insert")])
                await rollout.step([key("enter"), key("ctrl+d")])
                return await written(rollout, "said"), await rollout.finish(), rollout.trace.events

    said, outcome, events = asyncio.run(run())
    assert ("is blocked" in said, "current_state" in said) == (True, False), said
    assert "Remote end closed" in said or "Connection reset" in said
    assert (outcome.status, outcome.reward, events) == ("scored", 0, [])


@pytest.mark.parametrize(
    ("then", "status", "reward"),
    [
        ([key("ctrl+w")], "scored", 0.5),
        # It asks for a name, and waits.
        ([key("tab"), key("tab"), key("space")], "scored", 0.5),
        ([TERMINAL, typed("rm /tmp/task_web_sid")], "scored", 0),
        ([TERMINAL, typed("echo other > /tmp/task_web_sid")], "scored", 0),
        ([TERMINAL, typed("pkill -f 'sleep 1000000'")], "scored", 0.5),
        # The desktop's own command opens the harness's address as the page's.
        ([TERMINAL, typed("xdg-open $(cat harness)"), {"type": "wait"}], "invalid", 0),
    ],
)
def test_nothing_that_the_agent_does_is_an_error(tmp_path, then, status, reward):
    outcome = play(task(tmp_path), *ADD, *then, apps=kit.APPS)
    assert (outcome.status, outcome.reward) == (status, reward), outcome


def test_a_browser_that_was_closed_can_be_started_again(tmp_path):
    again = key("ctrl+w"), typed("google-chrome"), {"type": "wait", "seconds": 3}
    assert play(task(tmp_path), *again, *ADD, apps=kit.APPS).reward == 0.5


def test_it_is_verified_by_its_golden_patch_and_its_oracle(tmp_path):
    oracle = json.dumps([*ADD, TERMINAL, typed("touch note.txt")])
    golden = f'{kit.ADD_ONE}\nopen("note.txt", "w")'
    folder = task(tmp_path, golden=golden, files={"oracle.json": oracle})
    verified = cli("verify", folder, "--apps", kit.APPS, "--out", tmp_path / "report")
    assert (verified.returncode, " 0 skipped" in verified.stdout) == (0, True), verified
