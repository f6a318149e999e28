"""Mining one app into its folder, which holds all that it takes to go on later."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from msgspec import Struct

from hub.catalog import App
from hub.errors import BadInput, Conflict
from hub.mining.ideas import Attempt, Ideas
from hub.mining.rewording import Reworder
from hub.mining.study import Reject, Study, study_of, write_whole
from hub.tasks.engine.engine import Engine
from hub.tasks.formats.mined.files import LINES, SHARED, Entry, Shared, decoded, encoded
from hub.textfile import read_text

_STUDY, _ATTEMPTS, _CAUSE = "study.json", "attempts.log", "cause.txt"


class _Begun(Struct, kw_only=True):
    version: int = 1
    seed: int
    study: Study


@dataclass
class Yield:
    """What an app's folder holds."""

    app: str
    study: Study | None = None
    seed: int | None = None
    attempts: list[Attempt] = field(default_factory=list)
    #: Why it has fewer tasks than were asked for.
    cause: str = ""

    @classmethod
    def read(cls, folder: Path) -> "Yield":
        found = cls(folder.name)
        if (path := folder / _CAUSE).exists():
            found.cause = read_text(path).strip()
        if (path := folder / _STUDY).exists():
            begun = decoded(read_text(path), _Begun, str(path))
            found.study, found.seed = begun.study, begun.seed
        if (path := folder / _ATTEMPTS).exists():
            # A run that was killed may have written half of its last line.
            lines = path.read_bytes().split(b"\n")[:-1]
            texts = (line.decode(errors="replace") for line in lines)
            found.attempts = [decoded(text, Attempt, str(path)) for text in texts]
        return found

    @property
    def tasks(self) -> list[Entry]:
        return [attempt.task for attempt in self.attempts if attempt.task]

    @property
    def rejects(self) -> list[Reject]:
        own = [attempt.reject for attempt in self.attempts if attempt.reject]
        return [*(self.study.rejects if self.study else ()), *own]


def mined_apps(out: Path) -> list[Yield]:
    folders = {path.parent for name in (_STUDY, _CAUSE) for path in out.glob(f"*/{name}")}
    return [Yield.read(folder) for folder in sorted(folders)]


def note_cause(folder: Path, cause: str) -> None:
    write_whole(folder / _CAUSE, f"{cause}\n".encode(errors="replace"))


async def mine(
    engine: Engine,
    app: str,
    folder: Path,
    catalog: Mapping[str, App],
    *,
    count: int,
    seed: int,
    tell: Callable[[str, int], None],
    reworder: Reworder | None = None,
) -> None:
    """Until the folder has `count` tasks. `tell` hears what is being done, and how many it has."""
    rig, found = await engine.start(), Yield.read(folder)
    if not (study := found.study):
        study = await study_of(engine, app, catalog, tell=lambda doing: tell(doing, 0))
        write_whole(folder / _STUDY, encoded(_Begun(seed=seed, study=study)))
    elif found.seed != seed:
        raise Conflict(f"{folder} was mined with --seed {found.seed}: give that, or another --out")
    elif study.build != rig.builds.get(app, ""):
        raise Conflict(f"{folder} was mined from another build of {app}: give another --out")
    (folder / _CAUSE).unlink(missing_ok=True)
    ideas = Ideas(study, study.prover(engine), seed)
    for attempt in found.attempts:
        ideas.note(attempt)
    write_whole(folder / _ATTEMPTS, b"".join(map(encoded, found.attempts)))
    write_whole(folder / LINES, b"".join(map(encoded, found.tasks)))
    shared = Shared(start=study.start, incidental=study.walked.incidental)
    write_whole(folder / SHARED, encoded(shared))
    while ideas.kept < count:
        tell(f"{len(study.skills)} skills", ideas.kept)
        if not (made := await ideas.attempt()):
            note_cause(folder, _why_no_more(study))
            break
        if made.reject:
            await rig.in_thread(rig.check_hub)
        if made.task and reworder:
            made.words = made.task.instruction
            made.task.instruction = await reworder.instruction_for(made.task)
        ideas.note(made)
        _append(folder / _ATTEMPTS, made)
        if made.task:
            _append(folder / LINES, made.task)
    tell("done", ideas.kept)


def _append(path: Path, record: object) -> None:
    try:
        with path.open("ab") as file:
            file.write(encoded(record))
    except OSError as error:
        raise BadInput(f"cannot write {path}: {error.strerror}") from None


def _why_no_more(study: Study) -> str:
    if study.skills:
        return f"its {len(study.skills)} skills give no more"
    if study.rejects:
        return (
            f"no change that it found passed its trials; for the first, {study.rejects[0].reason}"
        )
    return f"none of {study.walked.inputs} inputs changed a record by controls that have names"
