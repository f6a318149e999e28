"""The results file, and stopping, resuming and sharding a run."""

import json
import os
import shutil
import signal
import subprocess
import sys

import psutil
import pytest

from hub.reports.exclusions import read_exclusions
from tests.processes import is_alive
from tests.tasks.kit import (
    ADD_ONE,
    APPS,
    CLICK,
    ROOT,
    SAMPLES,
    bundle,
    read_rows,
    wait_until,
    write_files,
)

SPEC = '{"instruction": "Wait."}'
SEED = """from urllib.request import urlopen
urlopen("__CUA_GYM_TALLY_URL__/post?sid=s", b'{"state": {"count": 0}}')
"""


def keys(rows):
    return [(row["task"], row["rollout"], row["reward"]) for row in rows]


def test_shards_add_up_and_leave_no_episodes(cli, admin):
    for name in "abc":
        bundle(cli.tasks, name)
    before = admin.get("/_hub/episodes").json()["total"]
    first, second = (cli.run("golden", "--shard", f"{n}/2", "--overwrite") for n in (1, 2))
    assert second[0].pop("group") not in {row["group"] for row in first}
    assert second == [{"task": "b", "rollout": 0, "status": "scored", "reward": 1, "reason": None}]
    assert keys(first) == [("a", 0, 1), ("c", 0, 1)]
    assert admin.get("/_hub/episodes").json()["total"] == before


def test_resuming_the_stored_sample_plays_only_what_has_no_reward(cli):
    for name in "abcd":
        bundle(cli.tasks, name)
    cli.out.write_text(
        (SAMPLES / "results-1.jsonl").read_text() + '{"task": "d", "rollout": 0, "st'
    )
    cli.out.with_suffix(".traces").mkdir()
    shutil.copy(SAMPLES / "run-1.json", cli.out.with_suffix(".traces") / "run.json")
    rows = cli.run("golden", "--resume")
    assert keys(rows) == [("a", 0, 0.25), ("b", 0, 0), ("c", 0, 1), ("d", 0, 1), ("e", 0, None)]
    assert cli.run("golden", "--resume") == rows


def test_earlier_results_are_not_lost_or_mixed(cli):
    bundle(cli.tasks, "a")
    rows = cli.run("golden")
    assert cli.run("golden", code=1) == rows
    assert "add --resume or --overwrite" in cli.last.stderr
    assert cli.run("noop", "--resume", code=1) == rows
    assert "had --agent golden" in cli.last.stderr
    cli.env = {"CUA_GYM_ADMIN_TOKEN": "wrong"}
    assert cli.run("golden", "--overwrite", code=1) == rows
    assert "admin token" in cli.last.stderr
    cli.out.write_text("my notes")
    assert "line 1 of" in cli("run", "--agent=golden", "--resume", "--out", cli.out, code=1).stderr
    assert cli.out.read_text() == "my notes"


def test_a_run_is_recorded_as_the_stored_sample_and_that_resumes(cli):
    scripts = {"initial_setup.py": SEED, "reward.py": "print(0.5)", "golden_patch.py": "pass"}
    write_files(cli.tasks / "a", scripts | {"task.json": SPEC})
    cli.run("golden", "--time", "real")
    record, sample = cli.out.with_suffix(".traces") / "run.json", SAMPLES / "run-3.json"
    written, stored = (json.loads(path.read_text()) for path in (record, sample))
    for each in written, stored:
        assert each["fingerprints"]["a"].pop("the app tally")
    assert written == stored
    second = json.loads((SAMPLES / "run-2.json").read_text())
    del second["fingerprints"]["a"]["the app tally"]
    for count, each in enumerate((stored, second), 2):
        record.write_text(json.dumps(each))
        rows = cli.run("golden", "--resume", "--rollouts", count)
        assert keys(rows) == [("a", number, 0.5) for number in range(count)]
    assert cli.trace("a", 1)["setup"]["time"] == "real"
    record.write_text(json.dumps(stored | {"version": 4}))
    assert (
        "newer release" in cli("run", "--agent=golden", "--resume", "--out", cli.out, code=1).stderr
    )


def test_resuming_names_what_would_make_a_mix(cli, start_hub, tmp_path):
    def refusal(*flags):
        assert cli.run("golden", "--resume", "--rollouts", 2, *flags, code=1) == rows
        return cli.last.stderr

    reward = bundle(cli.tasks, "a") / "reward.py"
    bundle(cli.tasks, "b", golden="1 / 0")
    rows = cli.run("golden")
    assert "had --viewport 1280x720, and this one has 800x600" in refusal("--viewport", "800x600")
    assert "had --time stepped" in refusal("--time", "real")

    text = reward.read_text()
    reward.write_text(text.replace("== 1", "== 2"))
    assert "a differs in reward.py" in refusal()
    reward.write_text(text)

    for name in (".limits", "sales-report/totals.csv"):
        write_files(reward.parent, {name: "1"})
        assert "a differs in its dotfiles or -report folders" in refusal()
        (reward.parent / name).unlink()

    shutil.rmtree(cli.out.with_suffix(".traces"))
    assert "had --seed None" in refusal("--seed", 1)
    kept = cli.out.with_suffix(".run.json").rename(tmp_path / "kept")
    assert "results.run.json is gone" in refusal()
    kept.rename(cli.out.with_suffix(".run.json"))

    shutil.copytree(APPS, tmp_path / "apps")
    script = tmp_path / "apps/tally_mock/dist/app.js"
    script.write_text(script.read_text().replace("count + 1", "count - 1"))
    first, cli.hub = cli.hub, start_hub("--apps", tmp_path / "apps")
    assert "the app tally is another build" in refusal("--id", "b")
    cli.hub = first

    # A task with no reward yet may be mended, and a limit raised.
    bundle(cli.tasks, "b")
    # What an editor or one of our commands leaves in a task's folder is no part of it.
    outputs = (
        "verify-report/report.json",
        "verify-report/exclude.txt",
        "own.jsonl",
        "own.run.json",
    )
    write_files(reward.parent, dict.fromkeys((".reward.py.swp", *outputs), ""))
    rows = cli.run("golden", "--resume", "--script-timeout", "10m")
    assert keys(rows) == [("a", 0, 1), ("b", 0, 1)]


@pytest.mark.parametrize(
    "text",
    [
        '"a","noop scores 1"\r\n"b,1","has a comma"\r\n',
        '\ufeffa;noop scores 1, twice\n"b,1";\n',
        'a\t"a stray quote\nb,1\tc',
        '"a\tnoop scores 1, twice",\nb,1',
        'reason,Task ID\nc,a\nc,"b,1"',
    ],
)
def test_an_exclusion_list_reads_the_same_from_a_spreadsheet(tmp_path, text):
    (tmp_path / "list").write_text(text)
    assert read_exclusions(tmp_path / "list") & {"a", "b,1", "c"} == {"a", "b,1"}


def test_a_trace_still_has_the_fields_of_the_first_version(cli):
    bundle(cli.tasks, "a")
    cli.run("golden")
    trace, sample = cli.trace("a"), json.loads((SAMPLES / "trace-1.json").read_text())
    assert trace.keys() >= sample.keys()
    for part in ("steps", "changes", "scripts"):
        assert trace[part][0].keys() >= sample[part][0].keys()


def test_any_id_has_a_trace_of_its_own_inside_the_folder(cli):
    for number, name in enumerate(("../../out", "Task", "task", "<b>é" * 200)):
        bundle(cli.tasks, f"t{number}", id=name, instruction=None)
    assert len(cli.run("golden", code=1)) == 4
    folders = {path.parent for path in cli.out.parent.rglob("trace.json")}
    assert len({folder.parent.name.lower() for folder in folders}) == 4
    assert {folder.parents[1] for folder in folders} == {cli.out.with_suffix(".traces")}
    assert "<b>é" not in (cli.out.with_suffix(".traces") / "index.html").read_text()


@pytest.mark.parametrize(
    ("agent", "number"), [("oracle", signal.SIGINT), ("golden", signal.SIGTERM)]
)
@pytest.mark.slow
def test_a_stopped_run_leaves_whole_rows_and_nothing_running(
    cli, hub, admin, tmp_path, agent, number
):
    waiting = CLICK + "    page.wait_for_timeout(600_000)\n"
    bundle(cli.tasks, "a", files={"oracle.py": CLICK})
    bundle(
        cli.tasks,
        "b",
        sid='"slow"',
        golden=f"{ADD_ONE}\ntime.sleep(600)",
        files={"oracle.py": waiting},
    )
    (scratch := tmp_path / "scratch").mkdir()
    before = admin.get("/_hub/episodes").json()["total"]

    def is_waiting():
        assert process.poll() is None, process.stderr.read()
        episodes = admin.get("/_hub/episodes").json()["episodes"]
        reports = [admin.get(f"/_hub/episodes/{each['id']}").json() for each in episodes]
        sessions = [session for report in reports for session in report.get("sessions", [])]
        return any(session["sid"] == "slow" and session["state_diff"] for session in sessions)

    words = ["run", cli.tasks, "--agent", agent, "--jobs=1", "--out", cli.out, "--url", hub.url]
    with subprocess.Popen(
        [sys.executable, "-m", "hub", "tasks", *words],
        env=os.environ | {"CUA_GYM_ADMIN_TOKEN": hub.token, "TMPDIR": str(scratch)},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        # A shell's background jobs inherit an ignored SIGINT.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            wait_until(is_waiting)
            assert "another run" in cli("run", "--agent", agent, "--out", cli.out, code=1).stderr
            children = psutil.Process(process.pid).children(recursive=True)
        finally:
            # A terminal signals the whole group, and a scheduler the one process.
            (os.killpg if number == signal.SIGINT else os.kill)(process.pid, number)
        said = process.communicate()[1]
    assert (process.returncode, said.splitlines()[1:]) == (
        130,
        ["Stopped. Add --resume to play the rest."],
    )
    assert keys(read_rows(cli.out)) == [("a", 0, 1)]
    wait_until(lambda: not any(map(is_alive, children)))
    assert not list(scratch.glob("cua-*"))
    assert admin.get("/_hub/episodes").json()["total"] == before


@pytest.mark.slow
def test_the_benchmark_runs():
    argv = [sys.executable, "-m", "benchmarks.runner", "--rollouts=1", "--rounds=1"]
    assert "| This one | rewrite | " in subprocess.check_output(argv, cwd=ROOT, text=True)
