"""The tutorial's commands run, and print what it says."""

import re
import shlex
import subprocess
import sys

import pytest

from tests.tasks.kit import ROOT, read_rows


@pytest.mark.slow
@pytest.mark.timeout(900)
def test_the_tutorial_ends_with_an_audited_task(tmp_path):
    page, printed = (ROOT / "docs/tutorial.md").read_text(), ""
    module = tmp_path / "ticket/task.py"
    for kind, block in re.findall(r"```(\w+)\n(.*?)```", page, re.DOTALL):
        if kind == "python":
            kept = module.read_text().partition(block.partition("\n")[0])[0]
            module.write_text(kept + block if block.startswith("def ") else block)
        elif kind == "text":
            assert [line for line in block.splitlines() if line not in printed] == [], printed
        else:
            printed = "".join(run(line, tmp_path) for line in block.splitlines())
    (row,) = read_rows(tmp_path / "results.jsonl")
    assert (row["reward"], list(row["checks"].values())) == (0, [0, 1, 1])


def run(line, folder):
    program, *words = shlex.split(line, comments=True)
    assert program == "cua-hub"
    argv = [sys.executable, "-m", "hub", *words]
    done = subprocess.run(argv, cwd=folder, capture_output=True, text=True, check=False)
    assert done.returncode == ("# Exits with 1" in line), done.stdout + done.stderr
    return done.stdout + done.stderr
