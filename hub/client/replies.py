"""What the clients return."""

from dataclasses import dataclass, fields
from typing import Any, TypeVar

State = dict[str, Any]
T = TypeVar("T", "Event", "Revision", "SessionReport", "Snapshot")


@dataclass(frozen=True, kw_only=True)
class Snapshot:
    """A session at one revision."""

    initial_state: State
    current_state: State
    state_diff: Any
    rev: int
    flags: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class Revision:
    """One accepted write. `patch` turns the revision before it into this one (RFC 6902)."""

    rev: int
    time: float
    source: str
    action: str
    patch: list[dict[str, Any]]


@dataclass(frozen=True, kw_only=True)
class Event:
    """An audit event. An offence is an attempt by a page to read a grade or forge a save."""

    time: float
    kind: str
    app: str
    sid: str
    detail: str
    offence: bool


@dataclass(frozen=True, kw_only=True)
class SessionReport:
    app: str
    sid: str
    rev: int
    flags: tuple[str, ...]
    state_diff: Any


@dataclass(frozen=True, kw_only=True)
class Report:
    """Everything that happened in an episode."""

    sealed: bool
    sessions: tuple[SessionReport, ...]
    events: tuple[Event, ...]

    @property
    def offences(self) -> tuple[Event, ...]:
        return tuple(event for event in self.events if event.offence)


def build(kind: type[T], reply: dict[str, Any], **known: Any) -> T:
    """Fields that a newer hub adds are left out."""
    values = reply | known
    return kind(**{field.name: values[field.name] for field in fields(kind)})
