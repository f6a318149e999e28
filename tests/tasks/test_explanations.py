"""What the pages of a run and of `verify` say of a 0, and where their links lead."""

import json
import re
import textwrap

import pytest
from playwright.sync_api import Expect

from hub.cli.tasks._figures import print_figures
from hub.reports.results import Row
from hub.tasks.goal import Goal
from tests.tasks.kit import ADD_ONE, ROOT, Script, bundle, write_files
from tests.tasks.test_reports import task

expect = Expect()
expect.set_options(timeout=60_000)

ISSUES = [{"id": f"i{n}", "title": f"Issue {n}"} for n in range(3)]
VANDAL = """
    state = go()["current_state"] | {"count": 1, "<b>new": 1}
    state["issues"][0]["title"] = "Mine"
    del state["issues"][1]
    post("set_current", state)
"""
FOUND = (
    "Other changes that the reward found: "
    "edited issues[id=i0].title, removed issues[id=i1], added <b>new"
)
ASKS = textwrap.dedent("""
    from hub.client import Changes
    from hub.tasks import Rubric
    changes = Changes(go()["initial_state"], go()["current_state"])
    added = changes.edited("count", to=1)
""")
NAMED = ASKS + 'Rubric(required={"one": added, "nothing else": not changes.others()}).report()'
PLAIN = ASKS + 'print("REWARD:", float(added and not changes.others()))'


def press(page, target):
    """By pixel, as a person would."""
    page.wait_for_load_state()
    target.scroll_into_view_if_needed()
    box = target.bounding_box()
    page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)


def test_a_0_names_the_changes_that_broke_it_and_links_its_siblings(cli, page):
    seed = {"issues": ISSUES}
    bundle(cli.tasks, "named", seed=seed, reward=NAMED, golden=VANDAL)
    bundle(cli.tasks, "plain", seed=seed, reward=PLAIN, golden=VANDAL)
    rows = cli.run("golden", "--rollouts", 2)
    assert [row["explanation"] for row in rows] == [[FOUND]] * 4

    page.goto((cli.out.with_suffix(".traces") / "index.html").as_uri())
    expect(page.get_by_role("heading", level=1)).to_have_text("Rollouts of golden")
    first = page.get_by_role("row").filter(has_text="named").first
    expect(first).to_contain_text(f"Failed checks: nothing else{FOUND}")
    press(page, first.get_by_role("link"))
    expect(page.get_by_role("heading", level=1)).to_have_text("named #0")
    expect(page.get_by_text(FOUND)).to_be_in_viewport()
    press(page, page.frame_locator("iframe").get_by_role("link", name="#1 · 0"))
    expect(page.get_by_role("heading", level=1)).to_have_text("named #1")
    press(page, page.get_by_role("link", name="All traces"))
    expect(page.get_by_role("heading", level=1)).to_have_text("Rollouts of golden")


@pytest.mark.slow
def test_a_module_that_asks_for_changes_outside_names_them_too(cli):
    module = f"""
        from hub.tasks import Variant
        APPS = ["tally"]
        def variants(): return {{"train": [Variant(name="v", instruction="Add one.")]}}
        def setup(variant, sessions):
            sessions["tally"].set({{"title": "Boxes", "count": 0, "issues": {ISSUES}}})
        def golden(variant, sessions):
            state = sessions["tally"].read().current_state
            sessions["tally"].set_current(state | {{"count": 1, "title": "Mine"}})
        def evaluate(variant, sessions): return not sessions["tally"].changes_outside(["count"])
    """
    write_files(cli.tasks / "outside", {"task.py": textwrap.dedent(module)})
    (row,) = cli.run("golden")
    assert row["explanation"] == ["Other changes that the reward found: edited title"]


def test_a_reward_that_is_data_names_them_too():
    goal = Goal.of({"wanted": [{"sort": "set", "path": "count", "value": 1}]})
    before = {"count": 0, "issues": ISSUES}
    after = {"count": 1, "issues": [ISSUES[0] | {"title": "Mine"}, ISSUES[2]], "<b>new": 1}
    assert goal.score(before, after, None).explanation == [FOUND]
    assert goal.score(before, before | {"count": 1}, None).explanation == []


@pytest.mark.slow
def test_siblings_outlast_a_resume_and_only_those_that_were_kept_are_links(cli):
    folder = bundle(cli.tasks, "one")
    cli.run("golden", "--keep-traces", "none")
    cli.run("golden", "--rollouts", 2, "--resume")
    listed = cli.trace_file(folder.name).parents[1] / "siblings-0.html"
    assert re.findall(r"#\d · 1", listed.read_text()) == ["#0 · 1", "#1 · 1"]
    assert re.findall('href="([^"]+)"', listed.read_text()) == ["1/index.html"]
    assert cli.trace("one", 1)["rollout"] == 1


@pytest.mark.slow
def test_verify_keeps_the_traces_of_the_checks_that_failed(cli, page):
    negatives = {"negatives/same.py": Script(ADD_ONE)}
    bundle(cli.tasks, "lax", files=negatives)
    report = cli.out.with_name("report")
    cli("verify", "--out", report, "--keep-traces", "failures", code=1)
    (verdict,) = json.loads((report / "report.json").read_text())["tasks"]
    assert [each["name"] for each in verdict["checks"] if each["trace"]] == ["negatives/same.py"]
    assert len(list(report.glob("traces/*/*/trace.json"))) == 1

    page.goto((report / "index.html").as_uri())
    press(page, page.get_by_role("table").get_by_role("link"))
    expect(page.get_by_text("agent negatives/same.py")).to_be_visible()
    expect(page.get_by_role("heading", level=1)).to_have_text("lax")
    press(page, page.get_by_role("link", name="All traces"))
    expect(page.get_by_role("heading", level=1)).to_have_text("Verified tasks")


@pytest.mark.slow
def test_an_app_that_the_runner_stops_has_no_exit_code(cli, page, bubblewrap):
    cli.run("noop", path=ROOT / "examples/parcel-quote")
    page.goto(cli.trace_file("parcel-quote", name="index.html").as_uri())
    app = page.get_by_role("heading", name=re.compile("^app ")).last
    expect(app).to_contain_text("stopped when it was no longer needed")
    expect(page.get_by_text("exit code -9")).to_have_count(0)


def test_the_terminal_tells_apart_groups_of_one_name(capsys):
    tasks = [task("a", apps=("mail",), difficulty="easy"), task("b")]
    print_figures([Row(each.id, 0, "scored", 1, None) for each in tasks], tasks)
    estimates = capsys.readouterr().out.partition("95% intervals")[2]
    assert re.findall(r"^\w+: \S+", estimates, re.MULTILINE) == [
        *("app: (none)", "app: mail", "difficulty: (none)", "difficulty: easy")
    ]
