"""The record of one rollout: its actions, screenshots, changes and scripts' output."""

import gzip
import json
import time
import zlib
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Self, TypeVar

import msgspec
from msgspec import Struct, field

from hub.browser.targets import Hit
from hub.client import Event
from hub.errors import BadInput
from hub.status import Status, is_solved
from hub.tasks.formats.stage import Conditions, ScriptRun, SessionDiff, SessionStates, Stage
from hub.tasks.formats.task import Task
from hub.tasks.model import AgentStatus, Outcome
from hub.tasks.options import Condition, RunOptions, Time

TRACE_VERSION = 3
STATES_VERSION = 1
_STATES = "states.json.gz"
_PACKED = "files.tar.gz"
_KEPT_OUTPUT = 100_000

T = TypeVar("T")


class Step(Struct, kw_only=True):
    seconds: float = 0
    action: str = ""
    error: str | None = None
    #: The name of the file that shows the page after it.
    screenshot: str | None = None
    #: What the engine would be given to do the same.
    actions: list[dict[str, Any]] = []
    #: For each of them, the control that it clicked. Empty if the trace keeps no pictures.
    hits: list[Hit | None] = []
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


class Script(Struct):
    name: str
    code: int
    seconds: float
    stdout: str
    stderr: str
    #: Why the runner ended it, if it did. Then `code` is not its own.
    ended: str | None = None

    @classmethod
    def of(cls, run: ScriptRun) -> Self:
        end = run.finished
        ended = end.overran or ("stopped when it was no longer needed" if end.was_stopped else None)
        outputs = _ends(end.stdout), _ends(end.stderr)
        return cls(run.name, end.code, round(end.seconds, 3), *outputs, ended)


class Circumstances(Struct, kw_only=True):
    """All that it takes to set the rollout up again. Version 1 has none of it."""

    path: str | None = None
    #: The run's other paths, on which a task's id may depend.
    also: list[str] = []
    began: str | None = None
    clock: str | None = None
    seed: int | None = None
    time: Time = "real"
    tick: float = 1.0
    viewport: tuple[int, int] | None = None
    timezone: str | None = None
    condition: Condition = "cua"
    desktop: bool = True
    #: Whether the screen had one, above the page. Version 2 had none.
    tab_strip: bool = False
    #: Whether a step's actions could make one gesture. In version 2, each stood alone.
    joins_actions: bool = False
    tools: dict[str, Any] = {}


class TraceFile(Struct, kw_only=True):
    """What trace.json holds."""

    task: str
    #: Its number among the task's rollouts. Versions 1 and 2 lack it, as does a check of `verify`.
    rollout: int | None = None
    agent: str
    instruction: str
    status: Status = "error"
    reward: float | None = None
    reason: str | None = "it did not finish"
    checks: dict[str, float] = {}
    explanation: list[str] = []
    #: Whether the limit on steps is all that ended it.
    out_of_steps: bool = False
    setup: Circumstances = field(default_factory=Circumstances)
    answer: str | None = None
    #: Versions 1 and 2 lack it.
    agent_status: AgentStatus | None = None
    #: The names of the files that were in Downloads at the end.
    files: list[str] = []
    steps: list[Step]
    changes: list[SessionDiff] = []
    events: list[Event] = []
    page_errors: list[str] = []
    scripts: list[Script] = []

    @property
    def outcome(self) -> Outcome:
        return Outcome(self.status, self.reward, self.reason, self.checks, self.explanation)

    @outcome.setter
    def outcome(self, new: Outcome) -> None:
        self.status, self.reward, self.reason = new.status, new.reward, new.reason
        self.checks, self.explanation = new.checks, new.explanation

    def take_score(self, outcome: Outcome) -> None:
        """A reward knows the state alone, and not that the agent was cut off."""
        self.outcome = outcome
        if self.out_of_steps and outcome.status == "scored" and not is_solved(outcome.reward):
            self.explanation = [
                "Out of turns: it took all the steps that it had",
                *self.explanation,
            ]

    @property
    def gave_up(self) -> bool:
        return any(action.get("type") == "fail" for step in self.steps for action in step.actions)

    def split_opening(self) -> tuple[Step, list[Step]]:
        """The step that opened the pages, which is blank if none did, and the agent's own."""
        if self.steps and self.steps[0].action.startswith("open "):
            return self.steps[0], self.steps[1:]
        return Step(), self.steps


class Trace(TraceFile, kw_only=True, weakref=True):
    """With the other files of its folder, and what is only known while it is played."""

    #: By file name.
    pictures: dict[str, bytes] = {}
    states: list[SessionStates] = []
    #: The files that a desktop's reward read.
    packed: bytes | None = None
    #: Whether the pages showed their apps, and then kept their seeds. None if it was not seen.
    rendered: bool | None = None
    seed_kept: bool | None = None
    #: What went wrong for the agent, whose work was scored all the same.
    trouble: str | None = None
    #: The texts of the variant's `must_see` that were never on the screen.
    unseen: list[str] = []
    keeps_pictures: bool = True
    #: For its row: its group's id and tags, and the seeded records that it harmed.
    group: str | None = None
    tags: dict[str, str] = {}
    side_effects: list[dict[str, str]] = []
    #: Where it was written, if it was kept.
    folder: Path | None = None
    started: float = field(default_factory=time.monotonic)

    @classmethod
    def of(cls, task: Task, conditions: Conditions, options: RunOptions) -> Self:
        path, *also = map(lasting_path, options.sources or [str(task.folder)])
        return cls(
            task=task.id,
            agent="engine",
            instruction=task.instruction,
            steps=[],
            setup=Circumstances(
                path=path,
                also=also,
                began=datetime.now(UTC).isoformat(timespec="seconds"),
                clock=conditions.clock,
                seed=conditions.seed,
                time="stepped" if conditions.stepped else "real",
                tick=options.tick,
                viewport=task.viewport or options.viewport,
                timezone=options.timezone,
                condition=options.condition,
            ),
            unseen=list(task.must_see),
            keeps_pictures=options.screenshots and options.keep_traces not in ("none", 0),
        )

    @classmethod
    def of_unplayed(cls, task: Task, agent: str, outcome: Outcome) -> Self:
        trace = cls(task=task.id, agent=agent, instruction=task.instruction, steps=[])
        trace.outcome = outcome
        return trace

    @classmethod
    def read(cls, folder: Path) -> Self:
        """With its screenshots and states, so that it can be written again."""
        trace = cls(**msgspec.structs.asdict(read_trace(folder)), states=read_states(folder))
        try:
            for name in filter(None, (step.screenshot for step in trace.steps)):
                trace.pictures[Path(name).name] = (folder / Path(name).name).read_bytes()
            if (folder / _PACKED).exists():
                trace.packed = (folder / _PACKED).read_bytes()
        except OSError as error:
            raise BadInput(f"{folder} cannot be read as a trace: {error}") from None
        return trace

    def take_evidence(self, stage: Stage) -> None:
        evidence = stage.evidence
        self.scripts += map(Script.of, evidence.scripts)
        self.events, self.changes, self.states = evidence.events, evidence.changes, evidence.states
        self.seed_kept, self.packed = evidence.seed_kept, evidence.packed
        self.files = sorted(path.name for path in stage.home.glob("Downloads/*"))

    def add(
        self, action: str, picture: bytes | None, error: str | None = None, **details: Any
    ) -> None:
        step = Step(action=action, error=error, **details)
        step.seconds = round(time.monotonic() - self.started, 3)
        if picture:
            step.screenshot = f"{len(self.steps):03}.{'png' if picture[1:4] == b'PNG' else 'jpg'}"
            self.pictures[step.screenshot] = picture
        self.steps.append(step)

    def contents(self) -> dict[str, bytes]:
        """The files of its folder, but for its views."""
        record = {name: getattr(self, name) for name in TraceFile.__struct_fields__}
        states = _encoded({"version": STATES_VERSION, "sessions": self.states})
        return self.pictures | {
            **({_PACKED: self.packed} if self.packed else {}),
            _STATES: gzip.compress(states, compresslevel=3),
            "trace.json": _encoded({"version": TRACE_VERSION, **record}),
        }


class _StatesFile(Struct):
    sessions: list[SessionStates]


def read_trace(folder: Path) -> TraceFile:
    """The trace.json of any release."""
    return _read(folder / "trace.json", TRACE_VERSION, TraceFile)


def read_states(folder: Path) -> list[SessionStates]:
    if not (folder / _STATES).exists() and (folder / "trace.json").exists():
        raise BadInput(f"{folder} has no {_STATES}: a trace of version 1 kept no end states")
    return _read(folder / _STATES, STATES_VERSION, _StatesFile).sessions


def lasting_path(source: str) -> str:
    """The same from any working folder. `builtin:latent` is so already."""
    return str(Path(source).absolute()) if Path(source).exists() else source


def _encoded(record: dict[str, Any]) -> bytes:
    # A page can make text with half of a surrogate pair, which msgspec's own JSON refuses.
    return json.dumps(record, default=_fields).encode() + b"\n"


def _fields(value: object) -> dict[str, Any]:
    return msgspec.structs.asdict(value) if isinstance(value, Struct) else vars(value)


def _read(path: Path, newest: int, kind: type[T]) -> T:
    try:
        data = path.read_bytes()
        record = json.loads(gzip.decompress(data) if path.suffix == ".gz" else data)
        if record["version"] > newest:
            raise BadInput(f"{path} is from a newer release: upgrade cua-hub")
        return msgspec.convert(record, kind)
    except FileNotFoundError:
        raise BadInput(f"{path} does not exist: name the folder of one rollout's trace") from None
    except (OSError, EOFError, ValueError, LookupError, TypeError, zlib.error) as error:
        raise BadInput(f"{path} cannot be read as part of a trace: {error}") from None


def _ends(output: str) -> str:
    if len(output) <= _KEPT_OUTPUT:
        return output
    half, cut = _KEPT_OUTPUT // 2, len(output) - _KEPT_OUTPUT
    return f"{output[:half]}\n[{cut} characters left out]\n{output[-half:]}"
