"""The record of one rollout: its actions, screenshots, changes and scripts' output."""

import hashlib
import re
import time
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from hub.client import Event
from hub.tasks.model import Outcome
from hub.tasks.scripts.workspace import ScriptRun

TRACE_VERSION = 1
_KEPT_OUTPUT = 100_000


@dataclass(frozen=True)
class Step:
    seconds: float
    action: str
    error: str | None
    screenshot: bytes | None


@dataclass(kw_only=True)
class Trace:
    task: str
    agent: str
    instruction: str
    outcome: Outcome = field(default_factory=lambda: Outcome("error", None, "it did not finish"))
    #: Whether the pages showed their apps, and then kept their seeds. None if it was not seen.
    rendered: bool | None = None
    seed_kept: bool | None = None
    #: What went wrong for the agent, whose work was scored all the same.
    trouble: str | None = None
    steps: list[Step] = field(default_factory=list)
    scripts: list[ScriptRun] = field(default_factory=list)
    changes: list[dict[str, Any]] = field(default_factory=list)
    events: list[Event] = field(default_factory=list)
    page_errors: list[str] = field(default_factory=list)
    _started: float = field(default_factory=time.monotonic)

    def add(self, action: str, screenshot: bytes | None, error: str | None = None) -> None:
        seconds = round(time.monotonic() - self._started, 3)
        self.steps.append(Step(seconds, action, error, screenshot))

    def screenshots(self) -> dict[str, bytes]:
        return {_picture(n): s.screenshot for n, s in enumerate(self.steps) if s.screenshot}

    def as_json(self) -> dict[str, Any]:
        return {
            "version": TRACE_VERSION,
            "task": self.task,
            "agent": self.agent,
            "instruction": self.instruction,
            **asdict(self.outcome),
            "steps": [
                vars(step) | {"screenshot": step.screenshot and _picture(number)}
                for number, step in enumerate(self.steps)
            ],
            "changes": self.changes,
            "events": [asdict(event) for event in self.events],
            "page_errors": self.page_errors,
            "scripts": [
                {
                    "name": run.name,
                    "code": run.finished.code,
                    "seconds": round(run.finished.seconds, 3),
                    "stdout": _ends(run.finished.stdout),
                    "stderr": _ends(run.finished.stderr),
                }
                for run in self.scripts
            ],
        }


def trace_folder(task: str, rollout: int | str) -> Path:
    """Where a trace goes, below the folder of all traces."""
    return Path(_file_name(task), _file_name(str(rollout)))


def _file_name(name: str) -> str:
    """Safe in a path and a URL, and different for different names on any disk."""
    if re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,99}", name):
        return name
    plain = re.sub(r"[^a-z0-9_]+", "-", name.lower()).strip("-")[:80] or "task"
    return f"{plain}.{hashlib.sha256(name.encode(errors='replace')).hexdigest()[:8]}"


def _picture(number: int) -> str:
    return f"{number:03}.jpg"


def _ends(output: str) -> str:
    if len(output) <= _KEPT_OUTPUT:
        return output
    half, cut = _KEPT_OUTPUT // 2, len(output) - _KEPT_OUTPUT
    return f"{output[:half]}\n[{cut} characters left out]\n{output[-half:]}"
