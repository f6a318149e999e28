"""Who does the work of a rollout: nobody, a script, a task's own solver, or the user's agent."""

import inspect
import json
import os
import sys
from collections.abc import Awaitable, Callable
from functools import partial, reduce
from importlib import import_module
from pathlib import Path
from typing import Any

from playwright.sync_api import Error, Page

from hub.browser.driving import DRIVER_ENDED
from hub.errors import BadInput
from hub.tasks.agents.blocking import BlockingRollout, PlaywrightThread
from hub.tasks.agents.human import wait_for_person
from hub.tasks.engine.rollout import Rollout
from hub.tasks.formats.hosted import HostedStage
from hub.tasks.model import (
    BUNDLE,
    Abort,
    Command,
    Outcome,
    Policy,
    Skip,
    Solution,
    Solver,
    Task,
    check_callable,
    describe,
)
from hub.tasks.scripts.inside import solver as inside

#: Plays a rollout to its outcome. Or it is a coroutine function, which only steps the rollout.
Player = (
    Callable[[BlockingRollout, PlaywrightThread], Outcome] | Callable[[Rollout], Awaitable[None]]
)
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
    function: Any = _import_callable(name)
    return lambda _: function if is_stepping(function) else partial(_drive, function)


def player_for(solution: Solution | None, what: str = "") -> Player:
    if solution is None:
        raise Skip(f"has no {what}")
    if isinstance(solution, Policy):
        return solution.play
    if isinstance(solution, Command):
        return partial(_patch, solution)
    return partial(_solve, solution)


def noop(rollout: BlockingRollout, chromium: PlaywrightThread) -> Outcome:
    rollout.show()
    return rollout.finish()


def _patch(script: Command, rollout: BlockingRollout, chromium: PlaywrightThread) -> Outcome:
    # A script task's patch may spell out a whole state, which only matches the seed as it was set.
    if rollout.task.kind == "module":
        rollout.show()
    rollout.patch(script)
    return rollout.finish()


def _solve(solver: Solver, rollout: BlockingRollout, chromium: PlaywrightThread) -> Outcome:
    """A task's own code is not trusted, so it runs where the task's scripts do."""
    driven, window = rollout.lend(trusted=False)
    stage, seconds = rollout.inner.stage, rollout.options.agent_timeout
    assert isinstance(stage, HostedStage)
    file = solver.path.relative_to(rollout.task.folder).as_posix()
    command = Command(solver.name, ("python3", "-P", "-m", inside.__name__, BUNDLE, file))
    try:
        run = stage.workspace.run(
            command, variables={"CUA_WINDOW": json.dumps(window)}, seconds=seconds
        )
    finally:
        rollout.run(driven.close())
    rollout.trace.scripts.append(run)
    code, reason = run.finished.code, run.finished.stderr.strip().rpartition("\n")[2][:300]
    if run.finished.overran:
        rollout.trace.trouble = f"the agent {run.finished.overran}"
    elif code == inside.RAISED_IN_PAGE or (code == inside.RAISED and driven.calls):
        rollout.trace.trouble = f"the agent raised {reason}"
    elif code == inside.RAISED:
        return rollout.finish(Abort(f"before its first action, the agent raised {reason}"))
    elif code:
        return rollout.finish(
            Abort(reason if code == inside.UNUSABLE else f"{solver.name} crashed: {reason}")
        )
    return rollout.finish()


def _human(rollout: BlockingRollout, chromium: PlaywrightThread) -> Outcome:
    window, page = rollout.open(chromium)
    wait_for_person(rollout, window, page)
    return rollout.finish()


def _drive(
    agent: Callable[[str, Page], object], rollout: BlockingRollout, chromium: PlaywrightThread
) -> Outcome:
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
        with window.limit(seconds), window.driver.recorded(listen):
            agent(trace.instruction, page)
    except _OutOfTime:
        pass
    except Abort as error:
        failure = error
    except (Exception, SystemExit) as error:
        trace.trouble = f"the agent raised {describe(error)}"
        if not (actions or isinstance(error, Error)):
            failure = Abort(f"before its first action, {trace.trouble}")
    if chromium.has_died():
        failure = Abort(DRIVER_ENDED)
    elif window.interrupted:
        trace.trouble = f"the agent was stopped after {seconds:g} s"
        rollout.run(rollout.inner.stop_looping_pages())
    return rollout.finish(failure)


def _import_callable(name: str) -> Callable[..., object]:
    source, _, attribute = name.rpartition(":")
    if not source or not attribute:
        raise BadInput(f"the agent is {name!r}: use noop, golden, oracle, human or MODULE:CALLABLE")
    # As `python -m` does; the command's own path does not have the working folder.
    folder = str(Path(source).absolute().parent) if source.endswith(".py") else os.getcwd()
    if folder not in sys.path:
        sys.path.insert(0, folder)
    try:
        module = import_module(Path(source).stem if source.endswith(".py") else source)
        function: Callable[..., object] = reduce(getattr, attribute.split("."), module)  # type: ignore[assignment]
    except (Exception, SystemExit) as error:
        raise BadInput(f"cannot load the agent {name}: {describe(error)}") from None
    if not is_stepping(function):
        check_callable(function, f"the agent {name}", 2)
    return function


def is_stepping(player: object) -> bool:
    """Whether it is a coroutine function that takes a rollout."""
    if not callable(player):
        return False
    if not any(map(inspect.iscoroutinefunction, (player, type(player).__call__))):
        return False
    try:
        inspect.signature(player).bind(None)
    except TypeError:
        return False
    return True
