"""`verify` passes sound tasks, and names what is wrong with each of the others."""

import json
import re
import subprocess
import sys

import pytest

from tests.tasks.kit import ADD_ONE, CLICK, ROOT, SAMPLES, Script, assert_outcomes, bundle

ADD_TWO = ADD_ONE.replace("1", "2")


def verified(cli, *flags, code):
    folder = cli.out.with_name("report")
    cli("verify", "--out", folder, *flags, code=code)
    tasks = json.loads((folder / "report.json").read_text())["tasks"]
    return folder, {task["task"]: f"{task['result']} {task['reason']}" for task in tasks}


@pytest.mark.slow
def test_each_kind_of_broken_task_is_caught(cli):
    leaves = {"habit": "destroys", "rows": list("abcdefgh")}
    cases = {
        "malformed": ({"instruction": None}, "setup: task.json has no 'instruction'"),
        "setup": ({"setup": "1 / 0"}, "setup: setup.py crashed"),
        "blank": (
            {"seed": {"habit": "crashes"}},
            "renders: …is blank (Error: the seed has no rows)",
        ),
        "apology": ({"seed": {"habit": "apologises"}}, "renders: …shows an error"),
        "unmounted": ({"url": 'URL = "__CUA_GYM_ASANA_URL__"'}, "renders: …--apps"),
        "seed": ({"seed": leaves}, "seed: the seed was destroyed"),
        "loading": (
            {"reward": 'print(float("loaded" in go()["current_state"]))', "golden": None},
            "noop: scores 1, not 0",
        ),
        "reward": ({"reward": "go()", "golden": None}, "noop: reward.py printed no score"),
        "golden": ({"golden": ADD_TWO}, "golden: scores 0, not 1"),
        "oracle": ({"files": {"oracle.py": "def solve(page): pass"}}, "oracle: scores 0, not 1"),
        "lenient": (
            {"files": {"negatives/same.py": Script(ADD_ONE)}},
            "negatives/same.py: scores 1, not below 1",
        ),
        "vacuous": (
            {"files": {"negatives/lost.py": 'def solve(page): page.click("#gone", timeout=1)'}},
            "negatives/lost.py: the agent raised TimeoutError",
        ),
    }
    for name, (options, _) in cases.items():
        bundle(cli.tasks, name, **options)
    bundle(cli.tasks, "sound", files={"oracle.py": CLICK, "negatives/two.py": Script(ADD_TWO)})
    folder, found = verified(cli, code=1)
    expected = {name: f"fail {reason}" for name, (_, reason) in cases.items()}
    assert_outcomes(found, expected | {"sound": "pass"})
    assert list(cli.listed("--exclude", folder / "exclude.txt")) == ["sound"]
    links = re.findall('href="([^"]+)"', (folder / "index.html").read_text())
    assert len(links) > len(cases)
    assert all((folder / link).is_file() for link in links)


def test_the_lists_match_their_stored_samples(cli):
    def sample(name):
        """A reason's words are no part of the format."""
        reason = "blender, which a desktop here cannot run"
        return (SAMPLES / name).read_text().replace("a desktop (gimp)", reason)

    bundle(cli.tasks, "desktop", app_type="blender")
    bundle(cli.tasks, "free", golden=None, reward="go()\nprint(0.5)")
    folder, _ = verified(cli, code=1)
    assert (folder / "exclude.txt").read_text() == sample("exclude-1.txt")
    report = folder / "report.json"
    assert (written := json.loads(report.read_text())) == json.loads(sample("report-2.json"))
    # What reads the first version finds all that it had.
    first = json.loads(sample("report-1.json"))
    assert [task | {"solved_by": None} for task in first["tasks"]] == written["tasks"]

    bundle(cli.tasks, "kept")
    saved = sample("exclude-1.txt").replace("\n", "\r\n").encode("utf-16")
    (folder / "edited.txt").write_bytes(saved)
    assert list(cli.listed("--exclude", folder / "edited.txt")) == ["kept"]


def test_verifying_nothing_is_no_pass(cli):
    bundle(cli.tasks, "desktop", app_type="blender")
    assert verified(cli, code=1)[1] == {
        "desktop": "skip needs blender, which a desktop here cannot run"
    }


def test_an_example_passes(tmp_path):
    argv = [sys.executable, "-m", "hub", "tasks", "verify", "examples/food-rate-order"]
    done = subprocess.run([*argv, "--out", tmp_path], cwd=ROOT, capture_output=True, text=True)
    assert (done.returncode, " 0 failed, 0 skipped" in done.stdout) == (0, True), done.stderr


@pytest.mark.slow
@pytest.mark.timeout(900)
def test_the_examples_pass(tmp_path):
    argv = [sys.executable, "-m", "hub", "tasks", "verify", "examples/", "--out", tmp_path]
    done = subprocess.run([*argv, "--no-screenshots"], cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    tasks = json.loads((tmp_path / "report.json").read_text())["tasks"]
    assert len({task["task"].partition("/")[0] for task in tasks}) >= 6
    # The other benchmarks' kinds have other checks, and tests of their own.
    others = ("parcel-quote", "stamp-ticket", "calc-", "writer-", "impress-")
    for task in (t for t in tasks if not t["task"].startswith(others)):
        passed = {c["name"].partition("/")[0] for c in task["checks"] if c["result"] == "pass"}
        assert passed >= {"renders", "seed", "noop", "oracle", "negatives"}, task
