"""One rollout on an app, played by steps that name their controls.

async with visit(engine, start, names) as app:
    await app.take(step)
    initial, current = await app.finish()
"""

import json
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
from msgspec.structs import replace

from hub.browser.devtools import CommandError
from hub.browser.tab import Blocked, PageError
from hub.browser.targets import visible_controls
from hub.browser.window import page_script
from hub.errors import Abort
from hub.mining.names import Names, short
from hub.mining.values import keys_for
from hub.mining.view import Rejected, Spot, Step, View
from hub.tasks.engine.browser_screen import BrowserScreen
from hub.tasks.engine.engine import Engine
from hub.tasks.engine.rollout import Rollout
from hub.tasks.formats.mined.stage import MinedTask, Start
from hub.tasks.goal import Goal

Action = dict[str, Any]

ENTER, ESCAPE = (Step(kind="key", text=name) for name in ("Enter", "Escape"))
_FURTHEST_BACK = 6
_SCROLLS = 2
#: From a date's left edge, this many pixels are within its month.
_INTO_DATE = 20


class Ends(NamedTuple):
    initial: dict[str, Any]
    current: dict[str, Any]


class Survey(msgspec.Struct):
    spots: list[Spot]
    hit: int | None
    texts: list[str]


@asynccontextmanager
async def visit(
    engine: Engine, start: Start, names: Names, *, clock: str | None = None, seed: int = 0
) -> AsyncIterator["Visit"]:
    task = MinedTask(
        id=start.app, folder=Path(), kind="mined", viewport=start.viewport, rule=Goal(), start=start
    )
    (rollout,) = await engine.group(task, clock=clock or start.clock, seed=seed)
    async with rollout:
        if rollout.failure:
            raise Abort(str(rollout.failure))
        yield Visit(rollout, start.app, names)


class Visit:
    def __init__(self, rollout: Rollout, app: str, names: Names) -> None:
        assert isinstance(rollout.screen, BrowserScreen)
        self._rollout, self._screen, self._app, self._names = rollout, rollout.screen, app, names
        #: All that was done, as the engine takes it.
        self.actions: list[Action] = []
        self.home = self.url
        self._view: View | None = None

    @property
    def url(self) -> str:
        """The same in every rollout, and whether or not the app has kept the sid in it."""
        url = self._rollout.stage.anonymous(self._screen.window.tab.url)
        return url.replace("sid=task", "").replace("?#", "#").rstrip("?&/")

    @property
    def dialog(self) -> Step | None:
        """The step that accepts the browser's own dialog, if one is open."""
        if not (dialog := self._screen.window.dialog):
            return None
        message, kind = short(dialog[1]["message"]), dialog[1]["type"]
        return Step(kind="accept", label=message, type=kind)

    @property
    def shows_picker(self) -> bool:
        """Whether the browser's own list or picker is open."""
        return bool(self._screen.desktop.pane.shown)

    async def state(self) -> dict[str, Any]:
        state: dict[str, Any] = (await self._rollout.state())[self._app]
        return state

    async def ask(self, expression: str) -> Any:
        try:
            return await self._screen.window.tab.evaluate(expression)
        except (Blocked, CommandError, PageError) as error:
            raise Rejected(f"the page could not be read: {error}") from None

    async def look(self) -> View:
        return self._view or (await self.survey())[0]

    async def survey(
        self, point: tuple[float, float] | None = None, *, reads: bool = False
    ) -> tuple[View, Spot | None]:
        """Also gives the control at `point`, or in focus. With `reads`, the view has its texts."""
        call = f"cuaDesk.survey({json.dumps({'point': point, 'reads': reads})})"
        found = msgspec.convert(
            await self.ask(f"if (!cuaDesk.survey) {{{_script()}}}{call}"), Survey
        )
        self._view = View(self.url, found.spots, found.texts, self._names)
        return self._view, None if found.hit is None else found.spots[found.hit]

    async def act(self, *actions: Action) -> None:
        self._view = None
        self.actions += actions
        await self._rollout.repeat(actions)
        if self._rollout.failure:
            raise Abort(str(self._rollout.failure))
        if self._rollout.done or len(self._screen.window.tabs) > 1:
            raise Rejected("it opens another tab, or breaks the page")

    async def take(self, step: Step, spot: Spot | None = None) -> Step:
        """Returns the step with what its control held this time."""
        if step.kind == "key":
            await self.act({"type": "key", "text": step.text})
        elif step.kind == "accept":
            if not (asked := self.dialog):
                raise Rejected("a dialog did not open again")
            typed = [_ALL, {"type": "type", "text": step.text}] if step.text else []
            await self.act(*typed, {"type": "key", "text": "Enter"})
            return replace(asked, text=step.text)
        else:
            spot = spot if spot and spot.point else await self._reach(step)
            if now := (await self.look()).step_for(spot):
                step = replace(step, held=now.held, region=now.region, rank=now.rank)
            await self._use(step, spot)
        return step

    async def go_home(self, next_step: Step | None = None) -> None:
        """As far as it takes for `next_step` to mean what it does on the first page."""
        if next_step and next_step.role == "link" and (await self.look()).find(next_step):
            return
        left = [self.home]
        while self.url not in left and len(left) <= _FURTHEST_BACK:
            left.append(self.url)
            await self.act({"type": "key", "text": "alt+Left"})
        # Some apps return to the page that was left, and their menus are on every page.
        if self.url != self.home and not (next_step and (await self.look()).find(next_step)):
            raise Rejected("Back does not lead to the first page")
        for key in ("Escape", "F5") if next_step else ():
            if next_step and not (await self.look()).find(next_step):
                await self.act({"type": "key", "text": key})

    async def finish(self) -> Ends:
        outcome = await self._rollout.finish()
        if outcome.status == "error":
            raise Abort(str(outcome.reason))
        if outcome.status != "scored":
            raise Rejected(str(outcome.reason))
        (states,) = self._rollout.trace.states
        return Ends(states.initial or {}, states.current or {})

    async def _reach(self, step: Step) -> Spot:
        for _ in range(_SCROLLS + 1):
            if not (spot := (await self.look()).find(step)):
                break
            if spot.point or not spot.scroll:
                return spot
            x, y, dy = spot.scroll
            await self.act({"type": "scroll", "x": x, "y": y, "dy": dy})
        raise Rejected(f"“{step.label or step.anchor}” is not there to be used")

    async def _use(self, step: Step, spot: Spot) -> None:
        assert spot.point
        (x, y), keys = spot.point, keys_for(step)
        is_date = step.kind == "type" and keys != step.text
        await self.act({"type": "click", "x": spot.left + _INTO_DATE if is_date else x, "y": y})
        if step.kind == "type":
            await self.act(
                *[_ALL] * bool(spot.value and not is_date), {"type": "type", "text": keys}
            )
        elif step.kind == "choose":
            listed = await visible_controls(self._screen.desktop) if self.shows_picker else []
            if not (box := next((each.box for each in listed if each.name == step.text), None)):
                await self.act({"type": "key", "text": "Escape"})
                raise Rejected(f"the list does not show “{step.text}”")
            left, top, right, bottom = box
            await self.act({"type": "click", "x": (left + right) // 2, "y": (top + bottom) // 2})


_ALL = {"type": "key", "text": "ctrl+a"}


@cache
def _script() -> str:
    return page_script("targets.js") + Path(__file__).with_name("survey.js").read_text("utf-8")
