"""The scripted players, as agents that step a rollout."""

import asyncio
from collections.abc import Callable, Mapping
from typing import Any

from hub.errors import Skip
from hub.tasks.formats.latent.baseline import BASELINES
from hub.tasks.formats.latent.hand import Hand, Play, Sight, Turn
from hub.tasks.formats.latent.teachers import TEACHERS
from hub.tasks.formats.latent.worlds import APP


async def oracle(rollout: Any) -> None:
    await _play(rollout, TEACHERS)


async def gain_one(rollout: Any) -> None:
    """The baseline: `--agent hub.tasks.formats.latent:gain_one`."""
    await _play(rollout, BASELINES)


async def _play(rollout: Any, players: Mapping[str, Callable[[Hand], Play]]) -> None:
    if rollout.task.apps != (APP,):
        raise Skip("this agent only plays LatentGUIWorld")
    play: Play | None = None
    seen = await rollout.observe()
    while not seen.done:
        sight = Sight(await rollout.window.tab.evaluate("cuaHub.view()"), seen.screenshot)
        if play is None:
            play = players[sight.view["family"]](Hand(sight))
            turn: Turn | None = next(play)
        else:
            # Reading an angle or planning a route would hold up the other rollouts.
            turn = await asyncio.to_thread(next_turn, play, sight)
        if turn is None:
            return
        seen = await rollout.step(turn.action, reply=turn.thought)


def next_turn(play: Play, sight: Sight) -> Turn | None:
    try:
        return play.send(sight)
    except StopIteration:
        return None
