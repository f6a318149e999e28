"""Exploring an app with the explorer of `check`, and working out the short way to each change.

A walk is full of detours. But it shows which input brought each control up, and following those
back from the input that changed a record gives a first guess at its shortest trail.
"""

import json
import re
from collections import Counter, defaultdict
from contextlib import AsyncExitStack, aclosing
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, zip_longest
from random import Random
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from hub.browser.playwright.tabs import RANKING
from hub.client.paths import Paths
from hub.contract.explorer import Choice, explore
from hub.errors import Abort
from hub.mining.incidental import effects_of, log_of, looked_paths, readable
from hub.mining.learning import is_typed
from hub.mining.names import Names
from hub.mining.reading import Reading, readings_on
from hub.mining.values import value_for
from hub.mining.view import TOGGLES, Key, Rejected, Step, View
from hub.mining.visit import ENTER, ESCAPE, Visit, visit
from hub.state.places import Place
from hub.tasks.engine.engine import Engine
from hub.tasks.formats.mined.stage import Start
from hub.tasks.goal import Edit, edits_of

#: Inputs. The walk ends after the first number if it has found enough, and else after the second.
_USUAL, _LONGEST = 70, 160
_ENOUGH_FINDINGS = 10
#: With no change and no new page for this many inputs, it starts again from the first page.
_PATIENCE = 14
#: After this many inputs in a row that show and change nothing new, the app is used up.
_MOST_BARREN = 30
#: The share of a use that is forgiven to a control behind which there is more to try.
_FORGIVEN = 0.6
_LONGEST_TRAIL = 12
_MENU, _REOPENINGS = range(2, 16), 3
_SEARCH = re.compile(r"search|filter|搜索", re.IGNORECASE)


class Finding(Struct):
    effects: list[str]
    #: Trails that may lead to them, the shortest first.
    guesses: list[list[Step]]


class Walked(Struct):
    incidental: list[str]
    findings: list[Finding]
    readings: list[Reading]
    #: Controls of the first page that only look around.
    detours: list[Step]
    inputs: int


@dataclass(eq=False)
class _Input:
    """One use of a control, with the keys and dialogs that followed from it."""

    before: View
    #: Empty if no words name the control.
    steps: list[Step]
    #: The input before it, since the app was last opened.
    previous: "_Input | None"
    url: str = ""
    edits: list[Edit] = field(default_factory=list)

    @property
    def moved(self) -> bool:
        return self.url != self.before.url

    def history(self) -> "list[_Input]":
        """Those before it, the latest first."""
        found, each = [], self.previous
        while each:
            found.append(each)
            each = each.previous
        return found


async def walk(engine: Engine, start: Start, names: Names, known: list[str]) -> Walked:
    """`known` are the paths that are incidental for certain."""
    async with AsyncExitStack() as opened:
        hands = _Hands(engine, start, names, opened)
        await hands.restart()
        async with aclosing(explore(hands, 2 * _LONGEST, tried=hands.tried)) as probes:
            async for _ in probes:
                if hands.barren >= _MOST_BARREN:
                    break
                count = len(hands.inputs)
                if count >= _USUAL and count % 10 == 0:
                    found = _Trails(hands, known).findings()
                    if len(found) >= _ENOUGH_FINDINGS or count >= _LONGEST:
                        break
    trails = _Trails(hands, known)
    return Walked(
        trails.incidental, trails.findings(), trails.readings(), trails.detours(), len(hands.inputs)
    )


class _Hands:
    """The explorer's hands, which note all that they do."""

    def __init__(self, engine: Engine, start: Start, names: Names, opened: AsyncExitStack) -> None:
        self._engine, self._start, self._opened, self.names = engine, start, opened, names
        self.tried: Counter[str] = Counter()
        self.inputs: list[_Input] = []
        #: By URL, the input that first led there, and the texts that it showed.
        self.screens: dict[str, tuple[_Input | None, list[str]]] = {}
        self.home: View | None = None
        self._chance, self._reopened = Random(0), Counter[str]()
        self.barren, self._forgiven = 0, Counter[str]()
        #: The controls and kinds of change that were met, but for those that a record names.
        self._met: set[Key | str] = set()
        #: The controls that led from the first page to this one.
        self._way: list[Choice] = []
        self._typed: set[str] = set()
        self._last: _Input | None = None
        self._chosen: Choice | None = None
        self._idle, self._is_lost = 0, False
        self._app: Visit
        self._state: dict[str, Any]
        self._first_state: dict[str, Any]

    @property
    def place(self) -> tuple[str] | None:
        return None if self._is_lost else (self._app.url,)

    async def restart(self) -> None:
        if not await self._goes_back():
            await self._opened.aclose()
            opening = visit(self._engine, self._start, self.names)
            self._app = await self._opened.enter_async_context(opening)
            self._state = self._first_state = await self._app.state()
        self._last, self._way, self._idle, self._is_lost = None, [], 0, False

    async def _goes_back(self) -> bool:
        """Whether Back brings the first page as it was, which costs far less than a new rollout."""
        if not self.home or self._is_lost or self._state != self._first_state:
            return False
        try:
            await self._app.go_home()
            is_home = (await self._app.survey())[0].layout == self.home.layout
            return is_home and await self._app.state() == self._state
        except (Rejected, Abort):
            return False

    async def next(self, asked: dict[str, Any]) -> Choice | None:
        if self._idle > _PATIENCE:
            return None
        script = f"if (!globalThis.cuaCheck) {{ globalThis.cuaCheck = {{}}; {RANKING} }}"
        try:
            if (url := self._app.url) not in self.screens:
                self.screens[url] = self._last, (await self._app.survey(reads=True))[0].texts
                self._idle = 0
            tried = {name: n - _FORGIVEN * self._forgiven[name] for name, n in self.tried.items()}
            asked = asked | {"tried": tried, "broad": True}
            choice: Choice | None = await self._app.ask(
                f"{script}cuaCheck.next({json.dumps(asked)})"
            )
        except Rejected as reason:
            if not self.inputs:
                raise Abort(f"on the first page, {reason}") from None
            return None
        return choice

    async def escape(self) -> None:
        await self._note(None)

    async def use(self, choice: Choice) -> None:
        self.barren += 1
        await self._note(choice)

    async def _note(self, choice: Choice | None) -> None:
        app, point = self._app, choice and (int(choice["x"]), int(choice["y"]))
        try:
            view, spot = await app.survey(point or None)
            self.home = self.home or view
            self._reward_news(view)
            self._reopen_menu(view, choice)
            done = _Input(view, [], self._last)
            step = ESCAPE if not choice else spot and view.step_for(spot)
            if step and step.kind == "click" and self._typed & {step.label, step.anchor}:
                return  # What is done to a record that the walk made cannot be done to the seed.
            if spot and step and step.kind == "type":
                step = replace(step, text=value_for(step, self._chance))
            elif spot and step and step.kind == "choose":
                others = [option for option in spot.options if option[0] != spot.value]
                step = replace(step, text=others[0][0], value=others[0][1]) if others else None
            if step:
                done.steps.append(await app.take(step, spot))
                if step.kind == "type" and not app.dialog:
                    done.steps.append(await app.take(ENTER))
            elif point and choice and choice["kind"] == "click":
                await app.act({"type": "click", "x": point[0], "y": point[1]})
            for _ in range(3):
                if asked := app.dialog:
                    text = value_for(asked, self._chance) if asked.type == "prompt" else ""
                    accepted = await app.take(replace(asked, text=text))
                    done.steps += [accepted] * bool(step)
            if app.shows_picker:
                await app.take(ESCAPE)
            state, done.url = await app.state(), app.url
        except (Rejected, Abort):
            self._is_lost = True
            return
        done.edits, self._state = list(edits_of(Place(self._state, state))), state
        self._idle = (
            0
            if any(edit.place.owner or edit.place.is_record for edit in done.edits)
            else self._idle + 1
        )
        self._typed.update(step.text for step in done.steps if is_typed(step))
        made = (e.place.id for e in done.edits if e.sort == "add" and e.place.id_field)
        self._is_lost = done.moved and any(f"/{id}" in done.url for id in made)
        self.inputs.append(done)
        self._last = done
        if choice:
            self.tried[choice["label"]] += 1
            self._keep_way_open(choice, done)

    def _reward_news(self, view: View) -> None:
        """A control that brought something new is no reason to pass over its lookalikes."""
        met: set[Key | str] = {key for key in view.keys if not self.names.fields(key[1])}
        met.update(effects_of(self._last.edits) if self._last else ())
        if self._chosen and not met <= self._met:
            self.barren = 0
            self.tried[self._chosen["shape"]] -= len(met - self._met) > 2
        self._met |= met

    def _keep_way_open(self, choice: Choice, done: _Input) -> None:
        """A page that is left by one of its own controls has others, so the walk may come again."""
        if not done.moved or not self.home:
            return
        if done.steps and done.steps[0].key in self.home.keys:
            self._way = []
        elif choice["score"] > 0:
            for earlier in self._way:
                self._forgiven.update((earlier["key"], earlier["label"]))
            self._way = []
        self._way.append(choice)

    def _reopen_menu(self, view: View, choice: Choice | None) -> None:
        """The explorer uses each control once, which would try only one item of each menu."""
        last, opener, self._chosen = self._last, self._chosen, choice
        if last and opener and not last.moved and len(view.keys - last.before.keys) in _MENU:
            self._reopened[opener["label"]] += 1
            if self._reopened[opener["label"]] < _REOPENINGS:
                self.tried.subtract((opener["key"], opener["label"]))


class _Trails:
    def __init__(self, hands: _Hands, known: list[str]) -> None:
        self._hands, self._names = hands, hands.names
        self._home = hands.home.keys if hands.home else set()
        looked = (looked_paths(i.edits, only_looks=self._only_looks(i)) for i in hands.inputs)
        self.incidental = readable(chain(known, *looked))
        passed_over = Paths(self.incidental)
        self._work = {
            each: [edit for edit in each.edits if not passed_over.cover(edit.place.trail)]
            for each in hands.inputs
        }

    def findings(self) -> list[Finding]:
        """One for each kind of change, and each part of the state in turn."""
        found: dict[tuple[str, ...], Finding] = {}
        for each, work in self._work.items():
            effects = effects_of([edit for edit in work if not log_of(edit)] or work)
            if effects and each.steps and (guesses := self._guesses(each)):
                # A button that the app has not built may only add a notice that says so.
                is_notice = all(log_of(edit) and edit.sort == "add" for edit in work)
                if is_notice and not any(map(is_typed, guesses[0])):
                    continue
                last = each.steps[0]
                is_value = last.kind != "click" or self._names.fields(last.label)
                key = (*effects, "" if is_value else last.label)
                found.setdefault(key, Finding(effects, guesses))
        parts: dict[str, list[Finding]] = {}
        for finding in found.values():
            parts.setdefault(re.split(r"[ .\[]", finding.effects[0])[1], []).append(finding)
        return [each for turn in zip_longest(*parts.values()) for each in turn if each]

    def readings(self) -> list[Reading]:
        found: dict[str, Reading] = {}
        for last, texts in self._hands.screens.values():
            route = self._steps(self._causes([last]), None, cuts=True) if last else []
            if route is not None and all(step.kind == "click" for step in route):
                for reading in readings_on(texts, route, self._names):
                    found.setdefault(reading.value, reading)
        return list(found.values())

    def detours(self) -> list[Step]:
        looks = [i for i in self._work if i.steps and not self._work[i] and len(i.steps) == 1]
        looks = [i for i in looks if i.steps[0].kind == "click" and i.steps[0].key in self._home]
        looks.sort(key=lambda each: (not each.moved, not each.edits))
        return list(dict.fromkeys(each.steps[0] for each in looks))

    def _only_looks(self, done: _Input) -> bool:
        if not done.steps:
            return False
        step = done.steps[0]
        if step.kind == "type":
            return bool(_SEARCH.search(f"{step.type} {step.label}"))
        opens = step.role == "link" or self._names.is_title(step.label)
        return step.role == "tab" or (done.moved and opens)

    def _guesses(self, last: _Input) -> list[list[Step]]:
        history = last.history()
        causes = self._causes([last])
        # What was entered in the form that is still open. An earlier change closed its form.
        form = []
        for each in history:
            if self._work[each] or each.moved or (each in causes and not _enters(each)):
                break
            form.append(each)
        entered = [
            each for each in form if _enters(each) and last.before.can_use(each.steps[0].key)
        ]
        on_page = []
        for each in history[: _LONGEST_TRAIL // 2]:
            on_page += [each] * bool(each.steps and not self._work[each])
            if each.moved or self._work[each]:
                break
        guesses: list[list[Step]] = []
        least, most = [last, *entered], [last, *entered, *form[:6], *on_page]
        for wanted, cuts in ((least, True), (least, False), (most, False)):
            steps = self._steps(self._causes([e for e in wanted if e.steps]), last, cuts=cuts)
            if steps and steps not in guesses:
                guesses.append(steps)
        return guesses

    def _causes(self, wanted: list[_Input]) -> set[_Input]:
        """These, and the inputs that brought up their controls, back to the first page."""
        found, unread = set(wanted), list(wanted)
        while unread:
            each = unread.pop()
            if not each.steps or each.steps[0].kind == "key":
                continue
            key = each.steps[0].key
            # Pages have buttons alike, such as New. What leads to another page is the same on all.
            if key in self._home:
                continue
            for earlier in each.history():
                if key not in earlier.before.keys or (earlier.moved and not each.moved):
                    unread += [earlier] * (earlier not in found)
                    found.add(earlier)
                    break
        return found

    def _steps(self, inputs: set[_Input], last: _Input | None, *, cuts: bool) -> list[Step] | None:
        """None if they cannot be repeated from the seed, or said in words.

        With `cuts`, a page is opened by the shortest way that the walk knows.
        """
        steps: list[Step] = []
        ordered = [each for each in self._hands.inputs if each in inputs]
        for at, each in reversed(list(enumerate(ordered))):
            route = self._routes.get(each.url) if cuts and each.moved and each is not last else None
            if route is not None and len(route) <= at and not self._work[each]:
                steps, ordered = list(route), ordered[at + 1 :]
                break
        for each in _without_round_trips(ordered) if cuts else ordered:
            if not each.steps or (self._work[each] and each is not last):
                return None
            # The explorer presses Enter in every field, which a form needs in none but its last.
            brings = each is last or each.moved
            steps += (step for step in each.steps if brings or step != ENTER)
        return steps if len(steps) <= _LONGEST_TRAIL else None

    @cached_property
    def _routes(self) -> dict[str, list[Step]]:
        """By URL, the fewest clicks from the first page, on controls that a page opens with."""
        if not (home := self._hands.home):
            return {}
        opened = {home.url: home}
        for each in self._hands.inputs:
            if each.previous and each.previous.moved:
                opened.setdefault(each.before.url, each.before)
        links: dict[str, list[tuple[Step, str]]] = defaultdict(list)
        for each in self._hands.inputs:
            if each.moved and not self._work[each] and [s.kind for s in each.steps] == ["click"]:
                if shortcut := self._from_home(each):
                    links[home.url].append((shortcut, each.url))
                elif (page := opened.get(each.before.url)) and page.find(each.steps[0]):
                    links[page.url].append((each.steps[0], each.url))
        routes: dict[str, list[Step]] = {home.url: []}
        for url in (reached := [home.url]):
            for step, target in links[url]:
                if target not in routes:
                    routes[target] = [*routes[url], step]
                    reached.append(target)
        return routes

    def _from_home(self, done: _Input) -> Step | None:
        """The first page's control of the same name, if it has one."""
        home, label = self._hands.home, done.steps[0].label
        if not (home and label) or done.steps[0].anchor:
            return None
        named = (s for s in home.usable if s.kind == "click" and home.key_of(s)[1] == label)
        return next(filter(None, map(home.step_for, named)), None)


def _without_round_trips(inputs: list[_Input]) -> list[_Input]:
    """Without the clicks that end on the screen where they began, as a switch to and fro does."""
    kept: list[_Input] = []
    for each in inputs:
        for at, earlier in enumerate(kept[:-1]):
            is_same = (earlier.before.url, earlier.before.keys) == (
                each.before.url,
                each.before.keys,
            )
            is_left = kept[at + 1].before.keys != each.before.keys
            if is_same and is_left and all(_switches(one) for one in kept[at:]):
                del kept[at:]
                break
        kept.append(each)
    return kept


def _switches(done: _Input) -> bool:
    return bool(done.steps) and not (done.edits or done.steps[0].anchor or _enters(done))


def _enters(done: _Input) -> bool:
    step = done.steps[0] if done.steps else ESCAPE
    is_entry = step.kind in ("type", "choose") or step.role in TOGGLES
    return is_entry and not _SEARCH.search(step.label)
