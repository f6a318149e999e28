"""Playing an idea for a task, and putting it through the trials that it must pass to be kept."""

from collections import Counter
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import count
from random import Random
from typing import Any, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from hub.audit.finding import weigh
from hub.audit.solution import SolvedSession
from hub.audit.trial import Bounds, try_mutants
from hub.errors import Abort
from hub.mining.incidental import work_in
from hub.mining.learning import goal_from, is_typed, untraced
from hub.mining.names import Names
from hub.mining.reading import Reading
from hub.mining.values import form_of, value_for
from hub.mining.view import Rejected, Spot, Step
from hub.mining.visit import Action, Ends, Visit, visit
from hub.tasks.engine.engine import Engine
from hub.tasks.formats.mined.stage import Start
from hub.tasks.goal import Edit, Goal

T = TypeVar("T")

#: Another day, hour and minute. A longer way off, a calendar would show another week.
_LATER = timedelta(days=1, hours=3, minutes=17)
#: With the answer, they fit in a rollout's usual 50 steps.
_MOST_ACTIONS = 45
_MOST_ROWS = 40


class Row(Struct):
    """A step as it would be for one of a list's records, and what the list shows of that."""

    step: Step
    texts: list[str]


@dataclass
class Play:
    #: As they were taken. Each leg starts from the first page.
    legs: list[list[Step]]
    actions: list[Action]
    ends: Ends
    work: list[Edit]
    #: By position in the last leg, the records that a step could have been taken for.
    rows: dict[int, list[Row]]
    #: The clicks whose next step could have been taken without them.
    idle: list[Step]

    @property
    def steps(self) -> list[Step]:
        return [step for leg in self.legs for step in leg]


@dataclass(frozen=True)
class Varying:
    chance: Random
    #: How often each label, anchor, choice and text was used. The least used are taken.
    used: Counter[str]
    #: The positions of the steps whose record or value may be another.
    places: Sequence[int]
    #: A typed text that stays.
    keeps: str = ""

    def pick(self, options: Sequence[T], text: Callable[[T], str]) -> T:
        least = min(self.used[text(each)] for each in options)
        return self.chance.choice([each for each in options if self.used[text(each)] == least])

    def text_for(self, field: Step) -> str:
        """Words that were typed before get a number, so a long run wastes no plays on repeats."""
        text = value_for(field, self.chance)
        if form_of(field) != "words" or not self.used[text]:
            return text
        return next(new for n in count(2) if not self.used[new := f"{text} {n}"])


def told(step: Step) -> str:
    """What `Varying.used` counts."""
    return step.text if step.kind == "choose" else f"{step.label} {step.anchor}"


class Prover:
    def __init__(
        self,
        engine: Engine,
        start: Start,
        names: Names,
        incidental: list[str],
        detour: list[Action],
    ) -> None:
        """`detour` looks around, and ends on the first page."""
        self._engine, self.start, self.names = engine, start, names
        self.incidental, self._detour = incidental, detour

    async def play(
        self,
        legs: Sequence[Sequence[Step]],
        *,
        reading: Reading | None = None,
        varying: Varying | None = None,
        adapts: bool = False,
    ) -> Play:
        """With `reading`, its screen is visited first.

        With `varying` or `adapts`, a step whose record is not there is taken for another.
        """
        taken: list[list[Step]] = []
        rows: dict[int, list[Row]] = {}
        idle: list[Step] = []
        async with visit(self._engine, self.start, self.names) as app:
            if reading:
                for step in reading.route:
                    await app.take(step)
                if reading.value not in (await app.survey(reads=True))[0].texts:
                    raise Rejected("the value to be read is not on the screen")
            before = await app.state() if len(legs) > 1 else {}
            for leg in legs:
                if app.actions:
                    await app.go_home(leg[0])
                taken.append([])
                for at, step in enumerate(leg):
                    step, spot, rows[at] = await self._choose(app, step, at, varying, adapts=adapts)
                    ahead = leg[at + 1 : at + 2] if step.kind == "click" else []
                    is_idle = ahead and (await app.look()).find(ahead[0])
                    taken[-1].append(await app.take(step, spot))
                    idle += taken[-1][-1:] if is_idle else []
                if app.dialog or app.shows_picker:
                    raise Rejected("it leaves a dialog open")
                if len(legs) > 1 and not work_in(
                    before, before := await app.state(), self.incidental
                ):
                    raise Rejected("one of its parts changes nothing after the others")
            if len(app.actions) > _MOST_ACTIONS:
                raise Rejected(f"it takes more than {_MOST_ACTIONS} actions")
            ends = await app.finish()
        work = work_in(*ends, self.incidental)
        if legs and not work:
            raise Rejected("it changes no record")
        rows = {at: found for at, found in rows.items() if len(found) > 1}
        return Play(taken, app.actions, ends, work, rows, idle)

    async def prove(self, play: Play, instruction: str, goal: Goal | None = None) -> Goal:
        """Returns the goal, which is learnt if none is given. It lacks the incidental paths."""
        if not goal and (lost := untraced(play.steps, [edit.value for edit in play.work])):
            raise Rejected(f"what is typed in “{lost[0].label}” is not kept as it was typed")
        if goal and not self._whole(goal).score(*play.ends, goal.answer).reward:
            raise Rejected("its parts do something else together, or reading changes a record")
        again = await self._repeat(play.actions)
        goal = goal or goal_from(
            play.work, work_in(*again, self.incidental), play.steps, self.names
        )
        whole, (initial, current) = self._whole(goal), play.ends
        if whole.score(initial, initial, None).reward:
            raise Rejected("doing nothing scores 1")
        if not all(whole.score(*ends, goal.answer).reward for ends in (play.ends, again)):
            raise Rejected("its actions do not score 1 under another clock and seed")

        async def reward(states: dict[str, Any]) -> float:
            return whole.score(initial, states[self.start.app], goal.answer).reward or 0

        session = SolvedSession(self.start.app, initial, current, whole.allowed)
        tried = await try_mutants([session], instruction, reward, solved=1, bounds=Bounds())
        result, reason = weigh(tried)
        if result != "pass":
            raise Rejected(f"it does not pass the audit: {reason}")
        return goal

    def _whole(self, goal: Goal) -> Goal:
        return replace(goal, allowed=[*self.incidental, *goal.allowed])

    async def _repeat(self, actions: list[Action]) -> Ends:
        later = (datetime.fromisoformat(self.start.clock) + _LATER).isoformat()
        async with visit(self._engine, self.start, self.names, clock=later, seed=1) as app:
            await app.act(*self._detour, *actions)
            return await app.finish()

    async def _choose(
        self, app: Visit, step: Step, at: int, varying: Varying | None, *, adapts: bool
    ) -> tuple[Step, Spot | None, list[Row]]:
        spot, rows = None, []
        if step.kind not in ("key", "accept"):
            if app.dialog:
                raise Rejected("a dialog is in the way")
            view = await app.look()
            spot = view.find(step)
            if not spot and (varying or adapts):
                step, spot = next(iter(view.alternatives(step)), (step, None))
            if _has_others(step, self.names) and (others := view.alternatives(step)):
                rows = [Row(other, view.around(each)) for other, each in others[:_MOST_ROWS]]
                if varying and at in varying.places:
                    step, spot = varying.pick(others, lambda pair: told(pair[0]))
        if varying and is_typed(step) and step.text != varying.keeps:
            step = replace(step, text=varying.text_for(step))
        elif varying and spot and step.kind == "choose":
            if not (options := [each for each in spot.options if each[0] != spot.value]):
                raise Rejected("its list has nothing else to choose")
            text, value = varying.pick(options, lambda option: option[0])
            step = replace(step, text=text, value=value)
        return step, spot, rows


def _has_others(step: Step, names: Names) -> bool:
    """Whether it names a record or a value of the state, for which another could stand."""
    return bool(names.fields(step.anchor) or (step.kind == "click" and names.fields(step.label)))


async def patiently(work: Callable[[], Awaitable[T]]) -> T:
    """A failure of the machinery that comes twice is the app's doing, and a reason to reject."""
    try:
        return await work()
    except Abort:
        try:
            return await work()
        except Abort as failure:
            raise Rejected(str(failure)) from None
