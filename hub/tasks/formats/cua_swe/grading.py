"""Grading a patch: a fresh copy, a fresh app and service, and the task's verifiers in order."""

import re
import shutil
import sys
from contextlib import suppress
from pathlib import Path

from hub.errors import Abort
from hub.sandbox import Mount, View
from hub.sandbox.program import Finished
from hub.tasks.formats.cua_swe.guard import guard_verifiers
from hub.tasks.formats.cua_swe.project import REPO, CodeFailure, Project
from hub.tasks.formats.cua_swe.servers import Servers
from hub.tasks.formats.stage import Command, ScriptRun
from hub.tasks.model import Outcome

#: The format's own mark, then what Playwright, Puppeteer and Python print when a part is missing.
_SETUP_ERRORS = (
    "EVALUATION_SETUP_ERROR:",
    "Executable doesn't exist at",
    "BrowserType.launch:",
    "Browser was not found at",
    "ModuleNotFoundError:",
)
_INFRASTRUCTURE_ERROR = re.compile(r'"infrastructure_error"\s*:\s*true')
#: The groups that open no page, and so give the same result however busy the machine is.
_STEADY = ("build", "unit")
#: The exit code by which a verifier says that it could not tell. A compiler means no such thing.
_INCONCLUSIVE = 2
#: From here on, an exit code is the shell's: the command was not found, or was killed.
_SHELL_CODES = 126


class Grader:
    def __init__(self, project: Project) -> None:
        self._project = project

    async def grade(self, repo: Path, scripts: list[ScriptRun]) -> Outcome:
        """Raises `Abort` unless the machinery was sound.

        An app that does not start, or a setup error, may be the patch's doing: its code can print
        anything. A failure in a browser may be a busy machine's, since verifiers race the page.
        Either stands only if the gold patch passes next, and the patch then fails again.
        """
        with suppress(CodeFailure):
            patch = await self._project.diff(repo)
            outcome = await self._verify(patch, scripts)
            if outcome.reward or not patch or 0 in map(outcome.checks.get, _STEADY):
                return outcome
        await self._check_machinery(scripts)
        try:
            return await self._verify(await self._project.diff(repo), scripts)
        except CodeFailure as failure:
            return Outcome("scored", 0.0, f"with this patch, {failure}")

    async def _check_machinery(self, scripts: list[ScriptRun]) -> None:
        gold = self._project.task.golden
        patch = await self._project.read_patch(*gold.argv) if isinstance(gold, Command) else b""
        runs: list[ScriptRun] = []
        try:
            outcome = await self._verify(patch, runs, to_the_end=True)
            if patch and not outcome.reward:
                raise Abort("the task's own gold patch fails its verifiers here")
        except Abort:
            scripts += runs
            raise

    async def _verify(
        self, patch: bytes, scripts: list[ScriptRun], *, to_the_end: bool = False
    ) -> Outcome:
        project = self._project
        repo = await project.patched_copy(patch, project.root)
        servers = Servers(project, repo.parent, runs_service=not project.spec.verifiers_own_service)
        checks: dict[str, float] = {}
        try:
            mounts, env = await project.rig.in_thread(guard_verifiers, project, repo)
            guards = [*project.freeze_npm(repo), *self._make_room(repo)]
            await servers.start(repo, guards)
            for group, command in project.spec.verifiers:
                plain = project.is_plain_build(group, command)
                view = self._view(repo, guards + mounts, env | servers.addresses(), plain=plain)
                finished = await servers.launch_verifier(command, view).wait(project.spec.seconds)
                scripts.append(ScriptRun(f"{group}: {command}", finished))
                if finished.exhausted:
                    raise CodeFailure(f"`{command}` {finished.failure}")
                checks[group] = min(checks.get(group, 1.0), float(not finished.code))
                if finished.code and servers.service_has_ended:
                    raise CodeFailure("the backing service ended")
                if finished.code and (fault := _setup_error(finished, group)):
                    raise CodeFailure(f"`{command}` {fault}")
                if finished.code and not to_the_end:
                    break
        finally:
            scripts += await servers.stop()
            await project.remove(repo)
        return Outcome("scored", min(checks.values()), checks=checks)

    def _make_room(self, repo: Path) -> list[Mount]:
        """Returns the mounts for a program that may not see the verifiers.

        They cover the verifiers' places, since a folder that is mounted on cannot be replaced.
        """
        folder = self._project.task.folder
        (repo / "verifier-artifacts").mkdir(exist_ok=True)
        (repo / "verifiers").mkdir(exist_ok=True)
        if not self._project.sandbox.confines:
            (repo.parent / "env").symlink_to(folder / "env")
            if (folder / "repo/verifiers").is_dir():
                shutil.copytree(folder / "repo/verifiers", repo / "verifiers", dirs_exist_ok=True)
        return [Mount(None, f"{REPO}/verifiers"), Mount(None, f"{REPO}/verifier-artifacts", True)]

    def _view(self, repo: Path, guards: list[Mount], env: dict[str, str], *, plain: bool) -> View:
        project = self._project
        workspace = project.sandbox.path_of(Mount(repo, REPO))
        env = env | {
            "CUA_SWE_WORKSPACE": workspace,
            "CUA_SWE_VERIFIER_ROOT": f"{workspace}/verifiers",
            "CUA_SWE_VERIFIER_ARTIFACTS": f"{workspace}/verifier-artifacts",
            "CUA_SWE_PYTHON": sys.executable,
        }
        # A build runs the agent's configuration, which could copy the answers into the app.
        if plain:
            return project.view(repo, guards, env)
        mounts, more = project.for_verifiers()
        return project.view(repo, guards + mounts, env | more, browser=True)


def _setup_error(finished: Finished, group: str) -> str | None:
    for line in f"{finished.stdout}\n{finished.stderr}".splitlines():
        if any(mark in line for mark in _SETUP_ERRORS) or _INFRASTRUCTURE_ERROR.search(line):
            return f"printed {line.strip()[:300]}"
    if finished.code == _INCONCLUSIVE and group != "build":
        return finished.failure
    return None if 0 < finished.code < _SHELL_CODES else finished.failure
