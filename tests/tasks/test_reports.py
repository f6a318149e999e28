"""A run's figures and pages, and the comparison of two runs."""

import json
import random
import re
from pathlib import Path

import pytest
from click.testing import CliRunner

from hub.cli import main
from hub.reports.estimates import mean_difference, mean_reward, pass_at
from hub.reports.exclusions import read_exclusions
from hub.reports.figures import Figures
from hub.reports.results import Row
from hub.reports.summary import write_run_page
from hub.tasks.engine.traces.folders import write_trace
from hub.tasks.engine.traces.trace import Trace
from hub.tasks.formats.task import Task
from hub.tasks.model import Outcome
from tests.tasks.kit import SAMPLES, bundle


def rows_of(**tasks):
    """None is an error."""
    return [
        Row(task, number, "error" if reward is None else "scored", reward, None)
        for task, rewards in tasks.items()
        for number, reward in enumerate(rewards)
    ]


def task(name, **fields):
    return Task(id=name, folder=Path(), kind="bundle", **fields)


def test_estimates_match_figures_worked_out_apart():
    # Wilson's interval for 81 of 263, from Newcombe (1998).
    assert mean_reward([[1]] * 81 + [[0]] * 182) == pytest.approx((0.308, 0.2553, 0.3662), abs=1e-4)
    # Of the six pairs among four rollouts, three have the one success. The short task is left out.
    assert pass_at(2, [[1, 0, 0.9, 0], [1]]).value == 0.5
    assert pass_at(1, [[sum([0.1] * 10)]]).value == 1
    assert pass_at(3, [[1, 1]]) is None


def test_intervals_hold_the_truth_when_a_tasks_rollouts_are_alike():
    chance, held, held_gain = random.Random(0), 0, 0
    for _ in range(400):
        tasks = [[float(chance.random() < 0.3)] * 8 for _ in range(25)]
        _, low, high = mean_reward(tasks)
        held += low <= 0.3 <= high
        _, low, high = mean_difference(chance.choices((1, 0, -1), (2, 7, 1), k=25))
        held_gain += low <= 0.1 <= high
    # A count of successes is discrete, so the true coverage swings a few points around 95%.
    assert 360 <= held < 400
    assert 360 <= held_gain < 400


def test_the_report_counts_errors_apart_and_groups_by_tags(tmp_path):
    tasks = [
        task(
            "a", apps=("mail", "drive"), difficulty="easy", tags={"environment": "x", "pair": "1"}
        ),
        task("b", apps=("mail",), difficulty="hard", tags={"environment": "y", "pair": "1"}),
        task("c", apps=("drive",), tags={"environment": "x", "pair": "2"}),
        task("d", apps=("drive",), tags={"environment": "y", "pair": "2"}),
        task("e", apps=("mail",), tags={"pair": "half of one"}),
    ]
    rows = rows_of(a=[1, 1], b=[1, 0], c=[1, None], d=[None, None], e=[0.5, 0.5])
    write_run_page(rows, tasks, tmp_path)
    report = json.loads((tmp_path / "report.json").read_text())
    assert (report["all"]["error"], report["all"]["mean_reward"]["value"]) == (3, 5 / 7)
    assert report["all"]["pass_at"]["2"]["value"] == 2 / 3
    assert {
        heading: {name: tally["pass_at"]["1"]["value"] for name, tally in groups.items()}
        for heading, groups in report["by"].items()
    } == {
        "app": {"drive": 1, "mail": 0.5},
        "difficulty": {"(none)": 0.5, "easy": 1, "hard": 0.5},
        "environment": {"x": 1, "y": 0.5},
    }
    assert (report["pairs"]["count"], report["pairs"]["success"]["value"]) == (1, 0.5)
    assert report["pairs"]["by"].keys() == {"x + y"}
    assert read_exclusions(tmp_path / "no-variance.txt") == {"a", "e"}
    sample = json.loads((SAMPLES / "figures-1.json").read_text())
    assert (report["version"], report.keys(), report["all"].keys()) == (
        (sample["version"], sample.keys(), sample["all"].keys())
    )


def test_a_run_with_no_reward_has_no_estimate():
    assert Figures(rows_of(a=[None]), [task("a")]).overall.mean_reward is None


def test_the_page_tells_a_0_from_a_1_and_names_what_was_skipped(tmp_path):
    rows = [*rows_of(a=[0, 0.5, 1]), Row("<b>desk", 0, "skipped", None, "it needs a desktop")]
    page = write_run_page(rows, [task("a", tags={"<i>": "<u>"})], tmp_path).read_text()
    assert len(set(re.findall(r'class="badge (\w+)"', page))) == 3
    assert re.search("&lt;b&gt;desk.*it needs a desktop", page)
    assert not re.search("<[biu]>", page)


def test_a_0_is_explained_by_its_checks(tmp_path):
    checks = {"<b>filed": 0.0, "archived": 1.0}
    outcome = Outcome("scored", 0.0, None, checks)
    trace = Trace(task="a", agent="x", instruction="", steps=[], answer="<i>42")
    trace.outcome = outcome
    write_trace(trace, tmp_path / "a" / "0")
    page = (tmp_path / "a" / "0" / "index.html").read_text()
    assert re.findall(r'<td>([^<]+)</td><td><span class="badge (\w+)', page) == [
        ("&lt;b&gt;filed", "zero"),
        ("archived", "solved"),
    ]
    assert "&lt;i&gt;42" in page
    page = write_run_page([Row("a", 0, **outcome.as_json())], [], tmp_path).read_text()
    assert "<td>Failed checks: &lt;b&gt;filed</td>" in page


def test_shards_are_reported_as_one_run(cli, tmp_path):
    for name, difficulty in ("a", "easy"), ("b", "hard"), ("unplayed", "hard"):
        bundle(cli.tasks, name, difficulty=difficulty)
    one, two = tmp_path / "1.jsonl", tmp_path / "2.jsonl"
    one.write_text("".join(row.line() for row in rows_of(a=[1, 0], gone=[1])))
    two.write_text("".join(row.line() for row in rows_of(b=[0, None])))

    def report(*words):
        words = ["tasks", "report", *map(str, (cli.tasks, *words))]
        return CliRunner().invoke(main, words, catch_exceptions=False)

    result = report(one, two, one, "--json")
    found = json.loads(result.stdout)
    assert (found["all"]["mean_reward"]["value"], found["all"]["error"]) == (1 / 3, 1)
    assert found["by"]["difficulty"]["easy"]["pass_at"]["2"]["value"] == 1
    assert re.search("left out: 1\n.*no rollout in the results: 1", result.stderr)
    assert re.search(r"all +0\.50 \[", report(one, two, "--difficulty", "easy").stdout)
    assert "none of the 1 tasks" in report(two, "--id", "a").stderr


def compare(tmp_path, a, b, *flags):
    for name, rows in (("a", a), ("b", b)):
        (tmp_path / name).write_text("".join(row.line() for row in rows))
    words = ["tasks", "compare", str(tmp_path / "a"), str(tmp_path / "b"), *flags]
    return CliRunner().invoke(main, words, catch_exceptions=False)


def test_runs_are_compared_on_the_tasks_that_have_a_reward_in_both(tmp_path):
    a = rows_of(up=[0, 0, 0, 1], down=[1], same=[1], broke=[1], old=[0])
    b = rows_of(up=[1, None], down=[0.75], same=[1, 1], broke=[None])
    found = json.loads(compare(tmp_path, a, b, "--json").stdout)
    assert found["difference"]["value"] == pytest.approx(0.5 / 3)
    assert (found["better"], found["worse"], found["unpaired"]) == (1, 1, ["broke", "old"])
    assert found["b"]["errors"] == 2
    assert "No clear winner" in compare(tmp_path, a, b).stdout

    low, high = (rows_of(**{f"t{n}": [reward] for n in range(30)}) for reward in (0, 1))
    assert "B is better" in compare(tmp_path, low, high).stdout
    assert "A is better" in compare(tmp_path, high, low).stdout
    assert "has the reward nan" in compare(tmp_path, low, rows_of(t0=[float("nan")])).stderr
    assert "nothing to compare" in compare(tmp_path, a, low).stderr
