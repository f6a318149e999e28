"""A task's own solution as a player, and playing one rollout to its end."""

from collections.abc import Awaitable, Callable
from functools import partial

from hub.errors import Abort, Skip
from hub.tasks.engine.playing.answers import take_answer
from hub.tasks.engine.playing.driven import Driven
from hub.tasks.engine.playing.failures import Raised, agents_turn
from hub.tasks.engine.rollout import Rollout
from hub.tasks.formats.stage import RAISED, RAISED_IN_PAGE, UNUSABLE, Command, Solver
from hub.tasks.formats.task import Policy, Solution
from hub.tasks.model import Outcome

#: Does the work of a rollout that has started. `play_one` then scores it.
Player = Callable[[Rollout], Awaitable[object]]


async def play_one(rollout: Rollout, player: Player) -> None:
    """Its outcome is in its trace."""
    try:
        await rollout.start()
        failure = None
        try:
            if not rollout.done:
                await player(rollout)
        except Abort as error:
            failure = error
        await rollout.finish(failure=failure)
    except Exception as error:
        rollout.trace.outcome = Outcome.of_failure(error)
    finally:
        await rollout.close()


def player_for(solution: Solution | None, what: str = "") -> Player:
    if solution is None:
        raise Skip(f"has no {what}")
    if isinstance(solution, Policy):
        return partial(step, solution.play)
    if isinstance(solution, Command):
        return partial(_patch, solution)
    return partial(_solve, solution)


async def step(agent: Player, rollout: Rollout) -> None:
    """For an agent that steps the rollout itself."""
    async with agents_turn(rollout):
        take_answer(rollout, await agent(rollout))


async def _patch(script: Command, rollout: Rollout) -> None:
    if rollout.stage.patches_loaded_pages:
        await rollout.open()
    await rollout.patch(script)


async def _solve(solver: Solver, rollout: Rollout) -> None:
    """A task's own code is not trusted, so it runs where the task's scripts do."""
    async with Driven.of(rollout, trusted=False) as driven, agents_turn(rollout):
        try:
            finished = await rollout.stage.solve(solver, driven.keywords)
        finally:
            await driven.close()
        reason = finished.last_line
        if finished.overran or finished.code in (RAISED, RAISED_IN_PAGE):
            raise Raised(finished.overran or reason, by_page=finished.code != RAISED)
        if finished.code:
            raise Abort(reason if finished.code == UNUSABLE else f"{solver.name} crashed: {reason}")
