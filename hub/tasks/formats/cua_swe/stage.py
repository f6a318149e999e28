"""One rollout: the agent's copy of the repo, its shell, and the app that it looks at."""

import json
import sys
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec

from hub.browser.tab import PageError, Tab
from hub.errors import Abort, BadInput
from hub.sandbox import Finished, Mount, View, remove_tree
from hub.tasks.formats.cua_swe.budgets import Spending
from hub.tasks.formats.cua_swe.grading import Grader
from hub.tasks.formats.cua_swe.project import CodeFailure, Project
from hub.tasks.formats.cua_swe.servers import Servers
from hub.tasks.formats.cua_swe.tools import (
    MOST_OUTPUT,
    TOOLS,
    Reload,
    Resize,
    Shell,
    Tool,
    read_tool,
    shortened,
)
from hub.tasks.formats.cua_swe.tunnel import Tunnel
from hub.tasks.formats.stage import Command, Ending, Setup, Stage, StartPage
from hub.tasks.model import Outcome

if TYPE_CHECKING:
    from hub.browser.window import Window

_FILES = Mount(Path(__file__).with_name("inside") / "files.py", "/cua/files.py")


class RepairSetup(Setup):
    def __init__(self, project: Project) -> None:
        self.project = project

    async def fork(self) -> "RepairStage":
        stage = self.new_stage(await self.project.copy(self.project.original, self.project.root))
        if stage.pages:
            stage.proxy = await stage.tunnel.open()
        return stage

    def new_stage(self, repo: Path) -> "RepairStage":
        return RepairStage(self.project, repo)

    async def close(self) -> None:
        await self.project.remove(self.project.original)


class RepairStage(Stage):
    foreign_pages = True

    def __init__(self, project: Project, repo: Path) -> None:
        sees_app = project.rig.options.condition == "cua"
        pages = [StartPage("app", project.spec.url)] if sees_app else []
        # Not the shell's home: a page could hand it the service's answers as a download.
        super().__init__(project.task.instruction, pages, repo.with_name("home"))
        self.home.mkdir()
        allowed = {"shell": project.spec.has_shell, "reload": sees_app, "resize": sees_app}
        self.tools = {name: tool for name, tool in TOOLS.items() if allowed.get(name, True)}
        self.actions = tuple(self.tools)
        self.evidence.seed_kept = True
        self._project, self._repo = project, repo
        self._view = project.view(repo, [_FILES])
        self._servers = Servers(project, repo.parent)
        self.tunnel = Tunnel(project.spec.port, self._servers.connect_to_app)
        self._spending = Spending(project.spec.budgets)
        self._served: Path | None = None
        self._window: Window | None = None
        self.runs_agents_code = False
        #: For all its actions together, and how much of that they have taken.
        self._seconds = min(
            project.rig.options.agent_timeout / 2, project.spec.budgets.wall_time_sec
        )
        self._spent = 0.0
        self._passed_limit: str | None = None

    @property
    def _seconds_left(self) -> float:
        return max(0, self._seconds - self._spent)

    @property
    def _tab(self) -> Tab:
        if not self._window:
            raise BadInput("this rollout has no browser")
        return self._window.tab

    async def prepare_browser(self, window: "Window") -> None:
        self._window = window
        await window.serve(self._servers.answer)
        await self._start_app(await self._project.copy(self._repo, self._repo.parent))

    def before_input(self) -> None:
        self._spending.gui_action()

    async def act(self, action: Mapping[str, Any]) -> str:
        tool, began = read_tool(action), time.monotonic()
        self._project.sandbox.require("an agent's code")
        try:
            if isinstance(tool, Reload):
                return await self._reload()
            if isinstance(tool, Resize):
                return await self._resize(tool)
            return await (self._shell(tool) if isinstance(tool, Shell) else self._on_file(tool))
        finally:
            self._spent += time.monotonic() - began

    async def is_over(self) -> bool:
        if passed := await self._servers.passed_limit():
            self._passed_limit = f"the app {passed}"
        elif self._spent >= self._seconds:
            self._passed_limit = f"its commands took more than {self._seconds:g} s"
        return bool(self._passed_limit)

    async def patch(self, script: Command) -> None:
        (name,) = script.argv
        await self._project.apply(await self._project.read_patch(name), self._repo, name)

    async def state(self) -> dict[str, Any]:
        try:
            patch = await self._project.diff(self._repo)
        except CodeFailure:
            return {"repo": {"patch": None}}
        return {"repo": {"patch": patch.decode(errors="replace")}}

    async def score(self, ending: Ending) -> Outcome:
        service_ended = self._servers.service_has_ended
        self.evidence.scripts += await self._servers.stop()
        state = (await self.state())["repo"]
        change = {"patch": {"old": "", "new": state["patch"]}} if state["patch"] else {}
        self.evidence.keep("repo", "", {"patch": ""}, state, change)
        if ending.failure:
            raise ending.failure
        # Once the app runs the agent's code, that can send the service anything.
        if service_ended and not self.runs_agents_code:
            raise Abort("the backing service ended while the agent was at work")
        outcome = await Grader(self._project).grade(self._repo, self.evidence.scripts)
        stop = self._passed_limit and f"the agent was stopped, since {self._passed_limit}"
        return replace(outcome, reason="; ".join(filter(None, (stop, outcome.reason))) or None)

    async def close(self) -> None:
        self.tunnel.close()
        await self._servers.stop()
        await self._project.remove(self._repo)

    async def _shell(self, tool: Shell) -> str:
        self._spending.command(tool.command)
        argv = ["/bin/sh", "-c", 'exec bash -c "$0" 2>&1', tool.command]
        return _output(await self._run(argv, self._view, min(tool.seconds, self._seconds_left)))

    async def _on_file(self, tool: Tool) -> str:
        argv = [sys.executable, "-I", "-S", self._project.sandbox.path_of(_FILES)]
        request = msgspec.to_builtins(tool) | {"most": MOST_OUTPUT}
        done = await self._run(
            argv, self._view, self._project.limits.seconds, json.dumps(request).encode()
        )
        if done.exhausted:
            return f"[{done.overran}]"
        if done.code:
            raise BadInput(f"{request['type']}: {done.overran or done.stderr.strip()}")
        return done.stdout

    async def _run(
        self, argv: list[str], view: View, seconds: float, stdin: bytes = b""
    ) -> Finished:
        project = self._project
        program = project.sandbox.start(argv, view, stdin=stdin, limits=project.limits)
        done = await program.wait(seconds)
        if done.exhausted:
            self._passed_limit = f"a command {done.overran}"
            # Its neighbours get the room back now, and not once it is graded.
            await project.rig.in_thread(remove_tree, view.tmp)
        return done

    async def _resize(self, tool: Resize) -> str:
        tab, size = self._tab, (tool.width, tool.height)
        screen = self._project.task.viewport or self._project.rig.options.viewport
        if tool.width > screen[0] or tool.height > screen[1]:
            raise BadInput("resize: the screen is only {}x{}".format(*screen))
        self._spending.gui_action()
        tab.page_size = size
        await tab.answer(tab.set_size(screen, tab.zoom))
        await tab.draw()
        return "The page is now {}x{}.".format(*size)

    async def _reload(self) -> str:
        """The app runs on what would be graded, so an edit that is left out does not show."""
        project, tab = self._project, self._tab
        url = tab.url if tab.url.startswith("http") else project.spec.url
        try:
            repo = await project.patched_copy(await project.diff(self._repo), self._repo.parent)
        except CodeFailure as failure:
            return f"The app runs as before, since {failure}."
        if failed := await self._build(repo):
            await project.remove(repo)
            return f"The app runs as before, since its build failed:\n{_output(failed)}"
        self.runs_agents_code = True
        # A page that sees its server end may load itself again.
        with suppress(PageError):
            await tab.goto("about:blank")
        try:
            await self._restart_app(repo)
            output = "The app has restarted."
        except CodeFailure:
            # What it printed would be a way to read the service without looking at the page.
            output = "The app did not start. Run it in the shell to see why."
        with suppress(PageError):
            await self._show(tab, url)
        return output

    async def _build(self, repo: Path) -> Finished | None:
        """Returns the command that failed, if one did."""
        ends = time.monotonic() + self._seconds_left
        for command in self._project.builds():
            view = self._project.view(repo, env={"CUA_SWE_PYTHON": sys.executable})
            done = await self._run(["/bin/sh", "-c", command], view, ends - time.monotonic())
            if done.code:
                return done
        return None

    async def _start_app(self, copy: Path) -> None:
        """On a copy, so that the app cannot write the service's answers where the shell reads."""
        self._served = copy
        await self._servers.start(copy)

    async def _restart_app(self, copy: Path) -> None:
        await self._servers.stop_app()
        if self._served:
            await self._project.remove(self._served)
        await self._start_app(copy)

    async def _show(self, tab: Tab, url: str) -> None:
        """Back leads to no page of the old app's."""
        await tab.goto(url)
        tab.session.send("Page.resetNavigationHistory")


def _output(done: Finished) -> str:
    ending = done.overran or (f"exit code {done.code}" if done.code else "")
    output = done.stdout + done.stderr
    return shortened(f"{output.rstrip()}\n[{ending}]".lstrip("\n") if ending else output)
