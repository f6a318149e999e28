"""Making one task after another from an app's skills: varied, combined, and joined to a reading.

Each attempt depends only on the seed and on the attempts before it, so a run can be resumed.
"""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Awaitable, Callable, Iterator
from functools import partial
from random import Random
from typing import Literal, NamedTuple

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from hub.mining import wording
from hub.mining.incidental import effects_of
from hub.mining.learning import is_typed
from hub.mining.names import folded
from hub.mining.proving import Play, Prover, Row, Varying, patiently, told
from hub.mining.reading import Reading
from hub.mining.study import Part, Reject, Skill, Study
from hub.mining.values import form_of
from hub.mining.view import Rejected, Step
from hub.mining.visit import Action
from hub.tasks.formats.mined.files import Entry
from hub.tasks.goal import Goal

Form = Literal["one", "several", "every", "carry", "question"]

_TURNS: tuple[Form, ...] = (
    *("one", "one", "several", "one", "carry", "one"),
    *("question", "one", "every", "one", "several", "one"),
)
_DIFFICULTIES = {"several": "medium", "every": "medium", "carry": "hard"}
#: Every fourth skill is held out for the split `test`.
_HELD_OUT = 4
#: An idea is given up once this many more of its attempts have failed than have worked.
_SKILL_PATIENCE, _FORM_PATIENCE = 2, 6
_DRAWS = 20


class Attempt(Struct, kw_only=True, omit_defaults=True):
    turn: int
    form: Form
    skills: list[str] = []
    task: Entry | None = None
    #: For a task of one skill, from which others can be composed.
    steps: list[Step] = []
    reject: Reject | None = None
    #: The instruction before a model reworded it.
    words: str = ""


class _Made(NamedTuple):
    instruction: str
    goal: Goal
    actions: list[Action]
    steps: list[Step]
    must_see: list[str]


class _Idea(NamedTuple):
    skills: list[Skill]
    #: What a reject is shown as.
    words: str
    make: Callable[[], Awaitable[_Made]]


class Ideas:
    def __init__(self, study: Study, prover: Prover, seed: int) -> None:
        self._study, self._prover, self._names, self._seed = study, prover, prover.names, seed
        self._app, self._turn, self.kept = study.start.app, 0, 0
        held_out = study.skills[_HELD_OUT - 1 :: _HELD_OUT]
        self._splits = {s.name: "test" if s in held_out else "train" for s in study.skills}
        self._parts = {skill.name: [skill.example] for skill in study.skills}
        self._conditions = [(s, *each) for s in study.skills for each in self._conditions_of(s)]
        self._used: dict[str, Counter[str]] = defaultdict(Counter)
        #: By form, and by form and skill: the attempts, and their failures less their successes.
        self._tries: Counter[tuple[str, ...]] = Counter()
        self._losses: Counter[tuple[str, ...]] = Counter()
        self._seen: set[str] = set()

    def note(self, attempt: Attempt) -> None:
        """Each attempt, whether it was just made or is read back."""
        self._turn = attempt.turn + 1
        for key in ((attempt.form,), *((attempt.form, name) for name in attempt.skills)):
            self._tries[key] += 1
            self._losses[key] += -1 if attempt.task else 1
        if attempt.reject:
            self._seen.add(attempt.reject.idea)
        if task := attempt.task:
            self.kept += 1
            self._seen |= {attempt.words or task.instruction, _identity(task.goal)}
            if attempt.form == "one":
                (name,) = attempt.skills
                self._used[name].update(map(told, attempt.steps))
                self._used[name].update(step.text for step in attempt.steps if is_typed(step))
                if self._tries["one", name] > 1:
                    self._parts[name].append(Part(attempt.steps, task.actions, task.goal))

    async def attempt(self) -> Attempt | None:
        """None once the app has nothing more to give."""
        thinkers: dict[Form, Callable[[Random], _Idea | None]] = {
            "one": self._one,
            "several": self._several,
            "every": self._every,
            "carry": self._carry,
            "question": self._question,
        }
        for turn in range(self._turn, self._turn + len(_TURNS)):
            form, chance = _TURNS[turn % len(_TURNS)], Random(f"{self._seed} {self._app} {turn}")
            is_tired = form != "one" and self._losses[form,] >= _FORM_PATIENCE
            if not is_tired and (idea := thinkers[form](chance)):
                return await self._try(idea, turn, form)
        return None

    async def _try(self, idea: _Idea, turn: int, form: Form) -> Attempt:
        skills = [skill.name for skill in idea.skills]
        try:
            made = await patiently(idea.make)
            if _identity(made.goal) in self._seen:
                raise Rejected("another task has the same goal")
        except Rejected as reason:
            reject = Reject(idea.words, str(reason))
            return Attempt(turn=turn, form=form, skills=skills, reject=reject)
        slug = "-".join(re.findall(r"[a-z]+", skills[0].lower())[-3:]) if form == "one" else form
        task = Entry(
            id=f"{self._app}/{self.kept + 1:04}-{slug or form}",
            instruction=made.instruction,
            difficulty=_DIFFICULTIES.get(form, "easy"),
            split=self._splits[skills[0]] if skills else "train",
            skills=skills,
            goal=made.goal,
            actions=made.actions,
            must_see=made.must_see,
        )
        return Attempt(turn=turn, form=form, skills=skills, task=task, steps=made.steps)

    def _next_skill(self, form: Form, skills: list[Skill], chance: Random) -> Skill | None:
        """Of those that still give tasks, one that has been tried least."""
        hopeful = [
            s for s in skills if self._losses[form, s.name] < _SKILL_PATIENCE - (form == "one")
        ]
        chance.shuffle(hopeful)
        return min(hopeful, key=lambda skill: self._tries[form, skill.name], default=None)

    def _one(self, chance: Random) -> _Idea | None:
        def can_vary(step: Step) -> bool:
            return is_typed(step) or step.kind == "choose"

        skills = [
            skill
            for skill in self._study.skills
            if not self._tries["one", skill.name]
            or skill.rows
            or any(map(can_vary, skill.example.steps))
        ]
        if not (skill := self._next_skill("one", skills, chance)):
            return None
        example, seed = skill.example, chance.random()

        async def make() -> _Made:
            if not self._tries["one", skill.name]:
                instruction = wording.for_one(example.steps, self._names)
                return _Made(instruction, example.goal, example.actions, example.steps, [])
            varying = Varying(Random(seed), self._used[skill.name], list(map(int, skill.rows)))
            play = await self._prover.play([example.steps], varying=varying)
            return await self._proved(skill, play, wording.for_one(play.steps, self._names))

        return _Idea([skill], f"“{skill.name}”, with other records and values", make)

    def _several(self, chance: Random) -> _Idea | None:
        for _ in range(_DRAWS if self._study.skills else 0):
            split = self._splits[chance.choice(self._study.skills).name]
            skills = [s for s in self._study.skills if self._splits[s.name] == split]
            skills = [s for s in skills if self._losses["several", s.name] < _SKILL_PATIENCE]
            skills = chance.sample(skills, min(len(skills), chance.choice((2, 2, 2, 3, 3, 4))))
            parts = [chance.choice(self._parts[skill.name]) for skill in skills]
            goal = Goal(
                wanted=[want for part in parts for want in part.goal.wanted],
                allowed=list(dict.fromkeys(path for part in parts for path in part.goal.allowed)),
            )
            words = wording.for_several([part.steps for part in parts], self._names)
            if len(parts) > 1 and not _clash(parts) and not {words, _identity(goal)} & self._seen:
                return _Idea(skills, words, partial(self._together, parts, goal))
        return None

    async def _together(self, parts: list[Part], goal: Goal) -> _Made:
        play = await self._prover.play([part.steps for part in parts])
        instruction = wording.for_several(play.legs, self._names)
        await self._prover.prove(play, instruction, goal)
        return _Made(instruction, goal, play.actions, [], [])

    def _every(self, chance: Random) -> _Idea | None:
        for skill, at, shown, rows in chance.sample(self._conditions, len(self._conditions)):
            steps = skill.example.steps
            words = wording.for_every(steps, at, shown, self._names)
            if words not in self._seen and self._losses["every", skill.name] < _SKILL_PATIENCE:
                legs = [[*steps[:at], row.step, *steps[at + 1 :]] for row in rows]
                return _Idea([skill], words, partial(self._for_each, skill, legs, words))
        return None

    async def _for_each(self, skill: Skill, legs: list[list[Step]], instruction: str) -> _Made:
        return await self._proved(skill, await self._prover.play(legs), instruction)

    def _conditions_of(self, skill: Skill) -> Iterator[tuple[int, str, list[Row]]]:
        """A value that two to four records have, and that the list shows for no others."""
        for at, rows in list(skill.rows.items())[:1]:
            named = ((self._names.records(r.step.anchor or r.step.label), r) for r in rows)
            listed = {records[0]: row for records, row in named if len(set(records)) == 1}
            collection = self._names.collections[next(iter(listed)).shape] if listed else []
            holders = defaultdict(list)
            for record in collection:
                for key, value in record.old.items():
                    if type(value) is str and len(folded(value)) > 2:
                        holders[key, folded(value)].append(record)
            for (_, value), records in holders.items():
                if 2 <= len(records) <= 4 and len(records) < len(listed):
                    showing = [r for r in listed if value in folded(" ".join(listed[r].texts))]
                    texts = (t for r in showing for t in listed[r].texts if folded(t) == value)
                    if set(showing) == set(records) and (shown := next(texts, None)):
                        yield int(at), shown, [listed[record] for record in showing]

    def _carry(self, chance: Random) -> _Idea | None:
        skills = [skill for skill in self._study.skills if _free_text(skill.example.steps)]
        skill, reading = self._next_skill("carry", skills, chance), self._reading(chance)
        if not skill or not reading:
            return None
        field, seed = _free_text(skill.example.steps), chance.random()
        steps = [replace(s, text=reading.value) if s is field else s for s in skill.example.steps]

        async def make() -> _Made:
            varying = Varying(
                Random(seed),
                self._used[skill.name],
                list(map(int, skill.rows)),
                keeps=reading.value,
            )
            play = await self._prover.play([steps], reading=reading, varying=varying)
            instruction = wording.for_carrying(reading, play.steps, self._names)
            if reading.value.casefold() in instruction.casefold():
                raise Rejected("its words give away the value to be read")
            made = await self._proved(skill, play, instruction)
            return made._replace(must_see=[reading.value])

        return _Idea([skill], wording.for_carrying(reading, steps, self._names), make)

    def _question(self, chance: Random) -> _Idea | None:
        for _ in range(_DRAWS):
            if not (reading := self._reading(chance)):
                break
            if (words := wording.for_question(reading, self._names)) not in self._seen:
                return _Idea([], words, partial(self._asked, reading, words))
        return None

    async def _asked(self, reading: Reading, instruction: str) -> _Made:
        play = await self._prover.play([], reading=reading)
        goal = await self._prover.prove(play, instruction, Goal(answer=reading.value))
        actions = [*play.actions, {"type": "done", "text": reading.value}]
        return _Made(instruction, goal, actions, [], [reading.value])

    def _reading(self, chance: Random) -> Reading | None:
        readings = self._study.walked.readings
        weights = [1 + 3 * each.is_labelled + 2 * bool(each.route) for each in readings]
        return chance.choices(readings, weights)[0] if readings else None

    async def _proved(self, skill: Skill, play: Play, instruction: str) -> _Made:
        if instruction in self._seen:
            raise Rejected("another task has the same words")
        if not set(skill.effects) <= set(effects_of(play.work)):
            raise Rejected("with these records or values, it does something else")
        goal = await self._prover.prove(play, instruction)
        return _Made(instruction, goal, play.actions, play.steps, [])


def _free_text(steps: list[Step]) -> Step | None:
    return next((step for step in steps if is_typed(step) and form_of(step) == "words"), None)


def _clash(parts: list[Part]) -> bool:
    """Whether one sets or removes a place that another changes too."""
    wants = [(part, want) for part in parts for want in part.goal.wanted]
    return any(
        one is not other and want.sort != "add" and later.path.startswith(want.path)
        for one, want in wants
        for other, later in wants
    )


def _identity(goal: Goal) -> str:
    wants = (json.dumps(msgspec.to_builtins(want), sort_keys=True) for want in goal.wanted)
    return json.dumps([sorted(wants), goal.answer])
