"""Who does the work of a rollout: nobody, a script, a task's own solver, or the user's agent."""

import inspect
import os
import sys
from collections.abc import Callable
from functools import partial, reduce
from importlib import import_module
from pathlib import Path

from playwright.sync_api import Error, Page

from hub.errors import BadInput
from hub.tasks.agents.human import wait_for_person
from hub.tasks.agents.recorder import recording
from hub.tasks.engine.rollout import Rollout
from hub.tasks.engine.window import Chromium
from hub.tasks.model import Abort, Command, Outcome, Skip, Solver, Task, describe
from hub.tasks.scripts.sources import import_file

#: Plays a rollout to its outcome.
Player = Callable[[Rollout, Chromium], Outcome]
#: Gives the player for a task, or raises `Skip`.
Agent = Callable[[Task], Player]


class _OutOfTime(BaseException):
    """Not an Exception, which an agent's own loop is likely to catch and go on."""


def load_agent(name: str) -> Agent:
    if name == "noop":
        return lambda _: noop
    if name == "golden":
        return lambda task: player_for(task.golden, "golden_patch.py")
    if name == "oracle":
        return lambda task: player_for(task.oracle, "oracle")
    if name == "human":
        return lambda _: _human
    function = _import_callable(name)
    return lambda _: partial(_drive, function)


def player_for(solution: Command | Solver | None, what: str = "") -> Player:
    if solution is None:
        raise Skip(f"has no {what}")
    if isinstance(solution, Command):
        return partial(_patch, solution)
    return partial(_solve, solution)


def noop(rollout: Rollout, chromium: Chromium) -> Outcome:
    rollout.open(chromium)
    return rollout.finish()


def _patch(script: Command, rollout: Rollout, chromium: Chromium) -> Outcome:
    # A bundle's patch may spell out a whole state, which only matches the seed as it was set.
    if rollout.task.kind == "module":
        window, _ = rollout.open(chromium)
        window.close()
    rollout.patch(script)
    return rollout.finish()


def _solve(solver: Solver, rollout: Rollout, chromium: Chromium) -> Outcome:
    task = rollout.task
    try:
        solve = import_file(solver.path, task.folder).solve
    except (Exception, SystemExit) as error:
        raise Abort(f"{solver.name} failed to load: {describe(error)}") from None
    _check_callable(solve, f"solve() in {solver.path.name}", 2 if task.variant else 1)
    arguments = [task.variant] if task.variant else []
    return _drive(lambda _, page: solve(*arguments, page), rollout, chromium)


def _human(rollout: Rollout, chromium: Chromium) -> Outcome:
    window, page = rollout.open(chromium)
    wait_for_person(rollout, window, page)
    return rollout.finish()


def _drive(agent: Callable[[str, Page], object], rollout: Rollout, chromium: Chromium) -> Outcome:
    """Once an agent has acted, its own failure does not spare it the score of what it left."""
    window, page = rollout.open(chromium)
    trace, seconds = rollout.trace, rollout.options.agent_timeout
    actions: list[str] = []

    def listen(action: str, on: Page | None, error: str | None) -> None:
        nonlocal page
        page = on or page
        actions.append(action)
        rollout.note(action, page, error)
        if window.interrupted:
            raise _OutOfTime

    failure = None
    try:
        with window.limit(seconds), recording(listen):
            agent(trace.instruction, page)
    except _OutOfTime:
        pass
    except Abort as error:
        failure = error
    except (Exception, SystemExit) as error:
        trace.trouble = f"the agent raised {describe(error)}"
        if not (actions or isinstance(error, Error)):
            failure = Abort(f"before its first action, {trace.trouble}")
    if window.interrupted:
        trace.trouble = f"the agent was stopped after {seconds:g} s"
    return rollout.finish(failure)


def _import_callable(name: str) -> Callable[[str, Page], object]:
    source, _, attribute = name.rpartition(":")
    if not source or not attribute:
        raise BadInput(f"the agent is {name!r}: use noop, golden, oracle, human or MODULE:CALLABLE")
    # As `python -m` does; the command's own path does not have the working folder.
    folder = str(Path(source).absolute().parent) if source.endswith(".py") else os.getcwd()
    if folder not in sys.path:
        sys.path.insert(0, folder)
    try:
        module = import_module(Path(source).stem if source.endswith(".py") else source)
        function: Callable[[str, Page], object] = reduce(getattr, attribute.split("."), module)  # type: ignore[assignment]
    except (Exception, SystemExit) as error:
        raise BadInput(f"cannot load the agent {name}: {describe(error)}") from None
    _check_callable(function, f"the agent {name}", 2)
    return function


def _check_callable(function: Callable[..., object], what: str, arguments: int) -> None:
    """A call that returns a coroutine or a generator does nothing, and would be scored 0."""
    if not callable(function):
        raise BadInput(f"{what} is not callable")
    kinds = (inspect.iscoroutinefunction, inspect.isgeneratorfunction, inspect.isasyncgenfunction)
    if any(kind(each) for kind in kinds for each in (function, type(function).__call__)):
        raise BadInput(f"{what} must be a plain function: it gets a page of Playwright's sync API")
    try:
        inspect.signature(function).bind(*[None] * arguments)
    except TypeError:
        raise BadInput(f"{what} must take {arguments} arguments, the page last") from None
