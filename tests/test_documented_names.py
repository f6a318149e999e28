"""What the user docs show of the Python API exists and works. The names come from their text.

The examples of client.md, logic.md and tutorial.md are run by those subjects' own tests.
"""

import ast
import asyncio
import inspect
import pkgutil
import re
from importlib.util import find_spec
from operator import attrgetter
from pathlib import Path

import pytest

from hub import AsyncHubClient, HubClient
from hub.client import Changes
from hub.tasks import Engine, Selection, Variant

ROOT = Path(__file__).parents[1]
PAGES = {
    page.name: page.read_text(encoding="utf-8")
    for page in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")))
    if page.name != "architecture.md"  # It describes the inside, for contributors.
}
EVERYTHING = "\n".join(PAGES.values())
PYTHON_BLOCK = re.compile(r"^```python\n(.*?)^```", re.DOTALL | re.MULTILINE)
FROM_MODULE = r"`(\w+)[^`\n]*`\s+from `(hub[\w.]*)`"
VERL_DATASET = r"pkg://(hub[\w.]+) \S+\.name=(\w+)"
#: Files of a state folder, and the like.
FILE_NAMES = {"hub.format", "hub.json", "hub.log"}


def dotted_names():
    """Each name that an example imports from `hub`, and each `hub.…` outside the examples."""
    names = set(re.findall(r"(?<![\w./-])hub(?:[.:]\w+)+", PYTHON_BLOCK.sub("", EVERYTHING)))
    for block in PYTHON_BLOCK.findall(EVERYTHING):
        for node in ast.walk(ast.parse(block)):
            if isinstance(node, ast.ImportFrom) and node.module.split(".")[0] == "hub":
                names |= {f"{node.module}.{alias.name}" for alias in node.names}
    names |= {f"{module}.{name}" for name, module in re.findall(FROM_MODULE, EVERYTHING)}
    names |= {f"{module}.{name}" for module, name in re.findall(VERL_DATASET, EVERYTHING)}
    return sorted(names - FILE_NAMES)


def table(page, marker):
    """The cells of each row of the first table that starts at or after the marker."""
    text = PAGES[page][PAGES[page].index(marker) :]
    rows = re.search(r"^\|---.*\n((?:\|.*\n)+)", text, re.MULTILINE)[1]
    return [row[1:-1].split(" | ") for row in rows.splitlines()]


def spans(text):
    return re.findall(r"`([^`]+)`", text)


def assert_takes(function, arguments):
    """`arguments` is as the docs write them, such as `state, *, merge=False`."""
    plain, _, keyword_only = arguments.partition("*, ")
    plain = re.sub(r'".*?"', "x", plain).split(", ")
    keywords = [word for word in plain if "=" in word] + keyword_only.split(", ")
    positional = [None for word in plain if word and "=" not in word]
    named = {word.partition("=")[0]: None for word in keywords if word}
    inspect.signature(function).bind(*positional, **named)


def assert_has_calls(thing, rows):
    for row in rows:
        name, arguments = re.fullmatch(r"(?:\w+\.)?(\w+)(?:\((.*)\))?", spans(row[0])[0]).groups()
        assert hasattr(thing, name), row[0]
        if arguments is not None:
            assert_takes(getattr(thing, name), arguments)


def assert_has(thing, names):
    assert names
    assert [name for name in names if not hasattr(thing, name)] == []


def example(page, containing):
    [block] = [block for block in PYTHON_BLOCK.findall(PAGES[page]) if containing in block]
    # Two forks show as much as eight.
    return compile(block.replace(", 8)", ", 2)"), page, "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)


def test_names_are_found_in_each_way_that_the_docs_write_them():
    assert set(dotted_names()) >= {
        "hub.HubClient",
        "hub.create_app",
        "hub.integrations.verl.TaskDataset",
        "hub.tasks.engine.dialects.DIALECTS",
        "hub.tasks.formats.latent:gain_one",
    }


@pytest.mark.parametrize("name", dotted_names())
# verl imports a part of Ray that has moved.
@pytest.mark.filterwarnings("ignore:Ray state API:DeprecationWarning")
def test_a_name_can_be_imported(name):
    _, package, *rest = name.split(".")
    if package == "integrations" and not find_spec(rest[0]):
        # Its trainer is installed only for `--all`, so read the source instead.
        source = ast.parse(Path(find_spec(f"hub.integrations.{rest[0]}").origin).read_text())
        assert set(rest[1:]) <= {getattr(node, "name", None) for node in source.body}
    else:
        pkgutil.resolve_name(name)


def test_the_clients_errors_can_be_imported():
    for row in table("client.md", "## Errors"):
        error = pkgutil.resolve_name(f"hub.client.{spans(row[0])[0]}")
        assert issubclass(error, pkgutil.resolve_name("hub.HubError"))


@pytest.mark.parametrize("kind", [HubClient, Selection, Variant, Changes])
def test_a_class_takes_what_is_shown(kind):
    arguments = re.search(rf"`(?:[\w.]+\.)?{kind.__name__}\((.*?)\)`", EVERYTHING)[1]
    names = re.findall(r"(?:^|, )(\w+)", arguments)
    if kind is Changes:  # The docs give it values, and not its parameters' names.
        assert_takes(kind, arguments)
    else:
        assert set(names) <= inspect.signature(kind).parameters.keys()


def test_the_clients_have_their_methods(hub):
    def check(client, episode):
        assert_has_calls(client, table("client.md", "## Client"))
        assert_has_calls(episode, table("client.md", "## Episode"))
        assert_has_calls(episode.session("drive", "task"), table("client.md", "## Session"))

    async def check_asynchronous():
        async with AsyncHubClient(hub.url, hub.token) as client, await client.episode() as episode:
            check(client, episode)

    with HubClient(hub.url, hub.token) as client, client.episode() as episode:
        check(client, episode)
    asyncio.run(check_asynchronous())


def test_changes_has_its_questions():
    assert_has_calls(Changes({}, {}), table("writing-tasks.md", "## What must have changed"))


def test_the_engine_takes_its_keywords_and_has_its_calls(start_hub, tmp_path):
    hub = start_hub()
    values = {
        "capacity": 2, "browsers": 1, "warm": False,
        "time": "stepped", "tick": 1.0, "image": "png", "accessibility": True,
        "max_steps": 5, "selection": Selection(ids=("food-order-pizza",)), "traces": tmp_path,
        "keep_traces": "all", "apps": None, "url": hub.url, "token": hub.token, "judge": None,
        "isolation": "auto", "timezone": "UTC", "clock": "2026-01-05T09:00:00", "seed": 1,
        "viewport": (1280, 720), "out": None, "resume": False, "overwrite": False, "agent": "mine",
        "controls": False,
    }  # fmt: skip
    keywords = [name for row in table("engine.md", "| `Engine(path") for name in spans(row[0])]
    calls = {spans(row[0])[0]: row for row in table("engine.md", "| Call |")}
    # In client.md, `rollout` is an episode of the client's.
    mentions = "\n".join(text for page, text in PAGES.items() if page != "client.md")

    def check(variable, thing):
        assert_has_calls(thing, [row for call, row in calls.items() if call.startswith(variable)])
        for path in re.findall(rf"(?<![\w./]){variable}\.((?!md\b)\w+(?:\.\w+)*)", mentions):
            attrgetter(path)(thing)

    def fields(call):
        return spans(calls[call][1].partition(". ")[0])

    async def play():
        async with Engine("builtin:examples", **{key: values[key] for key in keywords}) as engine:
            check("engine", engine)
            [rollout] = await engine.group(engine.task_ids[0], 1)
            async with rollout:
                check("rollout", rollout)
                assert_has(await rollout.observe(), fields("rollout.observe()"))
                dialects = pkgutil.resolve_name("hub.tasks.engine.dialects.DIALECTS")
                for row in table("models.md", "| Dialect |"):
                    for name in spans(row[0]):
                        assert dialects[name].prompt(rollout.viewport, rollout.stage.tools)
                seen = await rollout.step("pyautogui.click(120, 80)", dialect="pyautogui")
                assert not seen.action_error
                assert list(await rollout.state()) == ["food"]
                [fork] = await rollout.fork(1)
                await fork.close()
                outcome = await rollout.finish(answer=None)
            assert_has(outcome, fields("rollout.finish(answer=None)"))
            assert outcome.status == "scored", outcome.reason

            [bare] = await engine.group(engine.task_ids[0], 1, browser=False)
            assert "/food/" in bare.urls[0]

    asyncio.run(play())


def test_the_readmes_rollouts_are_scored():
    names = {}
    asyncio.run(eval(example("README.md", "Engine("), names))
    assert (names["outcome"].status, names["outcome"].reward) == ("scored", 0)


def test_the_engines_example_is_scored(capsys):
    exec(example("engine.md", "Engine("), {})
    assert capsys.readouterr().out.count("status='scored'") == 2


def test_the_gymnasium_example_is_scored():
    exec(example("engine.md", "gymnasium.make"), names := {})
    assert isinstance(names["env"].unwrapped, pkgutil.resolve_name("hub.tasks.TaskEnv"))
    assert (names["terminated"], names["info"]["status"]) == (True, "scored")
