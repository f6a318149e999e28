"""The flags that the `tasks` commands share."""

import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, get_args

import click

from hub.browser.chromium import require_playwright
from hub.cli.options import DURATION, SIZE, F, as_flags, settings_options
from hub.errors import BadInput
from hub.reports.exclusions import read_exclusions
from hub.sandbox import Isolation
from hub.sandbox.program import Limits
from hub.tasks.formats.discover import open_tasks
from hub.tasks.formats.selection import Selection
from hub.tasks.formats.task import Task
from hub.tasks.options import RunOptions, Time
from hub.tasks.sizing import Machine

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


def _pair(separator: str, example: str, valid: Callable[[int, int], bool]) -> Callable[..., Any]:
    def read(_: click.Context, __: click.Parameter, value: str) -> tuple[int, int]:
        match = re.fullmatch(rf"([0-9]{{1,9}}){separator}([0-9]{{1,9}})", value.strip())
        if not match or not valid(int(match[1]), int(match[2])):
            raise click.BadParameter(f"it is {value!r}: write it like {example}")
        return int(match[1]), int(match[2])

    return read


def _positive(_: click.Context, __: click.Parameter, value: float) -> float:
    if value <= 0:
        raise click.BadParameter("it must be more than 0")
    return value


def _share(_: click.Context, __: click.Parameter, value: str) -> str | float:
    try:
        return float(value.strip().removesuffix("%")) / (100 if "%" in value else 1)
    except ValueError:
        return value.strip()


def _all(*decorators: Callable[[Any], Any]) -> Callable[[F], F]:
    def decorate(function: F) -> F:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return decorate


def _limit(flag: str, kind: Any, default: str, text: str) -> Callable[[F], F]:
    return click.option(flag, type=kind, default=default, callback=_positive, help=text)


choosing = _all(
    click.argument("path", type=click.Path(path_type=Path)),
    click.option("--app", multiple=True, help="Only tasks that use this app."),
    click.option("--id", "ids", multiple=True, help="Only this task; * is a wildcard."),
    click.option("--difficulty", multiple=True, help="Only tasks of this difficulty."),
    click.option("--split", multiple=True, help="Only task modules' variants of this split."),
    click.option("--exclude", type=_FILE, help="Leave out the tasks that this file lists."),
    click.option(
        "--shard",
        metavar="I/N",
        default="1/1",
        callback=_pair("/", "1/4, up to 4/4", lambda index, count: 1 <= index <= count),
        help="Only the Ith of N shares of the tasks.",
    ),
    settings_options("catalog"),
)
isolating = click.option(
    "--isolation",
    type=click.Choice(get_args(Isolation)),
    default="auto",
    help="How scripts get their own /tmp and home.",
)
#: The hub, and how scripts run.
hosting = _all(
    settings_options("apps", "stand_in"),
    click.option("--url", help="Use this hub, with the token in CUA_GYM_ADMIN_TOKEN."),
    click.option(
        "--state-dir",
        type=click.Path(file_okay=False, path_type=Path),
        help="The hub's state folder. A private hub keeps its captured defaults there.",
    ),
    click.option("--judge", type=_FILE, help="The reward_judge module that some rewards import."),
    click.option("--pass-env", metavar="NAME", multiple=True, help="Let scripts see a variable."),
    isolating,
    _limit("--script-timeout", DURATION, "120s", "How long a script may run."),
    _limit("--script-memory", SIZE, "2GiB", "How much memory a script may take."),
    _limit("--script-output", SIZE, "8MiB", "How much a script may print."),
    _limit("--page-timeout", DURATION, "60s", "How long a page may take to load or save."),
)
playing = _all(
    hosting,
    click.option(
        "--jobs",
        type=click.IntRange(1),
        default=lambda: Machine.here().jobs,
        show_default="by cores and memory",
        help="Rollouts at a time.",
    ),
    click.option(
        "--browsers",
        type=click.IntRange(1),
        show_default="by cores and memory",
        help="The Chromiums that they are spread over.",
    ),
    click.option(
        "--time",
        type=click.Choice(get_args(Time)),
        help="stepped, the default, stops a page's clock between actions. real lets it run.",
    ),
    _limit("--tick", float, "1.0", "The seconds of stepped time that an action takes."),
    click.option(
        "--max-steps",
        type=click.IntRange(1),
        default=50,
        help="When a model is stopped, and scored.",
    ),
    click.option(
        "--condition",
        type=click.Choice(("cua", "code-only")),
        default="cua",
        help="Whether an agent that repairs code also sees the app.",
    ),
    click.option(
        "--keep-traces",
        metavar="all|failures|none|SHARE",
        default="all",
        callback=_share,
        help="Whose traces are written. A share is written like 0.1 or 10%.",
    ),
    _limit("--agent-timeout", DURATION, "30m", "When the agent is stopped, and scored."),
    click.option("--timezone", default="UTC", help="The timezone of pages and scripts."),
    click.option("--clock", help="Start each page's clock at this ISO time."),
    click.option("--seed", type=int, help="Seed the pages' random values."),
    click.option(
        "--viewport",
        metavar="WxH",
        default="1280x720",
        callback=_pair("x", "1280x720", lambda *sides: all(0 < side <= 8192 for side in sides)),
        help="The size of a page.",
    ),
    click.option("--screenshots/--no-screenshots", default=True, help="Keep pictures in traces."),
)


def read_selection(flags: dict[str, Any]) -> Selection:
    return Selection(
        apps=tuple(name for value in flags["app"] for name in value.split(",")),
        ids=flags["ids"],
        difficulties=tuple(name for value in flags["difficulty"] for name in value.split(",")),
        splits=flags["split"],
        excluded=read_exclusions(flags["exclude"]) if flags["exclude"] else frozenset(),
        shard=flags["shard"],
    )


@contextmanager
def chosen_tasks(flags: dict[str, Any]) -> Iterator[list[Task]]:
    isolation = flags.get("isolation", "auto")
    with open_tasks(flags["path"], read_selection(flags), flags["catalog"], isolation) as tasks:
        yield tasks


def read_options(flags: dict[str, Any], *, headless: bool = True) -> RunOptions:
    if (
        not headless
        and sys.platform == "linux"
        and not {"DISPLAY", "WAYLAND_DISPLAY"} & set(os.environ)
    ):
        raise BadInput(
            "--agent human opens a window, and this machine has no display: "
            "use `cua-hub tasks record PATH`, which you open in your own browser"
        )
    source = click.get_current_context().get_parameter_source
    for name in ("apps", "stand_in"):
        if flags["url"] and source(name) is click.core.ParameterSource.COMMANDLINE:
            flag = name.replace("_", "-")
            raise click.UsageError(f"--{flag} is for a hub that tasks starts: leave out --url")
    # Says how to install Playwright, before the modules that need it are imported.
    require_playwright()
    same = ("url", "state_dir", "isolation", "judge", "pass_env", "timezone", "clock", "seed",
            "viewport", "screenshots", "page_timeout", "agent_timeout", "tick", "max_steps",
            "condition", "keep_traces", "browsers")  # fmt: skip
    return RunOptions(
        hub_flags=tuple(as_flags(**{n: flags[n] for n in ("apps", "catalog", "stand_in")})),
        limits=Limits(
            seconds=flags["script_timeout"],
            memory=flags["script_memory"],
            output=flags["script_output"],
        ),
        headless=headless,
        time=flags.get("time") or RunOptions.time,
        source=str(flags["path"]) if "path" in flags else None,
        **{name: flags[name] for name in same if name in flags},
    )
