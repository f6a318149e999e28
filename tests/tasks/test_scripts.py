"""Scripts are kept apart and within limits, and their failures never pass for a score."""

import os
import threading
import uuid
from pathlib import Path

import psutil
import pytest

from hub.errors import Abort
from hub.tasks.formats.discover import open_tasks
from hub.tasks.formats.hosted.prepared import Prepared
from hub.tasks.formats.hosted.score import score_of
from hub.tasks.formats.selection import Selection
from hub.tasks.formats.stage import Conditions
from hub.tasks.options import RunOptions
from hub.tasks.rig import open_rig
from tests.tasks.kit import (
    ADD_ONE,
    APPS,
    LAUNCH,
    SCORE,
    assert_outcomes,
    bundle,
    swallowing,
    wait_until,
)


@pytest.mark.parametrize("tasks", [2, pytest.param(8, marks=pytest.mark.slow)])
def test_rollouts_at_once_score_as_each_does_alone(cli, isolation, tasks, tmp_path, monkeypatch):
    """Each patch waits until all have begun, and writes what its own /tmp and home say."""
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))

    def let_them_go():
        wait_until(lambda: len([*tmp_path.glob("cua-run-*/*/tmp/runs")]) == 4 * tasks)
        for waiting in tmp_path.glob("cua-run-*/*/tmp/runs"):
            waiting.with_name("go").touch()

    golden = """
open("/tmp/runs", "a").write("x")
while "CROWD" in os.environ and not os.path.exists("/tmp/go"):
    time.sleep(0.1)
count = go()["current_state"]["count"] + int(open(os.path.expanduser("~/worth")).read())
post("set_current", {"count": count * len(open("/tmp/runs").read())})
"""
    reward = 'print("REWARD:", go()["current_state"]["count"] / 10)'
    for number in range(1, tasks + 1):
        sid = '"fixed"' if number % 2 else "os.urandom(8).hex()"
        setup = f'open("/home/user/worth", "w").write("{number}")\n{LAUNCH}'
        options = {"setup": setup, "golden": golden, "reward": reward}
        bundle(cli.tasks, f"t{number}", sid=sid, **options)
    alone = cli.outcomes("golden", "--jobs", 1, *isolation)
    assert alone == {f"t{number}": number / 10 for number in range(1, tasks + 1)}

    cli.env = {"CROWD": "1"}
    threading.Thread(target=let_them_go, daemon=True).start()
    flags = ("--rollouts", 4, "--jobs", 32, "--pass-env", "CROWD", "--overwrite", *isolation)
    together = [(row["task"], row["reward"]) for row in cli.run("golden", *flags)]
    assert together == [entry for entry in alone.items() for _ in range(4)]


def test_setup_runs_once_and_what_it_wrote_names_each_fork(cli, isolation):
    setup = 'json.dump([URL, os.urandom(8).hex()], open("/tmp/kept.json", "w"))'
    reward = (
        f'url, mark = json.load(open("/tmp/kept.json"))\nassert url == URL\nprint(mark)\n{SCORE}'
    )
    bundle(cli.tasks, "once", setup=setup, reward=reward)
    assert [row["reward"] for row in cli.run("golden", "--rollouts", 3, *isolation)] == [1, 1, 1]
    assert len({cli.trace("once", number)["scripts"][-1]["stdout"] for number in range(3)}) == 1


def test_a_script_has_its_own_folders_and_few_variables(cli, isolation):
    name = f"/tmp/{uuid.uuid4()}"
    setup = f"""
open("{name}", "w").write("a")
subprocess.run("echo b > {name}.sh", shell=True, check=True)
assert open("{name}.sh").read() == "b\\n"
assert not {{"secret", "{cli.hub.token}"}} & set(os.environ.values())
assert os.path.expanduser("~") != {str(Path.home())!r} or os.listdir("/home") == ["user"]
"""
    bundle(cli.tasks, "private", setup=setup)
    cli.env = {"MODEL_KEY": "secret"}
    assert cli.outcomes("golden", *isolation) == {"private": 1}
    assert not os.path.exists(name)
    assert not os.path.exists(f"{name}.sh")
    said = "no security boundary" if "rewrite" in isolation else "run in bubblewrap"
    assert said in cli.last.stderr


def test_a_script_sees_the_same_paths_however_it_is_isolated(cli, isolation):
    """Python's own functions for listing differ from version to version."""
    setup = """
import glob, pathlib, shutil
folder = pathlib.Path("/home/user/Documents")
(folder / "in").mkdir()
(folder / "in/a.txt").write_text("a")
shutil.copytree(folder / "in", "/tmp/in")
ways = {
    "iterdir": (folder / "in").iterdir(),
    "Path.glob": folder.glob("*/*.txt"),
    "rglob": folder.rglob("a.txt"),
    "glob": glob.glob("/home/user/**/a.*", recursive=True),
    "scandir": (entry.path for entry in os.scandir(folder / "in")),
    "walk": (f"{top}/{name}" for top, _, names in os.walk(folder) for name in names),
    "resolve": [pathlib.Path("Documents/in/a.txt").resolve(strict=True)],
    "home": pathlib.Path.home().glob("Documents/in/*"),
}
for way, paths in ways.items():
    assert (found := list(map(str, paths))) == ["/home/user/Documents/in/a.txt"], (way, found)
assert list(map(str, pathlib.Path("/tmp/in").iterdir())) == ["/tmp/in/a.txt"]
"""
    bundle(cli.tasks, "listing", setup=setup)
    assert cli.outcomes("golden", *isolation) == {"listing": 1}


def test_bubblewrap_hides_the_users_files(cli, bubblewrap):
    bundle(cli.tasks, "peek", setup=f"assert not os.path.exists({__file__!r})")
    assert cli.outcomes("golden", "--isolation", "bubblewrap") == {"peek": 1}


def test_failures_of_scripts_are_errors_not_zeros(cli):
    cases = {
        "setup-crashes": ({"setup": "1 / 0"}, "setup.py crashed…ZeroDivisionError"),
        "setup-refused": ({"setup": swallowing('post("sett", {})')}, "answered 400"),
        "setup-strays": ({"setup": f'sid = "b"\n{LAUNCH}'}, "the sid 'b', but seeded another"),
        "setup-idle": ({"setup": 'post("delete", {})'}, "seeded no app"),
        "patch-crashes": ({"golden": "sys.exit(3)"}, "golden_patch.py crashed (exit code 3)"),
        "crashes": ({"reward": f"{SCORE}\n{{}}['rows']"}, "reward.py crashed…KeyError: 'rows'"),
        "silent": ({"reward": "go()"}, "printed no score"),
        "too-high": ({"reward": "go()\nprint('REWARD: 70')"}, "not a score from 0 to 1"),
        "unknown-sid": ({"reward": f"sid = 'other'\n{SCORE}"}, "unknown sid ('other' of tally)"),
        "unknown-app": ({"reward": swallowing("go(URL + 'x')")}, "a call to the hub failed"),
        "no-sid-file": ({"reward": swallowing("open('/tmp/sid')")}, "without calling the hub"),
        "floods": ({"reward": "while True: print('x' * 9999)"}, "printed more than 1,048,576"),
        "gorges": ({"reward": f"bytearray(900 << 20)\n{SCORE}"}, "MemoryError"),
    }
    for name, (options, _) in cases.items():
        bundle(cli.tasks, name, **options)
    bundle(cli.tasks, "unsolved", golden=ADD_ONE.replace("1", "2"), reward=swallowing(SCORE))
    bundle(cli.tasks, "no-patch", golden=None)
    expected = {name: f"error None: …{reason}" for name, (_, reason) in cases.items()}
    expected |= {"unsolved": 0.0, "no-patch": "skipped None: has no golden_patch.py"}
    limits = ("--script-output", "1MiB", "--script-memory", "500MiB")
    assert_outcomes(cli.outcomes("golden", *limits), expected)
    assert "ZeroDivisionError" in cli.trace("setup-crashes")["scripts"][0]["stderr"]


def test_a_script_that_overruns_is_ended_with_its_children(cli, isolation):
    mark = str(uuid.uuid4().int % 10**8 + 10**8)
    bundle(
        cli.tasks, "slow", config=[{"type": "execute", "command": f"sleep {mark} & sleep {mark}"}]
    )
    found = cli.outcomes("golden", "--script-timeout", "0.5", *isolation, code=1)
    assert found == {"slow": "error None: sleep timed out after 0.5 s"}
    wait_until(
        lambda: not any(mark in (p.info["cmdline"] or []) for p in psutil.process_iter(["cmdline"]))
    )


def test_a_reward_that_swallows_a_dead_hub_is_seen(start_hub, tmp_path):
    hub = start_hub("--apps", APPS)
    bundle(tmp_path, "down", reward=swallowing(SCORE))
    with (
        open_tasks(tmp_path, Selection()) as (task,),
        open_rig(RunOptions(url=hub.url, token=hub.token), []) as rig,
    ):
        prepared = Prepared(rig, task, [], Conditions())
        hub.process.kill()
        hub.process.wait()
        run = prepared.workspace.run(task.reward)
    assert run.finished.stdout == "REWARD: 0.0\n"
    with pytest.raises(Abort, match=r"a call to the hub failed \(.*Connection refused"):
        score_of(run, [])


def test_a_reward_may_skip_the_hub_only_if_it_looked_at_what_the_agent_left(cli):
    lost = swallowing("open('/tmp/sid')")
    rewards = {
        "mentions": f"FOLDER = 'Downloads'  # Not CUA_GYM_AGENT_ANSWER\n{lost}",
        "exists": "print('REWARD:', float(os.path.exists(os.path.expanduser('~/Downloads/a'))))",
        "lists": "import glob\nprint('REWARD:', len(glob.glob('/home/user/Down*/*.csv')))",
        "answer": "print('REWARD:', float(os.getenv('CUA_GYM_AGENT_ANSWER') == 'Oak'))",
    }
    for name, reward in rewards.items():
        bundle(cli.tasks, name, reward=reward)
    bundle(cli.tasks, "patch", reward=lost, golden="os.listdir('/home/user/Downloads')")
    error = "error None: reward.py printed 0 without calling the hub"
    expected = dict.fromkeys(rewards, 0) | {"mentions": error, "patch": error}
    assert_outcomes(cli.outcomes("golden"), expected)


def test_in_real_time_scripts_have_the_pages_clock_and_it_runs(cli):
    year = "assert time.gmtime().tm_year == 2041\n"
    runs = "began = time.time()\nsubprocess.run('true')\nassert time.time() > began\n"
    bundle(cli.tasks, "dated", setup=year + LAUNCH, reward=year + runs + SCORE)
    assert cli.outcomes("golden", "--time", "real", "--clock", "2041-03-04") == {"dated": 1}
