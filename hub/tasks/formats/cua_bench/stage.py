"""One rollout: a process for the task's code, whose calls act on the engine's window."""

import base64
import json
import shutil
import tempfile
import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import msgspec

from hub.browser.tab import PageError
from hub.errors import Abort, Skip
from hub.sandbox.sandbox import remove_tree
from hub.tasks.formats.cua_bench import process
from hub.tasks.formats.cua_bench.pages import Pages, whole_page
from hub.tasks.formats.stage import Ending, ScriptRun, Setup, Stage, StartPage
from hub.tasks.formats.task import Task
from hub.tasks.model import Outcome
from hub.tasks.rig import Rig
from hub.tasks.sources import files_of, read_script, script_bytes

if TYPE_CHECKING:
    from hub.browser.tab import Tab
    from hub.browser.window import Window

_Side = Annotated[int, msgspec.Meta(ge=100, le=5120)]
# Oracles add a window's place to positions in its page, and here the page is the whole screen.
_AT_ORIGIN = "screenX = screenY = screenLeft = screenTop = 0"
# A page that has been loaded again lacks it.
_MARK = "globalThis[Symbol.for('set up')]"
# A script may be statements, an expression, or a function to call.
_EVALUATE = "((value) => typeof value === 'function' ? value() : value)((0, eval)(%s))"


class _TaskRaised(Abort):
    pass


class Listed(msgspec.Struct):
    """What sdk/cua_bench/run.py says of a variant."""

    split: str
    index: int
    name: str | None
    description: Annotated[str, msgspec.Meta(pattern=r"\S")]
    difficulty: str | None
    roles: list[str]
    width: _Side = 1024
    height: _Side = 768


async def solve(rollout: Any) -> None:
    """The task's oracle. Each of its actions is a step of the rollout."""
    if not (await rollout.observe()).done:
        await rollout.stage.play_oracle(rollout)


class WindowSetup(Setup):
    """A setup's work is in a live page, so each rollout runs it anew, with the same random seed."""

    def __init__(self, rig: Rig, task: Task, variant: Listed, seed: int | None) -> None:
        self.rig, self.task, self.variant = rig, task, variant
        self.seed = time.time_ns() if seed is None else seed

    async def fork(self) -> "WindowStage":
        return await self.rig.in_thread(WindowStage, self)

    async def close(self) -> None:
        pass


class WindowStage(Stage):
    foreign_pages = True
    _window: "Window"

    def __init__(self, setup: WindowSetup) -> None:
        self._setup, self._rig, self._pages = setup, setup.rig, Pages()
        self._root = Path(tempfile.mkdtemp(prefix="bench-", dir=self._rig.scratch))
        self._tabs: list[Tab] = []
        self._running: process.TaskProcess | None = None
        #: Whether a window was given a folder, whose pages may lead to each other.
        self._has_site = False
        self._setup_ran_scripts = False
        super().__init__(
            setup.task.instruction, [StartPage("window", Pages.url(1))], self._root / "home"
        )
        self.home.mkdir()
        for name, source in files_of(setup.task.folder).items():
            target = self._root / "task" / name
            target.parent.mkdir(parents=True, exist_ok=True)
            if name.endswith(".py"):
                target.write_bytes(script_bytes(read_script(source)))
            else:
                shutil.copyfile(source, target)

    @property
    def _process(self) -> process.TaskProcess:
        if self._running is None:
            raise Abort("solve_task was cut short, and the task's process with it")
        return self._running

    async def prepare_browser(self, window: "Window") -> None:
        """Runs the setup until it asks for a window, which the engine then opens."""
        self._window, options = window, self._rig.options
        await window.serve(self._pages.answer)
        await window.add_script(_AT_ORIGIN)
        self._running = await process.TaskProcess.start(
            self._rig.sandbox, self._root / "task", self._root / "tmp", options.timezone
        )
        await self._process.next_call(options.limits.seconds)
        variant = msgspec.to_builtins(self._setup.variant)
        self._process.tell(role="setup_task", seed=self._setup.seed, **variant)
        if not isinstance(await self._serve("setup_task"), process.Launch):
            raise Skip("needs a desktop: its setup opens no window")

    async def check_pages(self, window: "Window") -> None:
        self._tabs.append(window.tab)
        self._process.tell(value=1)
        await self._serve("setup_task")
        for tab in self._tabs:
            await tab.evaluate(f"{_MARK} = true")
        await window.tab.draw()
        self.evidence.seed_kept = True

    async def play_oracle(self, rollout: Any) -> None:
        self._process.tell(role="solve_task")
        try:
            await self._serve("solve_task", rollout)
        except BaseException:
            # It may be in the middle of a call, and would take the next order for its answer.
            await self._stop()
            raise

    async def state(self) -> dict[str, Any]:
        """All of it is in the page, which only the task's own code knows how to read."""
        return {}

    async def score(self, ending: Ending) -> Outcome:
        if ending.failure:
            raise ending.failure
        if not self._tabs:
            raise Abort("its reward reads the page, and this rollout opened none")
        if ending.broke_page or self._has_left_page():
            return Outcome("scored", 0.0, "the agent closed, froze or left the task's page")
        if self._window.dialog:
            await self._window.dialog[0].session.send("Page.handleJavaScriptDialog", accept=False)
            self._window.dialog = None
        self._window.answer_dialog = lambda _: ""
        is_reloaded = not all([await tab.evaluate(_MARK) for tab in self._tabs])
        # Without its setup, the page may be an easier task, or one that is already solved.
        if is_reloaded and self._setup_ran_scripts and not self._has_site:
            return Outcome("scored", 0.0, "the agent reloaded the page, which undid its setup")
        self._process.tell(role="evaluate_task")
        try:
            result = await self._serve("evaluate_task")
        except _TaskRaised as error:
            if not is_reloaded:
                raise
            return Outcome("scored", 0.0, f"the agent reloaded or replaced the page, and {error}")
        finally:
            await self._stop()
        if not isinstance(result, process.Returned) or not 0 <= (result.reward or 0) <= 1:
            raise Abort("evaluate_task gave no reward from 0 to 1")
        return Outcome("scored", result.reward or 0.0)

    async def close(self) -> None:
        await self._stop()
        await self._rig.in_thread(remove_tree, self._root)

    def _has_left_page(self) -> bool:
        if self._window.crash:
            raise Abort(self._window.crash)
        return any(
            tab not in self._window.tabs or not tab.url.startswith(Pages.url(number))
            for number, tab in enumerate(self._tabs, 1)
        )

    async def _stop(self) -> None:
        running, self._running = self._running, None
        if running:
            self.evidence.scripts.append(ScriptRun("main.py", await running.stop()))

    async def _serve(self, role: str, rollout: Any = None) -> process.Call:
        """Answers calls until the function returns, or asks for its first window.

        Only a fault of its own goes back to it: it may catch anything, and call that a 0.
        """
        options = self._rig.options
        seconds = options.agent_timeout if rollout else options.limits.seconds
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline:
            match call := await self._process.next_call(options.limits.seconds):
                case process.Returned():
                    return call
                case process.Raised(error):
                    raise _TaskRaised(f"{role} raised {' '.join(error.split())[:300]}")
                case process.Unsupported(what):
                    raise Skip(f"needs a desktop: it uses {what[:100]}")
                case process.Launch(html, files):
                    self._has_site |= html is None
                    files = files if html is None else {"index.html": whole_page(html)}
                    if "index.html" not in files:
                        raise Abort("launch_window needs html, or a folder with index.html")
                    url = await self._rig.in_thread(self._pages.add, files)
                    if not self._tabs:
                        return call
                    self._tabs.append(await self._window.open(url))
                    self._process.tell(value=len(self._tabs))
                case process.Script(source, number):
                    self._setup_ran_scripts |= role == "setup_task"
                    try:
                        value = await self._tab(number).evaluate(_EVALUATE % json.dumps(source))
                        self._process.tell(value=value)
                    except PageError as error:
                        self._process.tell(error=str(error))
                case process.Screenshot():
                    await self._tab(None).draw()
                    picture = await self._tab(None).screenshot("png")
                    self._process.tell(value=base64.b64encode(picture).decode())
                case process.Act(actions, number):
                    if rollout is None:
                        raise Skip(f"its {role} uses the mouse or keys, which only an oracle can")
                    self._window.put_in_front(self._tab(number))
                    seen = await rollout.step(actions)
                    refusal = {"error": seen.action_error} if seen.action_error else {}
                    self._process.tell(over=seen.done, **refusal)
        raise Abort(f"{role} timed out after {seconds:g} s")

    def _tab(self, number: int | None) -> "Tab":
        if number is None and self._tabs:
            return self._window.tab
        if number is None or not 1 <= number <= len(self._tabs):
            raise Abort(f"main.py used a window that it has not opened: {number}")
        return self._tabs[number - 1]
