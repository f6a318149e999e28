"""A trainer's own loop on `Engine`: its results, its tasks and what it draws."""

import asyncio
import io
import json
import logging
import runpy
from collections import Counter
from contextlib import closing
from functools import partial
from pathlib import Path

import pytest
from click.testing import CliRunner
from PIL import Image

from hub.cli import main
from hub.cli.tasks._model_options import model_options
from hub.cli.tasks.run import run
from hub.errors import Abort, BadInput, Conflict
from hub.reports.results import Row, read_rows
from hub.reports.sampling import Sampler
from hub.tasks import Engine
from tests.engine.kit import Desk, click, desk_task
from tests.tasks.kit import ROOT, SAMPLES, write_files

CLOCK = "2031-05-14T09:00:00Z"


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def cli(hub):
    def call(*words):
        hosted = ("--url", hub.url) if words[0] in ("regrade", "audit", "replay") else ()
        env = {"CUA_GYM_ADMIN_TOKEN": hub.token}
        found = CliRunner().invoke(main, ["tasks", *map(str, words), *hosted], env=env)
        assert isinstance(found.exception, SystemExit | None), found.exception
        return found.output

    return call


def play(blocking, task, *rows, **keywords):
    """A group, in which each rollout clicks one row. The first row scores."""
    outcomes = []
    for rollout, row in zip(
        blocking.run(blocking.engine.group(task, len(rows), **keywords)), rows, strict=True
    ):
        desk = Desk(blocking, rollout)
        desk.click(row)
        outcomes.append(desk.finish())
    return outcomes


def finish_unplayed(blocking, task, count=1):
    group = blocking.run(blocking.engine.group(task, count, browser=False))
    return [blocking.run(rollout.finish()) for rollout in reversed(group)][::-1]


def test_the_commands_take_what_a_loop_wrote(new_engine, cli, caplog):
    caplog.set_level(logging.INFO, "hub.tasks")
    for name in "ab":
        desk_task(Path(name), instruction=f"Score in {name}.")
    engine = new_engine(["a", "b"], out="results.jsonl", agent="mine")
    solved, missed = play(engine, "b:desk", 0, 3, tags={"step": 7})
    finish_unplayed(engine, "a:desk")
    engine.close()

    rows = read_rows(Path("results.jsonl"))
    found = [(row.task, row.rollout, row.reward) for row in rows]
    assert found == [("b:desk", 0, 1), ("b:desk", 1, 0), ("a:desk", 0, 0)]
    assert rows[0].group == rows[1].group != rows[2].group
    assert json.loads((missed.trace / "trace.json").read_text())["agent"] == "mine"
    page = Path("results.traces/index.html").read_text()
    assert f"{solved.trace.relative_to('results.traces')}/index.html" in page
    assert f"task='b:desk' rollout=0 group={rows[0].group} status=scored reward=1" in caplog.text

    figures = json.loads(cli("report", "a", "--also", "b", "results.jsonl", "--json"))
    assert (figures["all"]["scored"], figures["by"]["step"]["7"]["scored"]) == (3, 2)
    assert "1 of 1 rollouts" in cli("export", "results.jsonl", "--dialect", "qwen")
    assert "0 of 3 rewards changed" in cli("regrade", "results.jsonl")
    assert set(map(Row.line, read_rows(Path("results.regraded.jsonl")))) == set(map(Row.line, rows))
    assert "The reward matches: scored 1." in cli("replay", solved.trace)
    cli("audit", "a", "--also", "b", "--id", "b:desk", "--from", "results.jsonl")
    assert "rollout 0" in Path("audit-report/report.json").read_text()


def test_a_loop_resumes_and_loses_or_mixes_nothing(new_engine):
    desk_task(Path("tasks"))
    desk_task(Path("tasks"), "broken", setup="1 / 0")
    start = partial(new_engine, "tasks", out="results.jsonl")
    with closing(start()) as first:
        finish_unplayed(first, "desk", 2)
        with pytest.raises(Abort, match="ZeroDivisionError"):
            finish_unplayed(first, "broken")
        with pytest.raises(Conflict, match="another run is writing"):
            start(resume=True)
        drawn = first.engine.sample(40)
    with pytest.raises(Conflict, match="has results"):
        start()
    with pytest.raises(Conflict, match="had --max-steps 50"):
        start(resume=True, max_steps=3)
    with closing(start(resume=True)) as second:
        assert second.engine.sample(40) == drawn
        finish_unplayed(second, "desk")
    found = [(row.task, row.rollout, row.status) for row in read_rows(Path("results.jsonl"))]
    assert sorted(found) == [("broken", 0, "error"), *(("desk", n, "scored") for n in range(3))]
    desk_task(Path("tasks"), reward="print(go() and 1)")
    with pytest.raises(Conflict, match=r"desk differs in reward\.py"):
        finish_unplayed(start(resume=True), "desk")


def test_rows_of_version_3_open():
    first, second = read_rows(SAMPLES / "results-3.jsonl")
    assert (first.group, first.tags, first.reward) == (second.group, {"step": "0"}, 1)
    assert first.group


@pytest.mark.slow
def test_a_share_of_traces_is_the_same_in_every_run(new_engine):
    kept = [
        [bool(outcome.trace) for outcome in finish_unplayed(engine, "desk", 8)]
        for where in ({"out": "results.jsonl"}, {"traces": "traces"})
        for engine in [new_engine(keep_traces=0.5, **where)]
    ]
    assert kept[0] == kept[1]
    assert set(kept[0]) == {True, False}


@pytest.mark.slow
def test_a_loops_side_effects_are_zeroed_though_it_holds_every_turn(new_engine):
    html = """<button onclick="save({score: 1, log: [{id: 'a'}]})">Well</button>
              <button onclick="save({score: 1, log: []})">Roughly</button>"""
    seeding = 'post("set", go()["current_state"] | {"log": [{"id": "a"}, {"id": "b"}]})'
    oracle = 'def solve(page):\n    page.get_by_text("Well").click()\n'
    desk_task(Path("tasks"), html=html, setup=seeding, files={"oracle.py": oracle})
    engine = new_engine("tasks", side_effects="zero", capacity=1)
    well, roughly = play(engine, "desk", 0, 1)
    assert (well.reward, well.side_effects, roughly.reward) == (1, [], 0)
    assert roughly.side_effects == [{"app": "desk", "path": "log[id=a]", "change": "removed"}]


def test_every_flag_that_is_not_about_the_agent_is_a_keyword(tasks):
    write_files(Path(), {"catalog.toml": "", "skip.txt": "other", "judge.py": ""})
    Path("solved.jsonl").write_text(Row("desk", 0, "scored", 1, None).line())
    agents = {each.name for each in model_options(lambda: None).__click_params__}
    context = run.make_context("run", [str(tasks)])
    flags = {n: v for n, v in context.params.items() if n not in {"agent", "ray", *agents}}
    flags |= {
        "catalog": "catalog.toml", "stand_in": "all", "exclude": "skip.txt", "app": "desk",
        "side_effects": "report", "solutions": "solved.jsonl", "script_timeout": 7, "jobs": 3,
        "time": "real", "pass_env": "KEY", "judge": "judge.py",
    }  # fmt: skip
    engine = Engine(**flags)
    asyncio.run(engine.close())
    options = engine.options
    assert options.hub_flags == ("--catalog=catalog.toml", "--stand-in=all")
    assert (options.limits.seconds, options.pass_env, engine.capacity) == (7, ("KEY",), 3)
    assert engine.task_ids == ("desk",)


@pytest.mark.parametrize(
    ("keywords", "said"),
    [
        ({"resume": True}, "name one with `out`"),
        ({"out": "r.jsonl", "traces": "t"}, "leave out `traces`"),
        ({"side_effects": True}, "use report or zero"),
        ({"viewport": (0, 10)}, "write it like 1280x720"),
        ({"shard": (0, 2)}, "the shard is"),
    ],
)
def test_keywords_that_make_no_sense_are_refused(tasks, keywords, said):
    with pytest.raises(BadInput, match=said):
        Engine(tasks, **keywords)


def test_a_task_has_its_own_settings_and_a_group_overrides_them(new_engine):
    own = {"clock": CLOCK, "viewport": [400, 300], "max_steps": 1, "tags": {"skill": "press"}}
    desk_task(Path("tasks"), script="save({year: new Date().getFullYear()})", **own)
    engine = new_engine("tasks", max_steps=9)

    def seen(**overrides):
        desk = Desk(engine, engine.run(engine.engine.group("desk", **overrides))[0])
        size = Image.open(io.BytesIO(desk.seen.screenshot)).size
        return desk.state["year"], size, desk.step(click(3)).done, desk.rollout.task.tags

    assert seen() == (2031, (400, 300), True, {"skill": "press"})
    assert seen(clock="2040-06-01T00:00:00Z", viewport=(320, 240), max_steps=2, tags={"n": 1}) == (
        *(2040, (320, 240), False),
        {"skill": "press", "n": "1"},
    )


def test_a_tasks_settings_are_read_as_people_write_them():
    written = {
        "text": {"viewport": " 800 X 600", "max_steps": "12", "tags": "a, b"},
        "object": {
            "viewport": {"width": 800.0, "height": 600},
            "max_steps": 12.0,
            "tags": ["a", "b"],
        },
        "the clock is 'March'": {"clock": "March"},
        "the viewport is [800]": {"viewport": [800]},
        "max_steps is 0": {"max_steps": 0},
        "write it as 'max_steps'": {"maxSteps": 3},
    }
    for number, (name, spec) in enumerate(written.items()):
        desk_task(Path("tasks"), f"t{number}", id=name, **spec)
    module = """from hub.tasks import Variant
APPS, setup, evaluate = ["desk"], print, print
variants = lambda: {"train": [
    Variant(name="v", instruction="Go.", viewport=(800, 600), max_steps=12, tags=["a", "b"])]}
"""
    write_files(Path("tasks/module"), {"task.py": module})
    engine = Engine("tasks")
    assert engine.task_ids == ("module/v", "object", "text")
    for id, task in engine.tasks.items():
        if id in engine.task_ids:
            assert (task.viewport, task.max_steps, list(task.tags)) == ((800, 600), 12, ["a", "b"])
        else:
            assert id in str(task.problem)


def test_only_ids_that_paths_share_are_told_apart():
    for path, name in ("x/set", "desk"), ("y/set", "desk"), ("y/set", "other"):
        desk_task(Path(path), name)
    paths = ["x/set", Path("y/set"), Path("x/set").absolute()]
    assert Engine(paths).task_ids == ("other", "x/set:desk", "y/set:desk")
    assert Engine(paths, id="desk").task_ids == ("x/set:desk", "y/set:desk")
    Path("exclude.txt").write_text("desk\tit is broken")
    assert Engine(paths, exclude="exclude.txt").task_ids == ("other",)


def test_tasks_whose_rewards_differ_are_drawn_most_and_none_is_given_up():
    rewards = {"always": [1], "never": [0], "stuck": [0.5], "broken": [None], "mixed": [0, 1]}
    rewards["mastered"] = [0, 1] * 34 + [1] * 32
    rows = [
        Row(task, number, "scored", some[number % len(some)], None)
        for task, some in rewards.items()
        for number in range(100)
    ]

    def draws(rows, seed, count=1):
        sampler = Sampler([*rewards, "new"])
        for row in rows:
            sampler.add(row)
        return [sampler.draw(count, seed) for _ in range(1000)]

    assert draws(rows, 1) == draws(rows[::-1], 1) != draws(rows, 2)
    counts = Counter(task for (task,) in draws(rows, 1))
    favoured = min(counts.pop("mixed"), counts.pop("new"))
    assert len(counts) == 5
    assert favoured > 10 * max(counts.values())
    assert all(len(set(drawn[:7])) == 7 < len(drawn) for drawn in draws(rows, 1, 9))


def test_the_example_loop_learns_resumes_and_reports(keywords, cli, monkeypatch):
    example = ROOT / "examples/train.py"
    assert len(example.read_text().splitlines()) < 60
    top_row = '<button style="position: fixed; inset: 0; width: 100%; height: 25%" {}></button>'
    desk_task(Path("tasks"), html=top_row.format('onclick="save({score: 1})"'), max_steps=1)
    desk_task(Path("tasks"), "broken", setup="1 / 0")
    monkeypatch.setattr("hub.tasks.Engine", partial(Engine, **keywords))
    for steps in "12":
        monkeypatch.setattr("sys.argv", ["train.py", "tasks", steps])
        runpy.run_path(str(example), run_name="__main__")

    logits = json.loads(Path("policy.json").read_text())["logits"]
    assert sum(logits["desk"][:4]) > 0 > sum(logits["desk"][4:])
    assert set(logits["broken"]) == {0}
    rows = read_rows(Path("results.jsonl"))
    assert len({(row.task, row.rollout) for row in rows}) == 32
    assert list(Counter(row.group for row in rows).values()) == [8] * 4
    by_step = json.loads(cli("report", "tasks", "results.jsonl", "--json"))["by"]["step"]
    assert [(each["scored"], each["error"]) for each in by_step.values()] == [(8, 8)] * 2
    assert by_step["1"]["mean_reward"]["value"] > by_step["0"]["mean_reward"]["value"]
