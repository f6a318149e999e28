"""What an agent or an oracle returns is its answer, which the reward is given."""

from hub.tasks.engine.lifecycle import Phase
from hub.tasks.engine.rollout import Rollout
from hub.tasks.engine.screen import Observation
from hub.tasks.model import Outcome


def take_answer(rollout: Rollout, returned: object) -> None:
    """What it only passes on from the engine, as with `return await rollout.step(…)`, is none."""
    if rollout.phase is not Phase.CLOSED and not isinstance(returned, Observation | Outcome | None):
        rollout.trace.answer = str(returned)
