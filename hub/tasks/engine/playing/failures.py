"""What comes of an agent's own failure. The rules are the same for every kind of agent.

Once it has acted, it is scored on what it left, whether it raised or ran out of time. Before that,
it is more likely broken than wrong, so the rollout is an `error`. `Abort` always makes one, and so
does the failure of a server that the agent needs.
"""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING

from hub.errors import Abort, Skip, describe
from hub.outages import is_outage

if TYPE_CHECKING:
    from hub.tasks.engine.rollout import Rollout


class Raised(Exception):
    """Stands for an exception of an agent in another thread or process."""

    def __init__(self, description: str, *, by_page: bool) -> None:
        super().__init__(description)
        #: The page refused something that the agent tried, which counts as having acted.
        self.by_page = by_page


@asynccontextmanager
async def agents_turn(rollout: "Rollout") -> AsyncIterator[None]:
    """Runs the agent's own code within its time. Only `Abort` and `Skip` come out of it."""
    seconds, trace = rollout.options.agent_timeout, rollout.trace
    try:
        async with asyncio.timeout(seconds) as limit:
            yield
    except (Abort, Skip):
        raise
    except Exception as error:
        if limit.expired():
            trace.trouble = f"the agent was stopped after {seconds:g} s"
            await rollout.stop_looping_pages()
        else:
            said = error if isinstance(error, Raised) else describe(error)
            if is_outage(error):
                raise Abort(f"a server that the agent needs has failed: {said}") from None
            trace.trouble = f"the agent raised {said}"
        tried = isinstance(error, Raised) and error.by_page
        if not (tried or rollout.steps_taken or trace.split_opening()[1]):
            raise Abort(f"before its first action, {trace.trouble}") from None
