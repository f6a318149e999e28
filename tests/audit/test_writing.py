"""What helps a task's author: `describe`, and the parts of a task module."""

import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from hub import HubError
from hub.cli import main
from hub.sandbox import Sandbox
from hub.tasks import Rubric
from hub.tasks.formats.discover import open_tasks
from hub.tasks.formats.selection import Selection
from tests.tasks.kit import write_files

MODULE = """
from hub.tasks import Rubric, Variant
from shared import GOAL

APPS = ["tally"]

def variants():
    return {"train": [Variant(name="v", instruction="Count.", must_see=MUST_SEE)]}

def setup(variant, sessions):
    sessions["tally"].set({"title": "Boxes in the store room", "count": 0})

def golden(variant, sessions):
    sessions["tally"].set_current({"count": GOAL}, merge=True)

def evaluate(variant, sessions):
    changes = sessions["tally"].changes()
    return {"counted": changes.edited("count", to=GOAL), "no more": not changes.others()}

MUST_SEE = []
"""
SOLVE = 'def solve(variant, page):\n    page.get_by_role("button", name="Add").click()\n'


def modules(**additions):
    files = {f"set/{name}/task.py": MODULE + more for name, more in additions.items()}
    helpers = {"shared/__init__.py": "from amounts import GOAL", "amounts.py": "GOAL = 1"}
    write_files(Path("tasks"), files | helpers)


def local(hub, *words, code=0):
    words = [*words, "--state-dir", str(hub.state_dir)]
    result = CliRunner().invoke(main, words, catch_exceptions=False)
    assert result.exit_code == code, result.output
    return " ".join(result.output.split())


def test_describe_shows_collections_values_references_and_routes(hub):
    text = local(hub, "describe", "boards", "--no-actions")
    wanted = ["updates.*: 6 records, by id", 'role: "Member" | ', "itemId → items.*", "/my-work"]
    assert [part for part in wanted if part not in text] == []
    assert "items.*.isSelected: false" in local(hub, "describe", "boards", "items")
    assert "use one of" in local(hub, "describe", "boards", "itmes", code=1)
    assert "bords" in local(hub, "describe", "bords", code=1)
    # That is the original's name for the stand-in's `messages`.
    assert "emails[*]" not in local(hub, "describe", "mail", "--no-actions")


@pytest.mark.slow
def test_a_golden_with_the_sets_helpers_gives_named_checks(cli):
    partial = 'evaluate = lambda _, s: Rubric({"a": s["tally"].read().rev > 0, "REWARD: 1": False})'
    modules(whole="", partial=partial, wrong='evaluate = lambda *_: {"a": "yes"}')
    cli("run", "tasks", "--agent", "golden")
    rows = cli.rows()
    assert (rows["whole/v"]["reward"], rows["whole/v"]["checks"]) == (
        1,
        {"counted": 1, "no more": 1},
    )
    assert (rows["partial/v"]["reward"], rows["partial/v"]["checks"]["a"]) == (0.5, 1)
    assert "the check 'a' is 'yes'" in rows["wrong/v"]["reason"]


@pytest.mark.parametrize(
    "arguments",
    [{}, {"parts": {"a": 2}}, {"parts": {"": 1}}, {"parts": {"a": 1}, "required": {"a": 1}}],
)
def test_a_rubric_that_means_nothing_is_refused(arguments):
    with pytest.raises(HubError, match="check"):
        Rubric(**arguments)


def test_verify_fails_if_the_oracle_never_saw_a_text(cli):
    modules(seen=f'MUST_SEE = ["store room: 1", "Attic"]\ndel golden\n{SOLVE}')
    output = cli("verify", "tasks", code=1)
    assert "never had 'Attic' on screen" in output
    assert "store room" not in output


def test_listing_a_module_runs_it_in_the_sandbox(tmp_path, monkeypatch):
    if not (sandbox := Sandbox("auto", tmp_path)).confines:
        pytest.skip(str(sandbox))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("A_SECRET", "kept")
    (private := tmp_path / "private.txt").write_text("kept")
    looks = f"""
import json, os, socket
found = [os.path.exists({str(private)!r}), os.environ.get("A_SECRET"), len(socket.if_nameindex())]
variants = lambda: {{"train": [Variant(name="v", instruction=json.dumps(found))]}}
"""
    modules(looks=looks, exits="import os; os._exit(3)")

    def listed(mode):
        with open_tasks(Path("tasks"), Selection(), isolation=mode) as (exits, looks):
            assert "exit code 3" in str(exits.problem)
            return json.loads(looks.instruction)

    assert listed("auto") == [False, None, 1]
    assert listed("rewrite")[:2] == [True, None]
