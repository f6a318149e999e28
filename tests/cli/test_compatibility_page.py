"""scripts/compatibility.py, which writes the tables of docs/compatibility.md."""

import json
import runpy
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

from hub.contract.results import CHECKS, as_json, failed, passed

ROOT = Path(__file__).parents[2]


@pytest.fixture
def generate(tmp_path):
    """Runs the script on a copy of the docs, and returns the page or the error."""
    main = runpy.run_path(ROOT / "scripts/compatibility.py")["main"]
    for name in ("compatibility.md", "compatibility.json"):
        shutil.copy(ROOT / "docs" / name, tmp_path)

    def generate(*arguments):
        result = CliRunner().invoke(main, ["--docs", str(tmp_path), *map(str, arguments)])
        return result.output if result.exit_code else (tmp_path / "compatibility.md").read_text()

    return generate


def test_the_page_shows_the_recorded_results(generate):
    assert generate() == (ROOT / "docs/compatibility.md").read_text()


def test_a_run_replaces_the_results_of_its_own_apps_only(generate, tmp_path):
    checks = dict.fromkeys(CHECKS, passed("")) | {"new_tab": failed("")}
    (results := tmp_path / "run.json").write_text(json.dumps(as_json({"gmail": checks})))
    before, after = generate(), generate(results, "--server", "hub", "--method", "a | b")
    new_lines = [line for line in after.splitlines() if line not in before]
    [row] = [line for line in new_lines if "✓" in line]
    assert [cell.split()[0] for cell in row.split("|")[1:-1]] == ["**gmail**", *"✓✓✓✓✓✓✗✓✓"]
    assert "| Hub | gmail | a \\| b |" in new_lines
    assert generate() == after

    results.write_text(json.dumps(as_json({"gmial": checks})))
    assert "gmial" in generate(results, "--server", "hub", "--method", "a")
