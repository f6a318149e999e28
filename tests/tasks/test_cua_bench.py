"""Cua-Bench's form, on the built-in example and on tasks written here."""

import asyncio
import json
import shutil
import socket
from pathlib import Path
from textwrap import indent

import pytest

from hub.tasks import Engine

EXAMPLE = Path(__file__).parents[2] / "examples" / "stamp-ticket"
CONTROLS = """<html><body style="margin: 0">A page of controls
<input type="date" id="day"><input id="words">
<select><option>one<option disabled>or<option value="2">two<option value="3">three</select>
<input type="range" id="range" value="0" style="width: 400px">
<div style="height: 2000px"></div><button id="far">Far below</button>
<script>
const seen = [];
for (const type of ["dblclick", "contextmenu"]) far.addEventListener(type, () => seen.push(type));
far.onclick = () => setTimeout(() => (globalThis.late = true), 20000);
</script></html>"""

pytestmark = pytest.mark.usefixtures("bubblewrap")


def write_task(folder, *, evaluate="return 1", solve="pass", setup="pass", top="", page=CONTROLS):
    bodies = {
        "setup": f"global pid\npid = await session.launch_window(html={page!r})\n{setup}",
        "solve": solve,
        "evaluate": evaluate,
    }
    text = f"""import asyncio, os, random
import cua_bench as cb
{top}
@cb.tasks_config
def load():
    return [cb.Task("Do it.")]
"""
    for role, body in bodies.items():
        text += (
            f"@cb.{role}_task('train')\nasync def {role}(task, session):\n{indent(body, '  ')}\n"
        )
    folder.mkdir()
    (folder / "main.py").write_text(text)
    return folder


def test_the_example_is_listed_and_verified(cli, tmp_path):
    listed = cli.listed(path=EXAMPLE)
    assert list(listed) == ["stamp-ticket/airport", "stamp-ticket/harbour"]
    cli("verify", "--out", tmp_path / "report", path=EXAMPLE)
    for task in json.loads((tmp_path / "report" / "report.json").read_text())["tasks"]:
        scores = {check["name"]: check["detail"] for check in task["checks"] if check["detail"]}
        assert scores == {"noop": "scores 0", "oracle": "scores 1"}


def test_an_oracles_calls_reach_the_page_as_steps(cli, isolation):
    solve = """await session.click_element(pid, "#day")
await session.execute_action(cb.TypeAction(text="2031-04-09"))
await session.click_element(pid, "#words")
await session.env.step(cb.TypeAction("gone"))
await session.hotkey(["ctrl", "a"])
await session.type("2031-04-09x")
await session.execute_action(cb.KeyAction(key="BackSpace"))
await session.click_element(pid, 'option[value="3"]')
await session.click_element(pid, "select")
await session.click_element(pid, 'option[value="2"]')
box = await session.get_element_rect(pid, "#range")
x, y = await session.execute_javascript(pid, f"[screenX + {box['x']}, screenY + {box['y']} + 8]")
await session.execute_action(cb.DragAction(x + 8, y, x + 200.4, y))
await session.right_click_element(pid, "#far")
box = await session.get_element_rect(pid, "#far")
await session.execute_action(cb.DoubleClickAction(box["x"] + 5, box["y"] + 5))
await asyncio.sleep(20)
assert (await session.screenshot()).startswith(b"\\x89PNG")"""
    evaluate = """found = await session.execute_javascript(pid, '''() =>
  [day.value, words.value, document.querySelector("select").value, range.value, seen, late]''')
assert found == ["2031-04-09", "2031-04-09", "2", "50", ["contextmenu", "dblclick"], True], found
return [True, 0.5, 0, [1, 0]]"""
    write_task(cli.tasks / "controls", solve=solve, evaluate=evaluate)
    assert cli.outcomes("oracle", "--time", "stepped", *isolation) == {"controls/0": 0.5}
    (trace,) = cli.out.with_suffix(".traces").rglob("trace.json")
    steps = json.loads(trace.read_text())["steps"]
    assert ["Home", "ArrowDown", "Enter"] in [[a.get("text") for a in s["actions"]] for s in steps]
    assert [step["actions"][-1]["type"] for step in steps[-3:]] == ["click", "click", "wait"]


def test_a_task_that_fails_has_no_reward_and_a_desktop_task_is_skipped(cli):
    swallowed = "try:\n  await getattr(session, 'run_command')('ls')\nexcept Exception:\n  return 0"
    write_task(cli.tasks / "desktop", setup="await session.apps.editor.launch()")
    write_task(cli.tasks / "hidden", evaluate=swallowed)
    write_task(cli.tasks / "setup", setup="await session.execute_javascript(pid, 'nothing()')")
    write_task(cli.tasks / "none", evaluate="return [1, None]")
    write_task(cli.tasks / "exits", evaluate="os._exit(0)")
    write_task(cli.tasks / "imports", top="import absent")
    bare = write_task(cli.tasks / "bare", top="import absent") / "main.py"
    bare.write_text(bare.read_text().replace("session.launch_window", "absent.start"))
    assert "needs a desktop: it uses session.apps" in json.dumps(cli.listed()["desktop/0"])
    assert cli.outcomes("noop", code=1) == {
        "desktop/0": "skipped None: needs a desktop: it uses session.apps",
        "bare": "skipped None: needs a desktop: it opens no window",
        "hidden/0": "skipped None: needs a desktop: it uses session.run_command",
        "setup/0": "error None: setup_task raised RuntimeError: ReferenceError: nothing is not "
        "defined",
        "none/0": "error None: evaluate_task raised ValueError: its result holds None, not a bool "
        "or a number from 0 to 1",
        "exits/0": "error None: main.py ended",
        "imports": "error None: listing its variants ended with exit code 1: ModuleNotFoundError: "
        "No module named 'absent'",
    }


def test_its_code_and_its_page_have_no_network_and_none_of_the_machines_files(cli, tmp_path):
    (tmp_path / "secret").touch()
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        port = server.getsockname()[1]
        # At the top, it runs for the list and again for the rollout.
        top = f"""import socket
assert socket.socket().connect_ex(("127.0.0.1", {port}))
assert not os.path.exists("{tmp_path}/secret")
open(os.path.join(os.path.dirname(__file__), "written"), "w")"""
        fetch = f"fetch('http://127.0.0.1:{port}/', {{mode: 'no-cors'}}).then(() => 0, () => 1)"
        evaluate = f"return await session.execute_javascript(pid, {fetch!r})"
        folder = write_task(cli.tasks / "curious", top=top, evaluate=evaluate)
        assert cli.outcomes("noop") == {"curious/0": 1}
        assert [path.name for path in folder.iterdir()] == ["main.py"]
        with pytest.raises(BlockingIOError):
            server.accept()


def test_a_group_shares_its_random_draws_and_an_agent_cannot_force_an_error(hub, tmp_path):
    page = """<html><body style="margin: 0"><button onclick="alert('Hello')">Greet</button>
    <br><button onclick="location.reload()">Again</button>
    <p id="drawn">Nothing is drawn</p></html>"""
    setup = """draw = f"drawn.textContent = '{random.random()} ' + Math.random()"
await session.execute_javascript(pid, "window.game = {won: 1};" + draw)"""
    evaluate = "return await session.execute_javascript(pid, '!window.game || game.won')"
    folder = write_task(tmp_path / "game", page=page, setup=setup, evaluate=evaluate)

    async def play(rollout, y):
        async with rollout:
            text = await rollout.text()
            seen = await rollout.step({"type": "click", "x": 10, "y": y})
            return text, seen.dialog, await rollout.finish()

    async def main():
        async with Engine(folder, url=hub.url, token=hub.token) as engine:
            return await asyncio.gather(*map(play, await engine.group("game/0", 2), (10, 32)))

    (first, dialog, greeted), (second, _, reloaded) = asyncio.run(main())
    assert first == second
    assert "Again 0." in first
    assert (dialog, greeted.reward) == ("Hello", 1)
    assert (reloaded.status, reloaded.reward) == ("scored", 0)


def test_splits_folders_and_a_second_window(cli):
    (folder := cli.tasks / "site").mkdir()
    (folder / "web").mkdir()
    (folder / "web" / "index.html").write_text(
        "<h1>A folder's page</h1><script src=/a.js></script>"
    )
    (folder / "web" / "a.js").write_text("const answer = 0.25")
    main = """import random
from pathlib import Path
from cua_bench import Task, evaluate_task, setup_task, tasks_config

@tasks_config(split="test")
def load():
    return [Task(f"Draw {random.random()}", metadata={"difficulty": "Hard", "at": (1, 2)})]

@setup_task(split="test")
async def start(task, session):
    await session.launch_window(folder=str(Path(__file__).parent / "web"))
    await session.launch_window(html="<html><h1>The second window</h1></html>")

@evaluate_task(split="test")
async def evaluate(task, session):
    return task.metadata["at"] == (1, 2) and await session.execute_javascript("1", "answer")
"""
    (folder / "main.py").write_text(main, "utf-8-sig", newline="\r\n")
    assert cli.outcomes("noop", "--split", "test", "--difficulty", "hard") == {"site/test-0": 0.25}


def test_with_no_sandbox_it_names_the_flag(cli, tmp_path):
    write_task(cli.tasks / "task", top=f"open('{tmp_path}/ran', 'w')")
    (tmp_path / "bwrap").write_text("#!/bin/sh\nexit 1")
    (tmp_path / "bwrap").chmod(0o755)
    cli.env["PATH"] = f"{tmp_path}:/usr/bin:/bin"
    refused = cli.listed()["task"]
    assert (refused["status"], "--isolation rewrite" in refused["reason"]) == ("skipped", True)
    assert not (tmp_path / "ran").exists()
    assert cli.listed("--isolation", "rewrite")["task/0"]["status"] == "ready"
    assert cli.outcomes("noop", "--isolation", "rewrite") == {"task/0": 1}


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("npm"), reason="needs npm")
def test_a_fragment_gets_tailwind_and_icons_from_npm_once(cli, tmp_path):
    page = '<p class="p-6">Some padded words <iconify-icon icon="mdi:home"></iconify-icon></p>'
    evaluate = """return await session.execute_javascript(pid, '''[
  getComputedStyle(document.querySelector("p")).paddingTop === "24px",
  !!document.querySelector("iconify-icon").shadowRoot.querySelector("svg path")]''')"""
    write_task(cli.tasks / "styled", page=page, evaluate=evaluate)
    (tmp_path / "npm").write_text("#!/bin/sh\necho 'no registry' >&2; exit 1")
    (tmp_path / "npm").chmod(0o755)
    online = {"XDG_CACHE_HOME": str(tmp_path / "cache")}
    cli.env = offline = online | {"PATH": f"{tmp_path}:/usr/bin:/bin"}
    assert "which npm could not fetch (no registry)" in cli.outcomes("noop", code=1)["styled/0"]
    cli.env = online
    assert cli.outcomes("noop") == {"styled/0": 1}
    cli.env = offline
    assert cli.outcomes("noop", "--time", "stepped") == {"styled/0": 1}
