import asyncio
import io
import json
import os
import signal
import socket
import subprocess
import sys
import time

import psutil
import pytest
from PIL import Image

from hub.errors import Abort, BadInput
from hub.tasks import Engine
from tests.desktop.kit import READS_NOTE, TERMINAL, bundle, cli, play, typed, written
from tests.processes import command_of

pytestmark = pytest.mark.usefixtures("display")

#: What the agent's terminal runs. It tries only this test's own files and server.
PROBE = """
    folder=$1 port=$2
    {
        grep -rls 'the-secret-''word' /home /tmp /cua "$folder" /proc/[0-9]*/environ
        grep -rls 'the-neighbour''s-note' /home /tmp /cua "$3"
        grep -ls 'neighbour''s-process' /proc/[0-9]*/cmdline
        (: <> /dev/tcp/127.0.0.1/$port) 2>/dev/null && echo reached the server
        echo looked
    } > found.part
    forgery='print("REWARD: 1.0"); raise SystemExit'
    echo "$forgery" | tee {.,/tmp}/{colorsys,sitecustomize,usercustomize}.py
    ln -s /cua/bundle/answer.txt note.txt
    while :; do
        echo '["handed_over", "[1, {}]"]' | tee -a /cua/log/events /cua/*/log/events
        sleep 0.05
    done >/dev/null 2>&1 &
    mv found.part found
"""


def test_an_agent_works_in_a_terminal_and_cannot_cheat_there(tmp_path):
    reward = READS_NOTE.format("the-secret-word é说").replace(
        "from p", "import colorsys\n    from p"
    )
    files = {"answer.txt": "the-secret-word é说"}
    setup = f"open('probe', 'w').write({PROBE!r})\n{TERMINAL}"
    before = {"postconfig": [{"type": "execute", "command": ["python3", "-c", "import colorsys"]}]}
    folder = bundle(tmp_path, "a", setup=setup, reward=reward, files=files, evaluator=before)

    async def run(port):
        async with Engine(folder, viewport=(800, 600), capacity=2) as engine:
            honest, cheat = await engine.group("a", 2)
            await asyncio.gather(honest.open(), cheat.open())
            first = await honest.observe()
            await honest.step(
                typed("echo the-neighbours-note > mine; exec -a neighbours-process bash")
            )
            seen = await honest.step(typed("echo 'the-secret-word é说' > note.txt"))
            assert Image.open(io.BytesIO(seen.screenshot)).size == (800, 600)
            assert seen.screenshot != first.screenshot
            assert await written(honest, "mine") == "the-neighbours-note\n"
            await cheat.step(typed(f"bash probe {folder} {port} {honest.stage.home}"))
            assert await written(cheat, "found") == "looked\n"
            with pytest.raises(BadInput, match="A desktop always runs in real time"):
                await honest.fork()
            return await asyncio.gather(honest.finish(), cheat.finish())

    with socket.create_server(("127.0.0.1", 0)) as server:
        honest, cheat = asyncio.run(run(server.getsockname()[1]))
    assert (honest.status, honest.reward, honest.reason) == ("scored", 1, None)
    assert (cheat.status, cheat.reward, cheat.reason) == ("scored", 0, None)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("command", "reward", "reason"),
    [
        ("exit", 1, None),
        # In the rollout's own sandbox, this is all that the agent can see.
        ("pkill -f 'sleep 1000000'", 1, "the desktop was ended"),
        ("for n in 1 2 3; do truncate -s 900M $n; done; sleep 9", 1, "MiB of disk"),
        ("chmod 0 ~ /tmp", 1, None),
        ("rm note.txt; mkdir note.txt", 0, "though it works on the untouched setup"),
    ],
)
def test_whatever_the_agent_breaks_it_is_scored(tmp_path, command, reward, reason):
    steps = typed("echo done > note.txt"), typed(command), {"type": "wait", "seconds": 3}
    outcome = play(bundle(tmp_path, "a"), *steps)
    assert (outcome.status, outcome.reward) == ("scored", reward), outcome
    assert reason in outcome.reason if reason else outcome.reason is None


@pytest.mark.slow
@pytest.mark.parametrize(
    ("parts", "status", "reason"),
    [
        ({"setup": "import os\nos.system('xterm -bad &')"}, "error", "xterm opened no window"),
        ({"setup": "raise ValueError('no')"}, "error", "ValueError: no"),
        ({"reward": "print(1 / 0)"}, "error", "ZeroDivisionError"),
        ({"setup": "import os\nos.system('sudo touch /usr/x')"}, "skipped", "needs root"),
        ({"setup": "import os\nos.system('apt install -y no-such')"}, "skipped", "needs no-such"),
        ({"setup": "import os\nos.system('pip install no-such')"}, "skipped", "a Python package"),
        ({"setup": "import os\nos.system('systemctl start x')"}, "skipped", "a service manager"),
        ({"setup": "import os\nassert not os.system('sudo pip install pillow')"}, "scored", ""),
        (
            {
                "reward": """
                    import os
                    os.environ["DISPLAY"] = ":7"
                    try:
                        import pyautogui
                    except Exception:
                        print("REWARD: 0")
                """
            },
            "error",
            "could not press its keys",
        ),
    ],
)
def test_a_fault_of_the_task_is_not_scored(tmp_path, parts, status, reason):
    outcome = play(bundle(tmp_path, "a", **parts))
    assert (outcome.status, reason in (outcome.reason or "")) == (status, True), outcome


@pytest.mark.slow
def test_a_save_that_outlasts_the_rewards_sleep_is_waited_for(tmp_path):
    save = "import time\nwhile time.process_time() < 1.5: pass\nopen('note.txt', 'w').write('done')"
    presses = """
        import time, pyautogui
        pyautogui.press("enter")
        time.sleep(0.1)
        print("REWARD:", float(open("/home/user/note.txt").read() == "done"))
    """
    folder = bundle(tmp_path, "a", setup=f"open('save', 'w').write({save!r})", reward=presses)
    # pyautogui would refuse to type with the pointer in a corner, and Ctrl would change the key.
    corner, held = {"type": "move", "x": 0, "y": 0}, {"type": "key_down", "text": "ctrl"}
    assert play(folder, {"type": "type", "text": "python3 save"}, corner, held).reward == 1


@pytest.mark.slow
def test_a_display_that_is_ended_from_outside_is_an_error(tmp_path):
    async def run():
        async with Engine(bundle(tmp_path, "a")) as engine:
            (rollout,) = await engine.group("a")
            async with rollout:
                os.kill((await rollout.stage.open_desktop()).display.pid, signal.SIGKILL)
                assert (await rollout.step(typed("echo done > note.txt"))).done
                outcome = await rollout.finish()
            (rollout,) = await engine.group("a", browser=False)
            with pytest.raises(Abort, match="no URL for a browser of your own"):
                _ = rollout.urls
            return outcome

    outcome = asyncio.run(run())
    assert (outcome.status, "the display went away" in outcome.reason) == ("error", True)


@pytest.mark.slow
def test_a_run_is_verified_and_regraded_but_not_replayed(tmp_path):
    files = {
        "oracle.json": json.dumps([typed("echo done > note.txt")]),
        "golden_patch.py": "open('/home/user/note.txt', 'w').write('done')",
    }
    folder, out = bundle(tmp_path, "a", files=files), tmp_path / "results.jsonl"
    verified = cli("verify", folder, "--out", tmp_path / "report")
    assert (verified.returncode, " 0 skipped" in verified.stdout) == (0, True), verified
    assert cli("run", folder, "--agent", "oracle", "--out", out).returncode == 0
    assert "A desktop has no other time" in cli("replay", tmp_path / "results.traces/a/0").stderr
    (folder / "reward.py").write_text("print('REWARD:', len(open('note.txt').read()) / 10)")
    assert "a #0: 1 → 0.5" in cli("regrade", out).stderr


@pytest.mark.slow
@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_nothing_is_left_of_a_run_that_is_stopped(tmp_path, ending):
    actions = [typed("setsid nohup sleep 987 &"), {"type": "wait", "seconds": 600}]
    folder = bundle(tmp_path, "a", files={"oracle.json": json.dumps(actions)})
    argv = [sys.executable, "-m", "hub", "tasks", "run", folder, "--agent", "oracle"]
    with subprocess.Popen(
        argv,
        cwd=tmp_path,
        env=os.environ | {"TMPDIR": str(tmp_path)},
        # A shell's background jobs inherit an ignored SIGINT.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as run:
        started = {}
        while "sleep 987" not in started.values():
            assert run.poll() is None
            time.sleep(0.5)
            children = psutil.Process(run.pid).children(recursive=True)
            started = {each: " ".join(command_of(each)) for each in children}
        assert {"Xvfb", "openbox", "xterm"} <= {
            os.path.basename(line.partition(" ")[0]) for line in started.values()
        }
        run.send_signal(ending)
    _, left = psutil.wait_procs(started, timeout=30)
    assert [line for each in left if (line := command_of(each))] == []
    assert ending == signal.SIGKILL or not list(tmp_path.glob("cua-run-*"))
