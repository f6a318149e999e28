"""What a rollout left behind, as its trace keeps it: all that a reward is given."""

from dataclasses import dataclass
from pathlib import Path

import msgspec

from hub.audit.draft import State
from hub.tasks.engine.traces.trace import Trace, TraceFile, read_states, read_trace
from hub.tasks.formats.stage import Conditions, SessionStates
from hub.tasks.model import AgentStatus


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
    agent_status: AgentStatus
    #: The names of the files in Downloads. Their contents are not kept.
    downloads: list[str]
    #: The clock, random seed and timezone that its scripts had, and the seconds that it took.
    conditions: Conditions
    timezone: str | None
    elapsed: float

    @classmethod
    def of(cls, trace: Trace) -> "EndState":
        return cls._of(trace, trace.states)

    @classmethod
    def read(cls, folder: Path) -> "EndState":
        """From the folder of a trace."""
        return cls._of(read_trace(folder), read_states(folder))

    @classmethod
    def _of(cls, trace: TraceFile, states: list[SessionStates]) -> "EndState":
        sessions: dict[str, EndSession] = {}
        for kept in states:
            if kept.current is not None:
                session = EndSession(kept.app, kept.sid, kept.initial or {}, kept.current)
                earlier = sum(each.app == session.app for each in sessions.values())
                sessions[f"{session.app}#{earlier + 1}" if earlier else session.app] = session
        setup, steps = trace.setup, trace.steps
        if setup.time == "stepped":
            clock, actions = setup.clock, (each for step in steps for each in step.actions)
            elapsed = sum(action.get("seconds", setup.tick) for action in actions)
        else:
            clock, elapsed = setup.clock or setup.began, steps[-1].seconds if steps else 0
        inferred: AgentStatus = "failure" if trace.gave_up else "success"
        return cls(
            sessions=sessions,
            instruction=trace.instruction,
            answer=trace.answer,
            agent_status=inferred if trace.agent_status is None else trace.agent_status,
            downloads=trace.files,
            conditions=Conditions(clock=clock, seed=setup.seed, stepped=bool(clock)),
            timezone=setup.timezone,
            elapsed=elapsed,
        )
