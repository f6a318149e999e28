"""What playing an app teaches: its skills and its incidental paths. It is kept by the app's build.

study = await study_of(engine, "drive", catalog)
[skill.name for skill in study.skills]  # ["New > New folder > Create", …]
"""

import hashlib
import os
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from msgspec import Struct

from hub.cache import cache_folder
from hub.catalog import App
from hub.errors import BadInput, HubError
from hub.incidental import incidental_paths
from hub.mining import wording
from hub.mining.incidental import effects_of, screen_paths
from hub.mining.learning import bears_on, untraced
from hub.mining.names import Names
from hub.mining.proving import Play, Prover, Row, patiently
from hub.mining.view import Rejected, Step
from hub.mining.visit import ENTER, ESCAPE, Action, visit
from hub.mining.walk import Finding, Walked, walk
from hub.tasks.engine.engine import Engine
from hub.tasks.formats.mined.files import decoded, encoded
from hub.tasks.formats.mined.stage import Start
from hub.tasks.goal import Goal
from hub.textfile import read_text

#: A Tuesday morning. Demo data is dated from it, so it is the same for every run.
CLOCK = "2026-03-10T09:00:00+00:00"
#: Raise it with any change that would make another study of the same app.
_METHOD = 3
_MOST_SKILLS, _MOST_TRIES = 10, 24
_MOST_SHRINKS = 5
_DETOURS_TRIED = 3


class Part(Struct):
    """A skill with one choice of records and values, which has passed its trials."""

    steps: list[Step]
    actions: list[Action]
    goal: Goal


class Skill(Struct):
    name: str
    effects: list[str]
    example: Part
    #: By the position of each step that picks a record or a value, what it could have picked.
    rows: dict[str, list[Row]]


class Reject(Struct):
    idea: str
    reason: str


class Study(Struct, kw_only=True):
    version: int = 1
    build: str
    start: Start
    walked: Walked
    #: Actions that look around, and end on the first page.
    detour: list[Action]
    skills: list[Skill] = []
    rejects: list[Reject] = []
    #: How many of the walk's findings have been tried.
    tried: int = 0

    @property
    def is_whole(self) -> bool:
        last = min(len(self.walked.findings), _MOST_TRIES)
        return self.tried >= last or len(self.skills) >= _MOST_SKILLS

    @property
    def incidental(self) -> list[str]:
        """What looking around changes, and the times and logs that work keeps up."""
        kept_up = [path for skill in self.skills for path in skill.example.goal.allowed]
        wanted = [effect.partition(" ")[2] for skill in self.skills for effect in skill.effects]
        general = [
            path
            for path in kept_up
            if "=" not in path and f"{path}[*]" not in wanted and f"{path}.*" not in wanted
        ]
        return list(dict.fromkeys([*self.walked.incidental, *general]))

    def prover(self, engine: Engine) -> Prover:
        names = Names(self.start.seed)
        return Prover(engine, self.start, names, self.walked.incidental, self.detour)


async def study_of(
    engine: Engine,
    app: str,
    catalog: Mapping[str, App],
    *,
    tell: Callable[[str], None] = lambda _: None,
) -> Study:
    """Takes up where an earlier one was stopped. `tell` hears what it is doing, if it must play."""
    rig = await engine.start()
    app = rig.app(app)
    rig.require_bundle(app)
    known, build = incidental_paths(app, catalog), rig.builds.get(app, "")
    key = hashlib.sha256(encoded([_METHOD, build, known])).hexdigest()[:16]
    path = cache_folder() / "studies" / f"{app}-{key}.json"
    try:
        study = decoded(read_text(path), Study, path.name)
    except HubError:
        tell("exploring")
        seed = await rig.in_thread(rig.default_state, app, CLOCK)
        start, names = Start(app=app, clock=CLOCK, seed=seed), Names(seed)
        walked = await walk(engine, start, names, [*known, *screen_paths(seed)])
        detour = await find_detour(engine, start, names, walked.detours)
        study = Study(build=build, start=start, walked=walked, detour=detour)
        _keep(path, study)
    prover = study.prover(engine)
    while not study.is_whole:
        tell(f"replaying what it found ({len(study.skills)} skills)")
        finding = study.walked.findings[study.tried]
        try:
            study.skills.append(await patiently(partial(confirm, prover, finding, study.skills)))
        except Rejected as reason:
            await rig.in_thread(rig.check_hub)
            idea = wording.sentence(wording.clauses(finding.guesses[0], prover.names))
            study.rejects.append(Reject(idea, str(reason)))
        study.tried += 1
        _keep(path, study)
    return study


async def confirm(prover: Prover, finding: Finding, known: Sequence[Skill]) -> Skill:
    """The finding as a skill, by the shortest trail that replays."""
    play = await _shrunk(prover, finding)
    (steps,) = play.legs
    name = wording.skill_name(steps, prover.names)
    goal = await prover.prove(play, wording.for_one(steps, prover.names))
    effects = effects_of(e for e in play.work if any(want.is_met_by(e) for want in goal.wanted))
    for skill in known:
        if skill.example.goal.wanted == goal.wanted or (skill.name, skill.effects) == (
            name,
            effects,
        ):
            raise Rejected(f"it is the skill “{skill.name}” again")
    if namesakes := sum(skill.name.partition(" #")[0] == name for skill in known):
        name = f"{name} #{namesakes + 1}"
    picking = (at for at in play.rows if bears_on(play.work, steps[at], prover.names))
    rows = {str(at): play.rows[at] for at in picking}
    return Skill(name, effects, Part(steps, play.actions, goal), rows)


async def find_detour(
    engine: Engine, start: Start, names: Names, candidates: list[Step]
) -> list[Action]:
    """The first way of looking around after which the first page is as it was."""
    for step in candidates[:_DETOURS_TRIED]:
        with suppress(Rejected):
            async with visit(engine, start, names) as app:
                first = await app.look()
                await app.take(step)
                await (app.take(ESCAPE) if app.url == app.home else app.go_home())
                if first.layout == (await app.look()).layout:
                    return app.actions
    return []


def write_whole(path: Path, content: bytes) -> None:
    """A reader, or a run that is killed, finds the old file or the new."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        (partial_file := path.with_name(f".{path.name}.{os.getpid()}")).write_bytes(content)
        partial_file.replace(path)
    except OSError as error:
        raise BadInput(f"cannot write {path}: {error.strerror}") from None


def _keep(path: Path, study: Study) -> None:
    # A cache that cannot be written only costs time.
    with suppress(BadInput):
        write_whole(path, encoded(study))


async def _shrunk(prover: Prover, finding: Finding) -> Play:
    async def attempt(steps: list[Step]) -> Play:
        play = await prover.play([steps], adapts=True)
        if not set(effects_of(play.work)) & set(finding.effects):
            raise Rejected("from the seed, it changes something else")
        return play

    shorter_guess = finding.guesses[0]
    for guess in finding.guesses:
        try:
            play = await attempt(guess)
            break
        except Rejected:
            if guess is finding.guesses[-1]:
                raise
            shorter_guess = guess
    taken = zip(play.steps, guess, strict=True)
    doubtful = [now for now, was in taken if now in play.idle or was not in shorter_guess]
    if lost := untraced(play.steps, [edit.value for edit in play.work]):
        steps = [step for step in play.steps if step not in lost]
        with suppress(Rejected):
            play = await attempt(steps[:-1] if play.steps[-2:] == [lost[-1], ENTER] else steps)
    for step in reversed(doubtful[-_MOST_SHRINKS:]):
        if step in play.steps:
            with suppress(Rejected):
                shorter = await attempt([each for each in play.steps if each != step])
                if effects_of(shorter.work) == effects_of(play.work):
                    play = shorter
    return play
