"""Playing a trace's actions again, and comparing what comes of them."""

import json
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from hub.errors import BadInput
from hub.state.diff import items_diff
from hub.tasks.engine.engine import Engine
from hub.tasks.engine.screen import EPISODE_URL
from hub.tasks.engine.traces.trace import TraceFile, read_states, read_trace
from hub.tasks.formats.stage import SessionStates
from hub.tasks.model import Outcome
from hub.tasks.options import RunOptions


@dataclass(frozen=True)
class Replayed:
    recorded: Outcome
    outcome: Outcome
    #: Where the end states differ, each as a path that starts with its app.
    differences: list[str]

    @property
    def same_reward(self) -> bool:
        return (self.recorded.status, self.recorded.reward) == (
            self.outcome.status,
            self.outcome.reward,
        )


def replayable(folder: Path) -> TraceFile:
    trace = read_trace(folder)
    if trace.setup.time != "stepped":
        raise BadInput(
            f"{folder} was played in real time, which cannot be repeated: leave out --time real. "
            "A desktop has no other time"
        )
    return trace


def replay_options(trace: TraceFile, options: RunOptions) -> RunOptions:
    """`options`, with what shapes all of an engine's rollouts as the trace has it."""
    shaping = ("time", "tick", "timezone", "condition")
    return replace(options, **{name: getattr(trace.setup, name) for name in shaping})


async def replay(engine: Engine, folder: Path) -> Replayed:
    """The engine needs the trace's `replay_options`."""
    trace = replayable(folder)
    (rollout,) = await engine.group(
        trace.task, clock=trace.setup.clock, seed=trace.setup.seed, viewport=trace.setup.viewport
    )
    rollout.desktop, rollout.tab_strip = trace.setup.desktop, trace.setup.tab_strip
    rollout.max_steps = None
    rollout.trace.agent_status = trace.agent_status
    async with rollout:
        for step in trace.steps:
            for given in [step.actions] if trace.setup.joins_actions else step.actions:
                if given:
                    await rollout.step(given)
        outcome = await rollout.finish(trace.answer)
    return Replayed(trace.outcome, outcome, _differences(read_states(folder), rollout.trace.states))


def _differences(recorded: list[SessionStates], found: list[SessionStates]) -> list[str]:
    def by_app(states: list[SessionStates]) -> dict[str, Any]:
        """Sids are left out: a setup may make them from anything."""
        apps: dict[str, Any] = {}
        for entry in states:
            text = EPISODE_URL.sub("", json.dumps(entry.current))
            apps.setdefault(entry.app, []).append(json.loads(text))
        return {app: each[0] if len(each) == 1 else each for app, each in apps.items()}

    return list(items_diff(by_app(recorded), by_app(found)))
