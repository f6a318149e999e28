"""A task's repo without its secrets, installed once for a group, and the copies made of it."""

import json
import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from hub.errors import Abort
from hub.sandbox import Mount, View
from hub.sandbox.bubblewrap import PACKAGE
from hub.sandbox.inside.launcher.usage import size_on_disk
from hub.sandbox.program import Finished
from hub.sandbox.sandbox import remove_tree
from hub.settings import MIB
from hub.tasks.formats.cua_swe.chromium import offer_chromium
from hub.tasks.formats.cua_swe.spec import Spec
from hub.tasks.formats.stage import ScriptRun
from hub.tasks.formats.task import Task
from hub.tasks.rig import Rig
from hub.tasks.sources import is_clutter, read_script, script_bytes

#: Where every program sees its copy. Verifiers look for the task's env/ beside it.
REPO = "/task/repo"
LARGEST_PATCH = 16 * MIB

_SECRETS = ("verifiers", "verifier-artifacts", "gold.patch", "negative.patch", "replay.md",
            "task.yaml")  # fmt: skip
_BUILT = ("node_modules", "dist", ".next")
# An .npmrc can give `npm test` another shell.
_UNGRADED = (*_SECRETS, *_BUILT, ".npmrc")
#: Where build tools write, inside packages that are otherwise shared and read-only.
_CACHES = (".cache", ".vite", ".vite-temp", ".tmp")
_BROWSERS = ("usr/lib*/chromium*", "usr/lib*/firefox*", "usr/bin/*chrom*", "usr/bin/firefox*")
_FOR_INSTALLS = re.compile(
    r"(https?|no|all)_proxy|npm_config_registry|node_extra_ca_certs|ssl_cert_(file|dir)", re.I
)
_ENVIRONMENT = {
    "CI": "1",
    "NO_COLOR": "1",
    "DO_NOT_TRACK": "1",
    "NEXT_TELEMETRY_DISABLED": "1",
    "npm_config_update_notifier": "false",
    "npm_config_audit": "false",
    "npm_config_fund": "false",
    "GIT_CONFIG_NOSYSTEM": "1",
    **{f"GIT_{role}_NAME": "cua-hub" for role in ("AUTHOR", "COMMITTER")},
    **{f"GIT_{role}_EMAIL": "cua-hub@localhost" for role in ("AUTHOR", "COMMITTER")},
    **{f"GIT_{role}_DATE": "2000-01-01T00:00:00Z" for role in ("AUTHOR", "COMMITTER")},
}
# Files that came with the task count even if it ignores them. What its install makes does not.
_TRACK = r"""git init -q -b main --template= && mkdir .git/info &&
printf 'node_modules\n/dist\n/.next\n' > .git/info/exclude && git add -A -f"""
_COMMIT = "git add -A && git -c gc.auto=0 commit -q --allow-empty -m 'Start'"
# Against the group's own history, since the agent may have done anything to its copy of that.
_DIFF = """export GIT_WORK_TREE=. GIT_INDEX_FILE="$TMPDIR/index"
export GIT_OBJECT_DIRECTORY="$TMPDIR/objects" GIT_ALTERNATE_OBJECT_DIRECTORIES="$GIT_DIR/objects"
mkdir "$GIT_OBJECT_DIRECTORY" && git read-tree HEAD &&
{ git add -A --ignore-errors || [ $? = 1 ]; } &&
git diff --cached --binary --no-renames HEAD -- "$@" > "$TMPDIR/patch"
"""


class CodeFailure(Abort):
    """Something failed that the agent's code can make fail, as can the machinery."""


class Project:
    def __init__(self, rig: Rig, task: Task, spec: Spec) -> None:
        self.rig, self.task, self.spec, self.sandbox = rig, task, spec, rig.sandbox
        self.root = Path(tempfile.mkdtemp(prefix="swe-", dir=rig.scratch))
        self.original = self.root / "repo"
        #: For each program that runs the agent's code. A build takes more memory than a script.
        self.limits = replace(self.sandbox.limits, memory=2 * self.sandbox.limits.memory)
        self._packages: list[Mount] = []
        self._chromium: tuple[list[Mount], dict[str, str]] = [], {}
        # The hub's package holds the built-in examples, with their verifiers.
        self._secrets = [task.folder, PACKAGE]
        self._browsers = [path for pattern in _BROWSERS for path in Path("/").glob(pattern)]

    async def install(self, scripts: list[ScriptRun]) -> None:
        await self.rig.in_thread(self._copy_sources)
        offline = self.view(self.original)
        passed = self.rig.options.pass_env
        env = {k: v for k, v in os.environ.items() if k in passed or _FOR_INSTALLS.fullmatch(k)}
        online = replace(self.view(self.original, env=env), online=True)
        steps = [
            ("git init", _TRACK, offline),
            *((command, command, online) for command in self.spec.install),
            *((command, command, offline) for command in self.spec.reset),
            ("git commit", _COMMIT, offline),
        ]
        for name, command, view in steps:
            finished = await self.run(command, view)
            if finished.code or not name.startswith("git "):
                scripts.append(ScriptRun(name, finished))
            if finished.code:
                raise Abort(f"the setup's `{name}` {finished.failure}")
        self._chromium = offer_chromium(self.root, self.original / "node_modules")
        self._share_packages()
        installed = await self.rig.in_thread(_size_of, self.original)
        self.limits = replace(self.limits, disk=installed + self.limits.file_size)

    def view(
        self,
        repo: Path,
        mounts: Sequence[Mount] = (),
        env: Mapping[str, str] = {},
        *,
        tmp: Path | None = None,
        browser: bool = False,
    ) -> View:
        """A copy at `REPO`, and nothing else of the task. By default its /tmp is a new one."""
        return View(
            [Mount(repo, REPO, writable=True), *self._packages, *mounts],
            cwd=repo,
            tmp=tmp or Path(tempfile.mkdtemp(prefix="tmp-", dir=repo.parent)),
            env={**_ENVIRONMENT, "TZ": self.rig.options.timezone, **env},
            hidden=self._secrets if browser else [*self._secrets, *self._browsers],
        )

    async def run(self, command: str, view: View, stdin: bytes = b"") -> Finished:
        argv = ["/bin/sh", "-c", command]
        program = self.sandbox.start(argv, view, stdin=stdin, limits=self.limits)
        return await program.wait(self.spec.seconds)

    async def copy(self, repo: Path, parent: Path) -> Path:
        """A copy in a folder of its own, which `remove` takes away."""
        target = Path(tempfile.mkdtemp(dir=parent), "repo")
        # Unlike shutil, cp copes with whatever an agent leaves: pipes, holes, any depth.
        done = await self.rig.in_thread(
            lambda: subprocess.run(["cp", "-a", repo, target], capture_output=True)
        )
        if done.returncode:
            await self.remove(target)
            raise CodeFailure(f"the repo could not be copied: {done.stderr[:200]!r}")
        return target

    async def remove(self, copy: Path) -> None:
        await self.rig.in_thread(remove_tree, copy.parent)

    async def diff(self, repo: Path) -> bytes:
        """What has changed in a copy, but for the files that are not graded."""
        history = Mount(self.original / ".git", "/task/history")
        view = self.view(repo, [history], {"GIT_DIR": self.sandbox.path_of(history)})
        graded = [f":(literal){name}" for name in self.spec.editable] or ["."]
        argv = ["/bin/sh", "-c", _DIFF, "sh", *graded, *(f":(exclude){name}" for name in _UNGRADED)]
        try:
            limits = replace(self.sandbox.limits, file_size=2 * LARGEST_PATCH)
            finished = await self.sandbox.start(argv, view, limits=limits).wait(limits.seconds)
            if finished.code:
                raise CodeFailure(f"reading the patch {finished.failure}")
            if (view.tmp / "patch").stat().st_size > LARGEST_PATCH:
                raise CodeFailure(f"the patch is larger than {LARGEST_PATCH // MIB} MiB")
            return (view.tmp / "patch").read_bytes()
        finally:
            await self.rig.in_thread(remove_tree, view.tmp)

    async def read_patch(self, name: str) -> bytes:
        """One of the task's own, however it was saved."""
        return script_bytes(read_script(self.task.folder / name).removesuffix("\n") + "\n")

    async def apply(self, patch: bytes, repo: Path, name: str) -> None:
        # A patch and its files may differ in their line endings.
        command = "git apply --whitespace=nowarn --ignore-whitespace"
        finished = await self.run(command, self.view(repo), patch)
        if finished.code:
            raise CodeFailure(f"applying {name} {finished.failure}")

    async def patched_copy(self, patch: bytes, parent: Path) -> Path:
        repo = await self.copy(self.original, parent)
        try:
            if patch:
                await self.apply(patch, repo, "the patch")
        except BaseException:
            await self.remove(repo)
            raise
        return repo

    def for_verifiers(self) -> tuple[list[Mount], dict[str, str]]:
        """The mounts and variables that only a verifier gets: the task's secrets, and a browser."""
        folder, (mounts, env) = self.task.folder, self._chromium
        secrets = {"repo/verifiers": f"{REPO}/verifiers", "env": "/task/env"}
        shown = [Mount(folder / a, seen) for a, seen in secrets.items() if (folder / a).is_dir()]
        return shown + mounts, env

    def is_plain_build(self, group: str, command: str) -> bool:
        """Whether this verifier only builds the app, and so needs none of the task's secrets."""
        return group == "build" and "verifiers" not in command + self.scripts().get("build", "")

    def builds(self) -> list[str]:
        """The commands that build the app with none of the task's secrets, unless a launch does."""
        named = [command for group, command in self.spec.verifiers if group == "build"]
        # One that is among the verifiers checks the repo, and then runs the repo's own build.
        if not all(self.is_plain_build("build", command) for command in named):
            named = ["npm run build"] if "build" in self.scripts() else []
        launch = "\n".join(self.spec.launch)
        return [
            command
            for command in named
            if self.is_plain_build("build", command) and f"{command} &&" not in launch
        ]

    def scripts(self) -> dict[str, str]:
        """The npm scripts that the task came with."""
        return dict(_manifest(self.original).get("scripts", {}))

    def set_scripts(self, repo: Path, scripts: dict[str, str]) -> None:
        """The package also gets its own name back: Node would import it in place of a library
        whose name it took. No program may be running in this copy."""
        original, manifest, path = _manifest(self.original), _manifest(repo), repo / "package.json"
        wanted = {"name": original.get("name"), "scripts": scripts or None}
        if original and not (manifest and all(manifest.get(k) == v for k, v in wanted.items())):
            fields = ((manifest or original) | wanted).items()
            remove_tree(path)
            path.write_text(json.dumps({k: v for k, v in fields if v is not None}))

    def freeze_npm(self, repo: Path) -> list[Mount]:
        """Read-only mounts of all that decides what a verifier such as `npm test` runs."""
        if not _manifest(self.original):
            return []
        self.set_scripts(repo, self.scripts())
        (repo / ".npmrc").touch()
        mounts = [Mount(repo / name, f"{REPO}/{name}") for name in ("package.json", ".npmrc")]
        return mounts if self._packages else [*mounts, Mount(None, f"{REPO}/node_modules")]

    def _copy_sources(self) -> None:
        source = self.task.folder / "repo"

        def left_out(folder: str, names: list[str]) -> list[str]:
            hidden = (*_SECRETS, *_BUILT) if Path(folder) == source else ()
            return [name for name in names if name in hidden or is_clutter(name)]

        try:
            shutil.copytree(source, self.original, symlinks=True, ignore=left_out)
            # The task's own files may be read-only, as in a package.
            subprocess.run(["chmod", "-R", "u+w", self.original], check=True)
        except (OSError, subprocess.CalledProcessError) as error:
            raise Abort(f"repo/ could not be copied: {str(error)[:300]}") from None

    def _share_packages(self) -> None:
        """Installed packages are most of a repo's bytes, so copies mount them."""
        installed, shared = self.original / "node_modules", self.root / "node_modules"
        if not self.sandbox.confines or installed.is_symlink() or not installed.is_dir():
            return
        installed.rename(shared)
        installed.mkdir()
        self._packages = [Mount(shared, f"{REPO}/node_modules")]
        for name in _CACHES:
            with suppress(FileExistsError):
                (shared / name).mkdir()
            self._packages.append(Mount(None, f"{REPO}/node_modules/{name}", writable=True))


def _size_of(folder: Path) -> int:
    places = (f"{top}/{name}" for top, below, names in os.walk(folder) for name in below + names)
    return sum(size_on_disk(os.lstat(place)) for place in places)


def _manifest(repo: Path) -> dict[str, dict[str, str]]:
    path = repo / "package.json"
    with suppress(OSError, ValueError, RecursionError):
        if path.is_file() and not path.is_symlink() and path.stat().st_size < LARGEST_PATCH:
            manifest = json.loads(path.read_bytes())
            if isinstance(manifest, dict) and isinstance(manifest.get("scripts", {}), dict):
                return manifest
    return {}
