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

from hub.browser.tab import PageError
from hub.errors import Abort, BadInput
from hub.sandbox import Finished, Mount, remove_tree
from hub.tasks.formats.cua_swe.grading import Grader
from hub.tasks.formats.cua_swe.project import CodeFailure, Project
from hub.tasks.formats.cua_swe.servers import Servers
from hub.tasks.formats.cua_swe.tools import (
    MOST_OUTPUT,
    TOOLS,
    Reload,
    Shell,
    Tool,
    read_tool,
    shortened,
)
from hub.tasks.formats.stage import Command, Ending, Setup, Stage, StartPage
from hub.tasks.model import Outcome

if TYPE_CHECKING:
    from hub.browser.window import Window

_FILES = Mount(Path(__file__).with_name("inside") / "files.py", "/cua/files.py")


class RepairSetup(Setup):
    def __init__(self, project: Project) -> None:
        self.project = project

    async def fork(self) -> "RepairStage":
        project = self.project
        return RepairStage(project, await project.copy(project.original, project.root))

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
        allowed = {"shell": project.spec.has_shell, "reload": sees_app}
        self.tools = {name: tool for name, tool in TOOLS.items() if allowed.get(name, True)}
        self.actions = tuple(self.tools)
        self.evidence.seed_kept = True
        self._project, self._repo = project, repo
        self._view = project.view(repo, [_FILES])
        self._servers = Servers(project, repo.parent)
        self._served: Path | None = None
        self._window: Window | None = None
        self.runs_agents_code = False
        #: For all its actions together, and how much of that they have taken.
        self._seconds, self._spent = project.rig.options.agent_timeout / 2, 0.0
        self._passed_limit: str | None = None

    async def prepare_browser(self, window: "Window") -> None:
        self._window = window
        await window.serve(self._servers.answer)
        await self._start_app()

    async def act(self, action: Mapping[str, Any]) -> str:
        tool, began = read_tool(action), time.monotonic()
        self._project.sandbox.require("an agent's code")
        try:
            if isinstance(tool, Reload):
                return await self._reload()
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
        await self._project.apply(self._project.read_patch(name), self._repo, name)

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
        await self._servers.stop()
        await self._project.remove(self._repo)

    async def _shell(self, tool: Shell) -> str:
        argv = ["/bin/sh", "-c", 'exec bash -c "$0" 2>&1', tool.command]
        done = await self._run(argv, min(tool.seconds, max(0, self._seconds - self._spent)))
        ending = done.overran or (f"exit code {done.code}" if done.code else "")
        output = done.stdout + done.stderr
        return shortened(f"{output.rstrip()}\n[{ending}]".lstrip("\n") if ending else output)

    async def _on_file(self, tool: Tool) -> str:
        argv = [sys.executable, "-I", "-S", self._project.sandbox.path_of(_FILES)]
        request = msgspec.to_builtins(tool) | {"most": MOST_OUTPUT}
        done = await self._run(argv, self._project.limits.seconds, json.dumps(request).encode())
        if done.exhausted:
            return f"[{done.overran}]"
        if done.code:
            raise BadInput(f"{request['type']}: {done.overran or done.stderr.strip()}")
        return done.stdout

    async def _run(self, argv: list[str], seconds: float, stdin: bytes = b"") -> Finished:
        project = self._project
        program = project.sandbox.start(argv, self._view, stdin=stdin, limits=project.limits)
        done = await program.wait(seconds)
        if done.exhausted:
            self._passed_limit = f"a command {done.overran}"
            # Its neighbours get the room back now, and not once it is graded.
            await project.rig.in_thread(remove_tree, self._view.tmp)
        return done

    async def _start_app(self) -> None:
        """On a copy, so that the app cannot write the service's answers where the shell reads."""
        await self._servers.stop_app()
        if self._served:
            await self._project.remove(self._served)
        self._served = await self._project.copy(self._repo, self._repo.parent)
        await self._servers.start(self._served)

    async def _reload(self) -> str:
        if not self._window:
            raise BadInput("reload: this rollout has no browser")
        self.runs_agents_code = True
        try:
            await self._start_app()
            output = "The app has restarted."
        except CodeFailure:
            # What it printed would be a way to read the service without looking at the page.
            output = "The app did not start. Run it in the shell to see why."
        tab = self._window.tab
        url = tab.url if tab.url.startswith("http") else self._project.spec.url
        # With a fragment, going to the same address would only scroll.
        with suppress(PageError):
            if "#" in url:
                await tab.goto("about:blank")
            await tab.goto(url)
        return output
