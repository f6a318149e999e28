"""Playing a trace's actions again, and comparing what comes of them."""

import json
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from hub.errors import BadInput
from hub.state.diff import items_diff
from hub.tasks.engine.engine import Engine
from hub.tasks.engine.screen import EPISODE_URL
from hub.tasks.model import Outcome
from hub.tasks.reports.trace import read_states, read_trace
from hub.tasks.scripts.options import RunOptions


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


def replayable(folder: Path) -> dict[str, Any]:
    trace = read_trace(folder)
    if trace["setup"].get("time") != "stepped":
        raise BadInput(
            f"{folder} was played in real time, which cannot be repeated: use --time stepped"
        )
    return trace


def replay_options(trace: dict[str, Any], options: RunOptions) -> RunOptions:
    """`options`, with all that shapes a rollout as the trace has it."""
    setup = trace["setup"]
    same = {name: setup[name] for name in ("time", "tick", "timezone", "condition")}
    return replace(options, **same, viewport=tuple(setup["viewport"]), max_steps=None)


async def replay(engine: Engine, folder: Path) -> Replayed:
    """The engine needs the trace's `replay_options`."""
    trace = replayable(folder)
    setup = trace["setup"]
    (rollout,) = await engine.group(trace["task"], clock=setup["clock"], seed=setup["seed"])
    rollout.desktop = setup["desktop"]
    async with rollout:
        for step in trace["steps"]:
            if step["actions"]:
                await rollout.step(step["actions"])
        outcome = await rollout.finish(trace["answer"])
    recorded = Outcome(trace["status"], trace["reward"], trace["reason"])
    return Replayed(recorded, outcome, _differences(read_states(folder), rollout.trace.states))


def _differences(recorded: list[dict[str, Any]], found: list[dict[str, Any]]) -> list[str]:
    def by_app(states: list[dict[str, Any]]) -> dict[str, Any]:
        """Sids are left out: a setup may make them from anything."""
        apps: dict[str, Any] = {}
        for entry in states:
            text = EPISODE_URL.sub("", json.dumps(entry["current"]))
            apps.setdefault(entry["app"], []).append(json.loads(text))
        return {app: each[0] if len(each) == 1 else each for app, each in apps.items()}

    return list(items_diff(by_app(recorded), by_app(found)))
