"""What a rollout left behind, as its trace keeps it: all that a reward is given."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec

from hub.errors import BadInput
from hub.tasks.audit.draft import State
from hub.tasks.formats.base import Conditions
from hub.tasks.reports.trace import Trace, read_states, read_trace


class EndSession(msgspec.Struct, frozen=True):
    app: str
    sid: str
    initial: State
    current: State


@dataclass(frozen=True, kw_only=True)
class EndState:
    #: By app. A second session of an app is `app#2`.
    sessions: dict[str, EndSession]
    instruction: str
    answer: str | None
    #: The names of the files in Downloads. Their contents are not kept.
    downloads: list[str]
    #: The clock, random seed and timezone that its scripts had, and the seconds that it took.
    conditions: Conditions
    timezone: str | None
    elapsed: float

    @classmethod
    def of(cls, trace: Trace) -> "EndState":
        return cls._of_record(trace.as_json(), trace.states)

    @classmethod
    def read(cls, folder: Path) -> "EndState":
        """From the folder of a trace."""
        try:
            return cls._of_record(read_trace(folder), read_states(folder))
        except (LookupError, TypeError, msgspec.ValidationError) as error:
            raise BadInput(f"{folder} cannot be read as a trace: {error}") from None

    @classmethod
    def _of_record(cls, trace: Mapping[str, Any], states: list[dict[str, Any]]) -> "EndState":
        sessions: dict[str, EndSession] = {}
        for entry in states:
            if entry["current"] is not None:
                session = msgspec.convert(entry | {"initial": entry["initial"] or {}}, EndSession)
                earlier = sum(each.app == session.app for each in sessions.values())
                sessions[f"{session.app}#{earlier + 1}" if earlier else session.app] = session
        setup, steps = trace["setup"], trace["steps"]
        if setup.get("time") == "stepped":
            clock, actions = setup["clock"], (each for step in steps for each in step["actions"])
            elapsed = sum(action.get("seconds", setup["tick"]) for action in actions)
        else:
            clock, elapsed = setup.get("began"), steps[-1]["seconds"] if steps else 0
        return cls(
            sessions=sessions,
            instruction=trace["instruction"],
            answer=trace["answer"],
            downloads=trace["files"],
            conditions=Conditions(clock=clock, seed=setup.get("seed"), stepped=bool(clock)),
            timezone=setup.get("timezone"),
            elapsed=elapsed,
        )
