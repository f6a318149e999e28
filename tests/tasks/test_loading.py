"""Finding and choosing tasks. What is malformed is named, and the rest goes on."""

import io
import os
import re
import subprocess
import sys
import tarfile

import pytest
import zstandard

from hub.cli.tasks import command
from tests.tasks.kit import ROOT, STEPS, assert_outcomes, bundle, write_files


def download(url, path="/home/user/setup.py"):
    return [{"type": "download", "parameters": {"files": [{"url": url, "path": path}]}}, STEPS[1]]


def archive(path, folder, *extras):
    """`extras` are (name, content), or (name, None) for a link out of the archive."""
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as tar:
        tar.add(folder, "tasks")
        for name, content in extras:
            member = tarfile.TarInfo(name)
            if content is None:
                member.type, member.linkname = tarfile.SYMTYPE, str(path)
            member.size = len(content or b"")
            tar.addfile(member, io.BytesIO(content or b""))
    # As the zstd command does on a pipe, with no size in the header.
    path.write_bytes(zstandard.ZstdCompressor(write_content_size=False).compress(packed.getvalue()))
    return path


def test_malformed_bundles_are_named_and_the_run_goes_on(cli, tmp_path):
    outside = tmp_path / "outside.py"
    outside.write_text("print('REWARD: 1')")
    faults = {
        "not-json": ({"files": {"task.json": "{"}}, "task.json is not valid JSON"),
        "a-list": ({"files": {"task.json": "[]"}}, "must hold one object"),
        "not-text": ({"files": {"task.json": b'{"id": "\xff"}'}}, "not valid UTF-8"),
        "no-spec": ({"files": {"task.json": None}}, "task.json"),
        "no-instruction": ({"instruction": None}, "no 'instruction'"),
        "no-reward": ({"files": {"reward.py": None}}, "reward.py, which is not in the bundle"),
        "odd-config": ({"config": {"type": "execute"}}, "'config' must be a list"),
        "odd-command": ({"config": [{"type": "execute", "command": 5}]}, "'command' must be"),
        "odd-placeholder": ({"setup": "'__CUA_GYM_TOKEN__'"}, "__CUA_GYM_TOKEN__ is not"),
        "from-above": ({"config": download("../../outside.py")}, "points outside"),
        "from-root": ({"evaluator": {"url": str(outside)}}, "points outside"),
        "to-above": ({"config": download("initial_setup.py", "../../opt/x")}, "points outside"),
        "linked": ({"files": {"reward.py": None}}, "reward.py is a link that points outside"),
    }
    for name, (options, _) in faults.items():
        bundle(cli.tasks, name, **options)
    (cli.tasks / "linked/reward.py").symlink_to(outside)
    bundle(cli.tasks, "good")
    bundle(cli.tasks, "twin", id="good")
    expected = {name: f"error None: …{reason}" for name, (_, reason) in faults.items()}
    expected |= {"good": 1.0, "good#2": "error None: twin repeats the id"}
    assert_outcomes(cli.outcomes("golden"), expected)
    assert all(f"error {name} #0: " in cli.last.stderr for name in expected.keys() - {"good"})


def test_an_archive_with_clutter_and_paths_that_lead_out(cli, tmp_path):
    for name in ("good", "climbs", "linked"):
        bundle(cli.tasks, name)
    path = archive(
        tmp_path / "set.tar.zst",
        cli.tasks,
        ("tasks/good/._reward.py", b"\0\5\26\7\xff\xfe"),
        ("tasks/._other/._task.json", b"\xff"),
        (f"tasks/climbs/{'../' * 20}{tmp_path}/climbed", b"x"),
        (f"{tmp_path}/absolute", b"x"),
        ("tasks/linked/data", None),
    )
    expected = {
        "good": 1.0,
        "climbs": "error None: set.tar.zst: tasks/climbs/…points outside",
        "linked": "error None: set.tar.zst: tasks/linked/data is a link",
        "set.tar.zst": "error None: …/absolute points outside",
    }
    assert_outcomes(cli.outcomes("golden", path=path), expected)
    assert not {"climbed", "absolute"} & set(os.listdir(tmp_path))


def test_an_archive_that_is_cut_short_or_is_none(cli, tmp_path):
    for name in "abc":
        bundle(cli.tasks, name, files={"z.bin": os.urandom(400_000)})
    path = archive(tmp_path / "set.tar.zst", cli.tasks)
    path.write_bytes(path.read_bytes()[:700_000])
    found = {name: entry["status"] for name, entry in cli.listed(path=path).items()}
    assert found == {"a": "ready", "b": "error", "set.tar.zst": "error"}
    path.write_text("<html>Not found</html>")
    assert "as a .tar.zst archive" in cli.listed(path=path)["set.tar.zst"]["reason"]


@pytest.mark.parametrize(
    ("flags", "chosen"),
    [
        ([], "a1 a2 b1"),
        (["--app", "Jira_mock"], "b1"),
        (["--app", "jira,tally"], "a1 a2 b1"),
        (["--id", "a*"], "a1 a2"),
        (["--id", "a2", "--id", "b1"], "a2 b1"),
        (["--difficulty", "EASY"], "a1"),
        (["--shard", "1/2"], "a1 b1"),
        (["--shard", "2/2"], "a2"),
        (["--shard", "4/4"], ""),
    ],
)
def test_filters(cli, flags, chosen):
    bundle(cli.tasks, "a1", difficulty="easy")
    bundle(cli.tasks / "deeper", "a2")
    bundle(cli.tasks, "b1", url='URL = "__CUA_GYM_JIRA_URL__"', app_type="jira_mock")
    assert list(cli.listed(*flags)) == chosen.split()


def test_a_key_that_was_meant_as_another_is_named(cli):
    step = {"type": "execute", "Parameters": {"command": "true"}}
    mistakes = {
        "Evaluator": {"Evaluator": {"url": "other.py"}, "evaluator": None},
        "Config": {"Config": []},
        "Id": {"Id": "other", "id": None},
        "appType": {"appType": "jira", "app_type": None},
        "instruction ": {"instruction ": "Add one.", "instruction": None},
        "evaluater": {"evaluater": {}, "evaluator": None},
        "URL": {"evaluator": {"URL": "other.py"}},
        "Parameters": {"config": [step]},
    }
    for number, spec in enumerate(mistakes.values()):
        bundle(cli.tasks, f"t{number}", **spec)
    own = {"sid": "a", "instruction_zh": "b", "domain": "c", "tags": [], "id": None}
    bundle(cli.tasks, "with-keys-of-its-own", **own)
    *broken, sound = cli.listed().values()
    assert [re.search("the key '(.*?)'", each["reason"])[1] for each in broken] == list(mistakes)
    assert sound["status"] == "ready"


@pytest.mark.parametrize(
    ("flags", "chosen"),
    [
        (["--split", "test"], "module unread"),
        (["--app", "jira"], "module unread"),
        (["--difficulty", "easy"], "module sound unread"),
        (["--id", "module/first"], "module"),
        (["--id", "s*"], "sound unread"),
        (["--id", "sound", "--id", "inside-the-unread"], "sound unread"),
        (["--id", "sound"], "sound"),
    ],
)
def test_a_filter_hides_no_broken_task_that_might_pass_it(cli, flags, chosen):
    bundle(cli.tasks, "sound", difficulty="easy")
    bundle(cli.tasks, "desktop", app_type="blender")
    bundle(cli.tasks, "unread", files={"task.json": "{"})
    write_files(cli.tasks / "module", {"task.py": "import not_installed"})
    assert list(cli.listed(*flags)) == chosen.split()


def test_verify_fails_on_a_module_that_hides_its_splits(cli):
    write_files(cli.tasks / "module", {"task.py": "import not_installed"})
    said = cli("verify", "--split", "test", "--out", cli.out.with_name("report"), code=1)
    assert "fail module: " in said.stderr


def test_the_examples_are_built_in(cli):
    found = cli.listed("--id", "food-order-pizza", path="builtin:examples")
    assert found["food-order-pizza"]["status"] == "ready"


def test_the_plain_list_has_a_line_for_each_task(cli):
    folder = bundle(cli.tasks, "one", instruction="Two\nlines \x1b[2J[red]")
    for path in (cli.tasks, folder, folder / "task.json"):
        assert cli("list", path=path).stdout == "one\ttally\t-\tTwo lines [2J[red]\n"


@pytest.mark.parametrize(
    ("words", "code", "message"),
    [
        (["list", "--app", "slack"], 1, "match none of the 1 tasks"),
        (["list", "--shard", "0/2"], 2, "write it like 1/4"),
        (["run", "--agent", "clever"], 1, "MODULE:CALLABLE"),
        (["run", "--agent", "no_such_module:play"], 1, "No module named 'no_such_module'"),
        (["run", "--agent", "ast:walk"], 1, "must be a plain function"),
        (["run", "--agent", "json:loads"], 1, "must take 2 arguments"),
        (["run", "--agent", "noop", "--timezone", "Mars"], 1, "unknown timezone"),
        (["run", "--agent", "noop", "--out", "."], 1, "not a regular file"),
        (["run", "--agent", "noop", "--apps", "."], 2, "leave out --url"),
        (["verify", "--script-timeout", "0"], 2, "more than 0"),
    ],
)
def test_bad_flags_name_their_cause(cli, words, code, message):
    bundle(cli.tasks, "one")
    assert message in cli(*words, code=code).stderr


def test_a_path_with_no_tasks(cli):
    (cli.tasks / "config.json").write_text('{"theme": "dark"}')
    (cli.tasks / "results.jsonl").write_text('{"task": "a"}')
    for path in (cli.tasks, cli.tasks / "results.jsonl"):
        said = cli("list", path=path, code=1).stderr
        assert "holds no tasks" in said
        assert all(form in said for form in ("task.json", "config.json", "task.py", ".jsonl"))
    assert "use builtin:examples or" in cli("list", path="builtin:other", code=1).stderr
    assert "does not exist" in cli("list", path=cli.tasks / "gone", code=1).stderr


def test_text_that_the_terminal_cannot_show_stops_nothing(cli):
    bundle(cli.tasks, "odd", id="zë\ud83d", app_type="okular_ë\ud83d", difficulty="\ud83d")
    argv = [
        sys.executable,
        "-m",
        "hub",
        "tasks",
        "run",
        cli.tasks,
        "--agent=noop",
        "--out",
        cli.out,
    ]
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    assert b"1 skipped: needs okular" in subprocess.check_output(argv, env=os.environ | ascii_only)
    assert cli("list").stdout.startswith("zë?\tokular_ë\t-\t")


def test_the_manual_has_every_flag():
    manual = "\n".join(page.read_text() for page in (ROOT / "docs").glob("*.md"))
    options = [option for each in command.commands.values() for option in each.params]
    names = {option.opts[0] for option in options if option.opts[0].startswith("--")}
    assert {name for name in names if not re.search(rf"{name}(?![\w-])", manual)} == set()
