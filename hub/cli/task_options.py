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
from hub.cli.options import DURATION, SIZE, F, settings_options
from hub.errors import BadInput
from hub.sandbox import Isolation
from hub.tasks.formats.discover import open_tasks
from hub.tasks.formats.task import Task
from hub.tasks.keywords import HOSTING, options_of, selection_of
from hub.tasks.options import RunOptions, Time, read_viewport
from hub.tasks.sizing import Machine

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


def _shard(_: click.Context, __: click.Parameter, value: str) -> tuple[int, int]:
    match = re.fullmatch(r"([0-9]{1,9})/([0-9]{1,9})", value.strip())
    if not match or not 1 <= int(match[1]) <= int(match[2]):
        raise click.BadParameter(f"it is {value!r}: write it like 1/4, up to 4/4")
    return int(match[1]), int(match[2])


def _viewport(_: click.Context, __: click.Parameter, value: str | None) -> tuple[int, int] | None:
    try:
        return None if value is None else read_viewport(value)
    except BadInput as error:
        raise click.BadParameter(str(error)) from None


def _positive(_: click.Context, __: click.Parameter, value: float) -> float:
    if value <= 0:
        raise click.BadParameter("it must be more than 0")
    return value


def _share(_: click.Context, __: click.Parameter, value: str) -> str | float:
    try:
        return float(value.strip().removesuffix("%")) / (100 if "%" in value else 1)
    except ValueError:
        return value.strip()


def together(*decorators: Callable[[Any], Any]) -> Callable[[F], F]:
    def decorate(function: F) -> F:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return decorate


def _limit(flag: str, kind: Any, default: str, text: str) -> Callable[[F], F]:
    return click.option(flag, type=kind, default=default, callback=_positive, help=text)


choosing = together(
    click.argument("path", type=click.Path(path_type=Path)),
    click.option(
        "--also",
        metavar="PATH",
        type=click.Path(path_type=Path),
        multiple=True,
        help="Add the tasks at this path.",
    ),
    click.option("--app", multiple=True, help="Only tasks that use this app."),
    click.option("--id", multiple=True, help="Only this task; * is a wildcard."),
    click.option("--difficulty", multiple=True, help="Only tasks of this difficulty."),
    click.option("--split", multiple=True, help="Only task modules' variants of this split."),
    click.option("--exclude", type=_FILE, help="Leave out the tasks that this file lists."),
    click.option(
        "--shard",
        metavar="I/N",
        default="1/1",
        callback=_shard,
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
hosting = together(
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
playing = together(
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
        callback=_viewport,
        help="The size of a page, unless its task has its own. By default it is 1280x720.",
    ),
    click.option("--screenshots/--no-screenshots", default=True, help="Keep pictures in traces."),
)


def paths_of(flags: dict[str, Any]) -> list[Path]:
    return [flags["path"], *flags["also"]] if "path" in flags else []


@contextmanager
def chosen_tasks(flags: dict[str, Any]) -> Iterator[list[Task]]:
    isolation = flags.get("isolation", "auto")
    with open_tasks(paths_of(flags), selection_of(flags), flags["catalog"], isolation) as tasks:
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
            "condition", "keep_traces", "browsers", "time", "script_timeout",
            "script_memory", "script_output", *HOSTING)  # fmt: skip
    given = {name: flags[name] for name in same if flags.get(name) is not None}
    return options_of(headless=headless, sources=tuple(map(str, paths_of(flags))), **given)
