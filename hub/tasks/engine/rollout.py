"""One rollout, from its fork of the setup to its outcome."""

import asyncio
import json
import math
from collections.abc import AsyncIterator, Iterable, Mapping
from contextlib import AbstractAsyncContextManager, asynccontextmanager, nullcontext, suppress
from dataclasses import replace
from typing import Any, Self

from hub.browser.tab import ImageFormat
from hub.browser.targets import Hit
from hub.browser.window import Window
from hub.errors import Abort, BadInput, Skip
from hub.tasks.engine.actions import ENDINGS, AnyAction, as_json, fields_of, read_step, written
from hub.tasks.engine.desktop_screen import DesktopScreen
from hub.tasks.engine.dialects import find_dialect
from hub.tasks.engine.faults import RESTLESS_PAGE, Faults
from hub.tasks.engine.group import Group
from hub.tasks.engine.joining import joined
from hub.tasks.engine.lifecycle import Lifecycle, Phase
from hub.tasks.engine.opening import new_screen, open_pages
from hub.tasks.engine.pictures import SharedPictures
from hub.tasks.engine.replies import Replies
from hub.tasks.engine.screen import Observation, Screen
from hub.tasks.engine.traces.trace import Script, Trace
from hub.tasks.formats.stage import Command, Ending, Stage
from hub.tasks.model import Outcome


class Rollout:
    """From `Engine.group`. As a context manager, it waits its turn, opens its pages, and closes.

    Neither a policy's mistake nor a failure of the machinery raises from `step`: the first is an
    `action_error`, and the second sets `done` and makes `finish` give an `error`.
    """

    def __init__(self, group: Group, *, browser: bool = True) -> None:
        self.group, self._machinery = group, group.machinery
        self.task, self.options = task, options = group.task, group.machinery.rig.options
        self.viewport = task.viewport or options.viewport
        #: After this many calls of `step` it is done.
        self.max_steps = task.max_steps or options.max_steps
        self.steps_taken = 0
        self.trace = Trace.of(task, group.conditions, options)
        self.trace.group, self.trace.tags = group.id, group.tags
        records = group.machinery.records
        #: Among its task's rollouts on this engine, and in its results, counted from 0.
        self.number = records.next_number(task.id) if records else 0
        #: Whether pickers and dialogs are as on a desktop. Set it before the pages open.
        self.desktop = True
        #: Whether a desktop that starts with several tabs shows them. Set it at that time too.
        self.tab_strip = True
        self.screen: Screen | None = None
        self._stage: Stage | None = None
        self._has_browser = browser
        self._life = Lifecycle()
        self._faults = Faults(group.machinery.rig.client.url)
        self._finishing = asyncio.Lock()
        self._recording: asyncio.Task[Outcome] | None = None
        self._seen: Observation | None = None
        #: With those that have done the same as it has, until its own first step.
        self._pictures = group.first_pictures
        self._history: list[AnyAction] = []
        self._replies = Replies(self.viewport)
        #: For a fork, what it has to repeat, and the state that must come of that.
        self._inherited: tuple[list[AnyAction], str] | None = None
        group.join()
        self._life.held.push_async_callback(group.leave)
        self._machinery.rollouts.add(self)

    @property
    def phase(self) -> Phase:
        return self._life.phase

    @property
    def stage(self) -> Stage:
        if self._stage is None and self.failure:
            raise Abort(f"the rollout did not start: {self.failure}")
        if self._stage is None:
            raise BadInput("this rollout has not started: use `async with rollout`")
        return self._stage

    @property
    def instruction(self) -> str:
        return self.trace.instruction

    @property
    def urls(self) -> list[str]:
        """Its start pages."""
        return [page.url for page in self.stage.pages]

    @property
    def window(self) -> Window | None:
        return self.screen.window if self.screen else None

    @property
    def done(self) -> bool:
        return self._has_ended or self.out_of_steps

    @property
    def out_of_steps(self) -> bool:
        """Whether the limit on steps is all that ended it."""
        at_limit = self.steps_taken >= (self.max_steps or math.inf)
        return at_limit and not self._faults and not self._life.has_been(Phase.ENDED)

    @property
    def _has_ended(self) -> bool:
        return self.phase >= Phase.ENDED or bool(self._faults)

    @property
    def failure(self) -> Exception | None:
        """What has failed in the machinery, if anything."""
        return self._faults.machinery

    async def __aenter__(self) -> Self:
        try:
            await self.open()
        except BaseException:
            await self.close()
            raise
        return self

    async def __aexit__(self, *failure: object) -> None:
        await self.close()

    async def start(self) -> None:
        """Wait for its turn and fork the setup. No page is opened yet."""
        await self._life.reach(Phase.STARTED, self._start)

    async def open(self) -> None:
        """Open the start pages. What fails here is not the agent's doing."""
        await self.start()
        await self._life.reach(Phase.OPEN, self._open)

    async def observe(self) -> Observation:
        await self.open()
        if self._seen is None or not self.group.conditions.stepped:
            await self._look()
        return replace(self._seen or Observation(), done=self.done)

    async def step(
        self,
        action: Any,
        *,
        dialect: str | None = None,
        reply: str | None = None,
        usage: Mapping[str, Any] | None = None,
    ) -> Observation:
        """One action or a list; with `dialect`, a model's reply as it came.

        `reply` and `usage` are a model's words and tokens, for the trace.
        """
        if dialect is not None:
            find_dialect(dialect)
            reply = reply or (action if isinstance(action, str) else as_json(action))
        if not self._has_browser:
            raise BadInput("this rollout has no browser: open its `urls` in yours, then `finish`")
        await self.open()
        if self.done:
            return replace(await self.observe(), action_error="the rollout is over")
        self.steps_taken, self._pictures = self.steps_taken + 1, None
        begun, outputs = len(self._history), list[str]()
        error, hits = None, list[Hit | None]()
        async with self._stepping():
            async with self._faults.watched():
                try:
                    for each in self._read(action, dialect):
                        if not self._has_ended:
                            hits += [await self._hit_by(each)] if self._shows_steps() else []
                            outputs += await self._act(each)
                except BadInput as mistake:
                    error = str(mistake)
            await self._look()
        actions = [fields_of(each) for each in self._history[begun:]]
        output = "\n".join(outputs) if outputs else None
        self._seen = seen = replace(
            self._seen or Observation(), action_error=error, output=output, done=self.done
        )
        await self.note(
            "; ".join(map(written, actions)) or "no action",
            error,
            picture=seen.screenshot,
            actions=actions,
            hits=hits,
            reply=reply,
            usage=usage and dict(usage),
            output=output,
            done=seen.done,
        )
        return seen

    async def repeat(self, actions: Iterable[Any]) -> None:
        """Carry out each action as a step of its own, but unseen: with no screenshot or trace."""
        await self.open()
        for action in actions:
            async with self._stepping(), self._faults.watched():
                for each in self._read(action, None) if not self._has_ended else ():
                    with suppress(BadInput):
                        await self._act(each)
        self._seen = None

    async def state(self) -> dict[str, Any]:
        """The current state by app. It is for the harness, and never for the policy."""
        await self.open()
        if self.phase is Phase.CLOSED:
            return {session.app: session.current for session in self.trace.states}
        return await self.stage.state()

    async def text(self) -> str:
        """The text that is on the screen."""
        await self.open()
        return await self.screen.text() if self.screen and self.screen.is_visible else ""

    async def fork(self, count: int = 1) -> "list[Rollout]":
        """Copies at this step. Each repeats this one's actions when it is entered."""
        if not (self.group.conditions.stepped and self._has_browser):
            raise BadInput(
                "a fork repeats its parent's actions, which needs time='stepped'. "
                "A desktop always runs in real time"
            )
        await self.open()
        if self.phase is Phase.CLOSED or self.failure:
            raise BadInput(f"this rollout cannot be forked: {self.failure or 'it has ended'}")
        state = await self.comparable_state()
        forks, pictures = [Rollout(self.group) for _ in range(count)], SharedPictures()
        for fork in forks:
            fork._inherited, fork._pictures = (list(self._history), state), pictures
            fork._replies = replace(self._replies)
            fork.tab_strip = self.tab_strip
            fork.steps_taken, fork.max_steps = self.steps_taken, self.max_steps
            fork.trace.steps, fork.trace.agent = list(self.trace.steps), self.trace.agent
            fork.trace.pictures = dict(self.trace.pictures)
        return forks

    async def comparable_state(self) -> str:
        """The state as text that is the same in any rollout that has done the same."""
        return self.stage.anonymous(json.dumps(await self.stage.state(), sort_keys=True))

    async def patch(self, script: Command) -> None:
        """Run a script that does the agent's work. Pages that are open save, and are closed."""
        await self.start()
        self._life.enter(Phase.OPEN)
        if self.done:
            return
        async with self._faults.watched():
            await self._close_pages()
            self.trace.add(f"run {script.name}", None)
            await self.stage.patch(script)

    async def finish(self, answer: str | None = None, *, failure: Abort | None = None) -> Outcome:
        """Score it and close it. `failure` makes it an `error`, unless the agent broke a rule."""
        async with self._finishing:
            if self._recording is None:
                await self.open()
                if self.phase is Phase.CLOSED:
                    raise BadInput("this rollout is closed: call `finish` inside its `async with`")
                self.trace.answer = self.trace.answer if answer is None else str(answer)
                await self.rest()
                self.trace.out_of_steps = self.out_of_steps
                self.trace.take_score(await self._score(failure))
                self._recording = self._machinery.tidy(self._record())
        return await asyncio.shield(self._recording)

    async def close(self) -> None:
        """Free all that it holds, without scoring it."""
        if self.phase is not Phase.CLOSED:
            self._life.enter(Phase.CLOSED)
            await asyncio.shield(self._machinery.tidy(self._free()))

    async def rest(self, seconds: float | None = None) -> None:
        """Let the pages finish saving, or let that much stepped time pass."""
        if self.screen and not self._faults:
            async with self._faults.watched():
                await self.screen.rest(seconds)

    async def note(
        self, action: str, error: str | None = None, *, picture: bytes | None = None, **details: Any
    ) -> None:
        """Add a step to the trace, with a screenshot if none is given."""
        if self.trace.keeps_pictures and picture is None:
            picture = await self._picture("jpeg")
        if (window := self.window) and window.tabs:
            details |= {"tabs": len(window.tabs), "tab": window.tabs.index(window.tab)}
        self.trace.add(action, picture if self.trace.keeps_pictures else None, error, **details)
        if self.trace.unseen and self._can_look():
            async with self._faults.watched():
                assert self.screen
                shown = await self.screen.text()
                self.trace.unseen = [
                    t for t in self.trace.unseen if " ".join(t.split()) not in shown
                ]

    async def stop_looping_pages(self) -> None:
        """For an agent that was stopped, since a page in an endless loop may be what held it up."""
        for tab in self.window.tabs if self.window else ():
            if await tab.is_in_a_loop():
                self._faults.agent = RESTLESS_PAGE

    def _shift(self) -> AbstractAsyncContextManager[None]:
        """In real time, a page would go on while its rollout waited for one."""
        return self._machinery.shifts.take() if self.group.conditions.stepped else nullcontext()

    @asynccontextmanager
    async def _stepping(self) -> AsyncIterator[None]:
        async with self._shift():
            with self.screen.step() if self.screen else nullcontext():
                yield

    async def _start(self) -> None:
        if self._has_browser:
            await self._life.held.enter_async_context(self._machinery.turns)
        async with self._faults.watched():
            try:
                setup = await self.group.setup()
            finally:
                self.trace.scripts = list(map(Script.of, self.group.scripts))
            stage = await self._life.hold(setup.fork())
            if stage.has_desktop and not self._has_browser:
                raise BadInput("this task has a desktop, and no URL for a browser of your own")
            self._stage = self._faults.stage = stage
            self._life.held.callback(self.trace.take_evidence, stage)
            self.trace.instruction, self.trace.setup.tools = stage.instruction, dict(stage.tools)

    async def _open(self) -> None:
        if self.failure:
            return
        self.trace.rendered = False
        async with self._faults.watched():
            if self._has_browser and self.stage.pages:
                async with self._shift():
                    await self._open_pages()
            elif self.stage.has_desktop:
                await self._open_desktop()
            self.trace.rendered = True
            await self._catch_up()

    async def _open_pages(self) -> None:
        options, stage = self.options, self.stage
        setup = self.trace.setup
        setup.desktop = setup.joins_actions = self.desktop
        setup.tab_strip = self.tab_strip and len(stage.pages) > 1
        making = new_screen(self.group, stage, desktop=self.desktop, has_strip=setup.tab_strip)
        self.screen = screen = await self._life.hold(making)
        self._faults.window = screen.window
        try:
            await open_pages(screen, stage)
            self.trace.rendered = True
            await stage.check_pages(screen.window)
            if stage.foreign_pages:
                await screen.finish_saving()
            screen.window.limits.begin()
        finally:
            if not self._inherited and self.phase is not Phase.CLOSED:
                picture = await self._picture(options.image) if self._shows_steps() else None
                opened = ", ".join(stage.anonymous(page.url) for page in stage.pages)
                await self.note(f"open {opened}", picture=picture)

    async def _open_desktop(self) -> None:
        self.screen = DesktopScreen(await self.stage.open_desktop(), self._machinery.rig)
        self.trace.setup.joins_actions = True
        picture = await self._picture(self.options.image) if self._shows_steps() else None
        await self.note("open the desktop", picture=picture)

    def _shows_steps(self) -> bool:
        """Whether a trace should have the very pictures that a policy gets."""
        return self.desktop and self.trace.keeps_pictures

    async def _catch_up(self) -> None:
        if self._inherited:
            actions, state = self._inherited
            for place, action in enumerate(actions, 1):
                if place == len(actions):
                    # If it opens a dialog, that is drawn over the last picture.
                    await self._picture(self.options.image)
                with suppress(BadInput):
                    await self._act(action)
            if await self.comparable_state() != state:
                raise Abort("the fork repeated its parent's actions, and came to another state")

    def _read(self, action: Any, dialect: str | None) -> list[AnyAction]:
        given = action if dialect is None else self._replies.read(action, dialect)
        screen = self.screen
        actions = read_step(given, self.viewport, self.stage.actions, has_screen=bool(screen))
        return joined(actions, screen.pointer) if screen else actions

    async def _act(self, action: AnyAction) -> list[str]:
        """Returns its output, if it has any."""
        self._history.append(action)
        outputs, ends = [], False
        if isinstance(action, dict):
            outputs.append(await self.stage.act(action))
            await self.rest(self.options.tick)
        elif action.type in ENDINGS:
            ends, self.trace.answer = True, action.text or None
            self.trace.trouble = "the agent gave up" if action.type == "fail" else None
        elif screen := self.screen:
            self.stage.before_input()
            await screen.act(action)
            ends = screen.has_ended
        if ends or await self.stage.is_over():
            self._life.enter(Phase.ENDED)
        return outputs

    async def _hit_by(self, action: AnyAction) -> Hit | None:
        if self.screen and not isinstance(action, dict):
            return await self.screen.hit_by(action)
        return None

    def _can_look(self) -> bool:
        return bool(self.screen and self.screen.is_visible and not self._faults.agent)

    async def _picture(self, kind: ImageFormat) -> bytes:
        if self._can_look() and not self.failure:
            async with self._faults.watched():
                assert self.screen
                if self._pictures:
                    return await self._pictures.take(self.screen, kind, repr(self._history))
                return await self.screen.picture(kind)
        return b""

    async def _look(self) -> None:
        """If the page is gone, the last observation stands."""
        if picture := await self._picture(self.options.image):
            async with self._faults.watched():
                assert self.screen
                self._seen = await self.screen.observe(
                    picture, tree=self.options.accessibility, controls=self.options.controls
                )

    async def _score(self, failure: Abort | None) -> Outcome:
        limit = self.screen.stopped_by if self.screen else None
        self.trace.trouble = limit or self.trace.trouble or self._faults.agent
        if self.trace.agent_status is None:
            was_cut_off = self.trace.trouble or self.out_of_steps
            self.trace.agent_status = (
                "failure" if self.trace.gave_up else "" if was_cut_off else "success"
            )
        cause = self.failure or failure
        if isinstance(cause, Skip) or self._stage is None:
            return Outcome.of_failure(cause or Abort("the rollout did not start"))
        ending = Ending(
            answer=self.trace.answer,
            agent_status=self.trace.agent_status,
            elapsed=self.screen.elapsed if self.screen else 0,
            failure=Abort(Outcome.of_failure(cause).reason) if cause else None,
            broke_page=bool(self._faults.agent),
            window=self.window,
        )
        try:
            outcome = await self.stage.score(ending)
        except Exception as error:
            return Outcome.of_failure(ending.failure or error)
        return self._replies.explain(replace(outcome, reason=outcome.reason or self.trace.trouble))

    async def _record(self) -> Outcome:
        await self.close()
        trace = self.trace
        if records := self._machinery.records:
            await records.add(self.task, self.number, trace)
        return replace(trace.outcome, trace=trace.folder, side_effects=trace.side_effects)

    async def _close_pages(self) -> None:
        if screen := self.screen:
            self.screen = self._faults.window = None
            self.trace.page_errors = screen.window.errors if screen.window else []
            await screen.close()

    async def _free(self) -> None:
        try:
            await self._life.free()
            await self._close_pages()
        finally:
            self._machinery.rollouts.discard(self)
