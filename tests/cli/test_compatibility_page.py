"""scripts/compatibility.py, which writes the tables of docs/compatibility.md."""

import json
import runpy
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

from hub.contract.results import CHECKS, as_json, failed, passed

ROOT = Path(__file__).parents[2]
PAGE = ROOT / "docs/compatibility.md"
SCRIPT = runpy.run_path(ROOT / "scripts/compatibility.py")
ALL_PASS = dict.fromkeys(CHECKS, passed(""))


@pytest.fixture
def page(tmp_path):
    return Path(shutil.copy(PAGE, tmp_path))


@pytest.fixture
def record(page, tmp_path):
    """Runs the script on a copy of the page, with a file for each of the results."""

    def record(server, *results, method="two cores"):
        files = [tmp_path / f"{number}.json" for number in range(len(results))]
        for file, found in zip(files, results, strict=True):
            file.write_text(json.dumps(as_json(found)))
        arguments = [server, *files, "--method", method, "--page", page]
        return CliRunner().invoke(SCRIPT["main"], list(map(str, arguments)))

    return record


def test_the_totals_of_the_page_follow_from_its_table_of_apps():
    text = PAGE.read_text()
    assert SCRIPT["write_page"](text, SCRIPT["read_page"](text)) == text


def test_results_replace_all_of_their_server_and_keep_the_other(record, page):
    gmail = {"gmail": ALL_PASS | {"new_tab": failed("")}}
    assert record("hub", gmail, {"adp": ALL_PASS}, method="a | b").exit_code == 0
    shown = SCRIPT["read_page"](page.read_text())
    assert shown["hub"] == ("a | b", {"gmail": "✓✓✓✓✓✓✗✓✓", "adp": "✓✓✓✓✓✓✓✓✓"})
    assert shown["own"] == SCRIPT["read_page"](PAGE.read_text())["own"]

    assert record("own", {"gmail": ALL_PASS}).exit_code == 0
    lines = page.read_text().splitlines()
    assert "| Apps that were checked | 2 | 1 |" in lines
    assert "| Apps that fail no check | 1 | 1 |" in lines
    assert "| adp |" + " ✓ ? |" * len(CHECKS) in lines
    assert "| Hub | a \\| b |" in lines


@pytest.mark.parametrize(
    ("results", "cause"),
    [({"gmial": ALL_PASS}, "gmial"), ({"gmail": {"renders": passed("")}}, "has no result for")],
)
def test_bad_results_are_named_and_leave_the_page_alone(record, page, results, cause):
    run = record("hub", results)
    assert run.exit_code == 1
    assert cause in run.output
    assert page.read_text() == PAGE.read_text()
