"""The record of one rollout: its actions, screenshots, changes and scripts' output."""

import gzip
import hashlib
import json
import re
import time
import zlib
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from hub.client import Event
from hub.errors import BadInput
from hub.tasks.formats.base import Conditions, Stage
from hub.tasks.model import Outcome, Task
from hub.tasks.scripts.options import RunOptions
from hub.tasks.scripts.workspace import ScriptRun

TRACE_VERSION = 2
STATES_VERSION = 1
_STATES = "states.json.gz"
_KEPT_OUTPUT = 100_000


@dataclass(frozen=True)
class Step:
    seconds: float
    action: str
    error: str | None
    #: The page after it.
    screenshot: bytes | None
    #: What the engine would be given to do the same.
    actions: list[dict[str, Any]] = field(default_factory=list)
    #: A model's words and tokens.
    reply: str | None = None
    usage: dict[str, Any] | None = None
    #: What an action such as a shell command printed.
    output: str | None = None
    #: How many tabs were open after it, and which was in front, from 0.
    tabs: int = 1
    tab: int = 0
    #: Whether the rollout was over after it, by the agent's word, the task's rules or a limit.
    done: bool = False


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
    #: All that it takes to set the rollout up again.
    setup: dict[str, Any] = field(default_factory=dict)
    answer: str | None = None
    #: For each session: its `app`, `sid`, and `initial` and `current` states.
    states: list[dict[str, Any]] = field(default_factory=list)
    #: The names of the files that were in Downloads at the end.
    downloads: list[str] = field(default_factory=list)
    #: The texts of the variant's `must_see` that were never on the screen.
    unseen: list[str] = field(default_factory=list)
    keeps_pictures: bool = True
    #: Where it was written, if it was kept.
    folder: Path | None = None
    _started: float = field(default_factory=time.monotonic)

    @classmethod
    def of(cls, task: Task, conditions: Conditions, options: RunOptions) -> "Trace":
        source = options.source or str(task.folder)
        return cls(
            task=task.id,
            agent="engine",
            instruction=task.instruction,
            setup={
                "path": str(Path(source).absolute()) if Path(source).exists() else source,
                "began": datetime.now(UTC).isoformat(timespec="seconds"),
                "clock": conditions.clock,
                "seed": conditions.seed,
                "time": "stepped" if conditions.stepped else "real",
                "tick": options.tick,
                "viewport": list(task.viewport or options.viewport),
                "timezone": options.timezone,
                "condition": options.condition,
                "desktop": True,
            },
            unseen=list(task.variant.must_see) if task.variant else [],
            keeps_pictures=options.screenshots and options.keep_traces not in ("none", 0),
        )

    def take_evidence(self, stage: Stage) -> None:
        evidence = stage.evidence
        self.scripts += evidence.scripts
        self.events, self.changes, self.states = evidence.events, evidence.changes, evidence.states
        self.seed_kept = evidence.seed_kept
        self.downloads = sorted(path.name for path in stage.home.glob("Downloads/*"))

    def add(
        self, action: str, screenshot: bytes | None, error: str | None = None, **details: Any
    ) -> None:
        seconds = round(time.monotonic() - self._started, 3)
        self.steps.append(Step(seconds, action, error, screenshot or None, **details))

    def screenshots(self) -> dict[str, bytes]:
        return {
            _picture(n, s.screenshot): s.screenshot
            for n, s in enumerate(self.steps)
            if s.screenshot
        }

    def files(self) -> dict[str, bytes]:
        """What its folder holds besides trace.json and its views."""
        states = json.dumps({"version": STATES_VERSION, "sessions": self.states}).encode()
        return self.screenshots() | {_STATES: gzip.compress(states, compresslevel=3)}

    def as_json(self) -> dict[str, Any]:
        return {
            "version": TRACE_VERSION,
            "task": self.task,
            "agent": self.agent,
            "instruction": self.instruction,
            **asdict(self.outcome),
            "setup": self.setup,
            "answer": self.answer,
            "files": self.downloads,
            "steps": [
                vars(step) | {"screenshot": step.screenshot and _picture(number, step.screenshot)}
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


def read_trace(folder: Path) -> dict[str, Any]:
    """The trace.json of any release, with the fields of this one."""
    trace = _read_record(folder / "trace.json", TRACE_VERSION, "steps")
    details: dict[str, Any] = {"actions": [], "reply": None, "usage": None, "output": None}
    details |= {"tabs": 1, "tab": 0, "done": False}
    steps = [details | step for step in trace["steps"]]
    return {"setup": {}, "checks": {}, "answer": None, "files": []} | trace | {"steps": steps}


def read_states(folder: Path) -> list[dict[str, Any]]:
    return list(_read_record(folder / _STATES, STATES_VERSION, "sessions")["sessions"])


def _read_record(path: Path, newest: int, needed: str) -> dict[str, Any]:
    try:
        data = path.read_bytes()
        record = json.loads(gzip.decompress(data) if path.suffix == ".gz" else data)
        if record["version"] > newest:
            raise BadInput(f"{path} is from a newer release: upgrade cua-hub")
        if not all(isinstance(entry, dict) for entry in record[needed]):
            raise TypeError(f"its {needed} are not objects")
    except FileNotFoundError:
        raise BadInput(f"{path} does not exist: name the folder of one rollout's trace") from None
    except (OSError, EOFError, ValueError, LookupError, TypeError, zlib.error) as error:
        raise BadInput(f"{path} cannot be read as part of a trace: {error}") from None
    return dict(record)


def trace_folder(task: str, rollout: int | str) -> Path:
    """Where a trace goes, below the folder of all traces."""
    return Path(_file_name(task), _file_name(str(rollout)))


def _file_name(name: str) -> str:
    """Safe in a path and a URL, and different for different names on any disk."""
    if re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,99}", name):
        return name
    plain = re.sub(r"[^a-z0-9_]+", "-", name.lower()).strip("-")[:80] or "task"
    return f"{plain}.{hashlib.sha256(name.encode(errors='replace')).hexdigest()[:8]}"


def _picture(number: int, data: bytes) -> str:
    return f"{number:03}.{'png' if data[1:4] == b'PNG' else 'jpg'}"


def _ends(output: str) -> str:
    if len(output) <= _KEPT_OUTPUT:
        return output
    half, cut = _KEPT_OUTPUT // 2, len(output) - _KEPT_OUTPUT
    return f"{output[:half]}\n[{cut} characters left out]\n{output[-half:]}"
