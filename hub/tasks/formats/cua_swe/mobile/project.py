"""A Mobile task's files as a repo, and its hooks, which run beside the app in a sandbox."""

import json
import shutil
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import msgspec

from hub.errors import Abort
from hub.sandbox import Mount, View
from hub.tasks.formats.cua_swe.mobile.files import Changes, TaskFile, read_json
from hub.tasks.formats.cua_swe.project import CodeFailure, Project
from hub.tasks.formats.cua_swe.servers import Servers
from hub.tasks.formats.cua_swe.spec import Spec
from hub.tasks.formats.stage import ScriptRun
from hub.tasks.formats.task import Task
from hub.tasks.rig import Rig

_INSIDE = Mount(Path(__file__).parents[1] / "inside", "/cua/inside")
#: The keys and values of a page's localStorage.
Storage = list[tuple[str, str]]

SERVE = '"$CUA_SWE_PYTHON" -I -S "$CUA_SWE_INSIDE/static.py"'


def hook_command(phase: str) -> str:
    return f'"$CUA_SWE_PYTHON" "$CUA_SWE_INSIDE/hooks.py" {phase}'


class MobileProject(Project):
    def __init__(self, rig: Rig, task: Task, spec: Spec, written: TaskFile) -> None:
        super().__init__(rig, task, spec)
        self._written = written
        #: What `seed` stores in the untouched app.
        self.first_storage: Storage = []
        #: What `capture` saw of the untouched app, for the verifier to compare with.
        self._baseline = Mount(self.root / "baseline", "/task/baseline")

    async def install(self, scripts: list[ScriptRun]) -> None:
        await super().install(scripts)
        (self.root / "baseline").mkdir()
        repo = await self.copy(self.original, self.root)
        servers = Servers(self, repo.parent)
        try:
            await servers.start(repo)
            self.first_storage = await self._run_hooks("capture", servers, repo, scripts)
        finally:
            await servers.stop()
            await self.remove(repo)

    async def seed(self, servers: Servers, repo: Path) -> Storage:
        return await self._run_hooks("runtime", servers, repo, [])

    def view(
        self, repo: Path, mounts: Sequence[Mount] = (), env: Mapping[str, str] = {}, **more: Any
    ) -> View:
        own = {"CUA_SWE_PYTHON": sys.executable, "CUA_SWE_INSIDE": self.sandbox.path_of(_INSIDE)}
        return super().view(repo, [*mounts, _INSIDE], {**env, **own}, **more)

    def for_verifiers(self) -> tuple[list[Mount], dict[str, str]]:
        native, files = self._written.native, Mount(self.task.folder, "/task/files")
        scene, folder = native.scene, self.sandbox.path_of(files)
        hooks = {
            "setup": f"{folder}/{native.setup.path}",
            "verifier": f"{folder}/{native.verifier.path}",
            "fixture": native.fixture and f"{folder}/{native.fixture.path}",
            "baseline": self.sandbox.path_of(self._baseline),
            "captures": native.capture_required,
            "expected_assertions": self._written.expected_assertions,
            "timeout_ms": scene.timeout_ms,
            "page": {
                "viewport": msgspec.structs.asdict(scene.viewport),
                "device_scale_factor": scene.device_scale_factor,
                "locale": scene.locale,
                "timezone_id": scene.timezone,
            },
        }
        mounts, env = super().for_verifiers()
        return [*mounts, files, self._baseline], env | {"CUA_SWE_HOOKS": json.dumps(hooks)}

    async def read_patch(self, name: str) -> bytes:
        """A control has the whole of each file that it changes."""
        changes = read_json(self.task.folder / name, Changes).changes
        repo = await self.copy(self.original, self.root)
        try:
            for change in changes:
                if change.content is None:
                    (repo / change.path).unlink()
                else:
                    (repo / change.path).parent.mkdir(parents=True, exist_ok=True)
                    (repo / change.path).write_bytes(change.content)
            return await self.diff(repo)
        except OSError as error:
            raise Abort(f"{name} could not be applied: {error.strerror}") from None
        finally:
            await self.remove(repo)

    def _copy_sources(self) -> None:
        files = {**self._written.public_files, "TASK.md": self._written.instruction}
        for name, file in files.items():
            (target := self.original / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(self.task.folder / file.path, target)
            target.chmod(0o755 if file.executable else 0o644)

    async def _run_hooks(
        self, phase: str, servers: Servers, repo: Path, scripts: list[ScriptRun]
    ) -> Storage:
        mounts, env = self.for_verifiers()
        if phase == "capture":
            mounts = [each._replace(writable=each == self._baseline) for each in mounts]
        view = self.view(repo, mounts, env | servers.addresses(), browser=True)
        program = servers.launch(hook_command(phase), view, None, [servers.app])
        finished = await program.wait(self.spec.seconds)
        scripts.append(ScriptRun(self._written.native.setup.path, finished))
        if finished.code:
            raise CodeFailure(f"{self._written.native.setup.path} {finished.failure}")
        return [(key, value) for key, value in json.loads((view.tmp / "storage.json").read_bytes())]
