"""Giving a script its own /tmp and home: with bubblewrap, or by rewriting its paths."""

import compileall
import os
import shlex
import shutil
import site
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from hub.errors import BadInput, Unavailable
from hub.tasks.model import BUNDLE, HOME, TOOLS
from hub.tasks.scripts.programs import SHELL_SHIMS, SHIMS
from hub.tasks.scripts.sources import parse, read_script, script_bytes

IsolationMode = Literal["auto", "bubblewrap", "rewrite"]

#: The folders that each rollout has to itself: where scripts see them, and their real names.
PRIVATE = {"/tmp": "tmp", HOME: "home", "/root": "root", BUNDLE: "bundle", "/cua/log": "log"}

#: The source of `reward_judge`, as rewards import it.
JUDGE_MODULE = f"""from cua_inside.judge import load
globals().update(load("{TOOLS}/judge.py"))
"""

_PACKAGE = Path(__file__).parents[2]
_SYSTEM = ("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/etc", "/nix/store")
_SHIM = """#!/bin/sh
IFS='\t'
printf '%s\\t%s\\n' "${0##*/}" "$*" >> "$CUA_TASK_LOG/launches"
"""


class Isolation:
    """What all of a run's scripts share: the helpers in `tools`, and the way they are confined."""

    def __init__(self, scratch: Path, mode: IsolationMode, judge: Path | None) -> None:
        self.tools = scratch / "tools"
        self.has_judge = judge is not None
        self._write_tools(judge)
        self.python_folders = _python_folders()
        self._bwrap = shutil.which("bwrap") or "bwrap"
        self._proc = ["--proc", "/proc"]
        self._obstacle = None if mode == "rewrite" else self._try_bubblewrap(scratch)
        if mode == "bubblewrap" and self._obstacle:
            raise Unavailable(f"bubblewrap does not work here: {self._obstacle}")
        self.sandboxed = mode != "rewrite" and not self._obstacle

    def __str__(self) -> str:
        if self.sandboxed:
            return "Scripts run in bubblewrap."
        cause = f" (bubblewrap: {self._obstacle})" if self._obstacle else ""
        return (
            f"Scripts run with their paths rewritten{cause}. "
            "This is no security boundary: run only tasks that you trust."
        )

    def rewrites(self, root: Path) -> dict[str, str]:
        """The paths that a script's own have to be turned into. A sandbox needs none."""
        if self.sandboxed:
            return {}
        return {seen: str(root / name) for seen, name in PRIVATE.items()} | {TOOLS: str(self.tools)}

    def confine(self, argv: Sequence[str], root: Path) -> list[str]:
        return [*self._sandbox(root), *argv] if self.sandboxed else list(argv)

    def _sandbox(self, root: Path) -> list[str]:
        # The network is shared, to reach the hub. The user's own files are simply not there.
        argv = [self._bwrap, "--unshare-all", "--share-net", "--cap-drop", "ALL", "--dev", "/dev"]
        argv += self._proc
        for seen, name in PRIVATE.items():
            argv += ["--bind", str(root / name), seen]
        # After the private folders, since Python is often installed under one of them.
        for folder in (*_SYSTEM, os.path.realpath("/etc/resolv.conf"), *self.python_folders):
            argv += ["--ro-bind-try", folder, folder]
        return [*argv, "--ro-bind", str(self.tools), TOOLS, "--chdir", HOME, "--"]

    def _try_bubblewrap(self, scratch: Path) -> str | None:
        """What keeps it from working: many containers and CI machines forbid namespaces."""
        if not os.path.isabs(self._bwrap):
            return "bwrap is not installed"
        root = scratch / "trial"
        for name in PRIVATE.values():
            (root / name).mkdir(parents=True)
        # Docker forbids a new /proc even where it allows the rest, and scripts can do without.
        for self._proc in (["--proc", "/proc"], []):
            argv = [*self._sandbox(root), sys.executable, "-S", "-c", ""]
            trial = subprocess.run(argv, capture_output=True, text=True, errors="replace")
            if trial.returncode == 0:
                return None
        return trial.stderr.strip().rpartition("\n")[2] or f"exit code {trial.returncode}"

    def _write_tools(self, judge: Path | None) -> None:
        library, programs = self.tools / "lib", self.tools / "bin"
        inside = Path(__file__).with_name("inside")
        shutil.copytree(inside, library / "cua_inside")
        shutil.copy(inside / "sitecustomize.py", library)
        (library / "reward_judge.py").write_text(JUDGE_MODULE)
        # Scripts cannot write here, so each of them would compile these again.
        compileall.compile_dir(library, quiet=2)
        (library / "hub").symlink_to(_PACKAGE)
        programs.mkdir()
        python = f'#!/bin/sh\nexec {shlex.quote(sys.executable)} "$@"\n'
        scripts = dict.fromkeys(SHIMS, _SHIM) | {"python": python, "python3": python}
        scripts |= {name: f"#!/bin/sh\n{body}\n" for name, body in SHELL_SHIMS.items()}
        for name, script in scripts.items():
            (programs / name).write_text(script, encoding="utf-8")
            (programs / name).chmod(0o755)
        if judge is not None:
            if not judge.is_file():
                raise BadInput(f"the judge {judge} is not a file")
            source = read_script(judge)
            parse(str(judge), source)
            if "call_" not in source:
                raise BadInput(f"the judge {judge} does not define call_llm_judge")
            (self.tools / "judge.py").write_bytes(script_bytes(source))


def _python_folders() -> list[str]:
    folders = [sys.prefix, sys.base_prefix, str(_PACKAGE), *site.getsitepackages()]
    if site.ENABLE_USER_SITE:
        folders.append(site.getusersitepackages())
    # A virtual environment may reach its interpreter through a link in a third place.
    program = Path(sys.executable)
    while program.is_symlink():
        program = program.parent / program.readlink()
        folders.append(str(program.parent))
    paths = {
        Path(form(folder)) for folder in folders for form in (os.path.abspath, os.path.realpath)
    }
    paths = {path for path in paths if str(path) not in ("/", *PRIVATE)}
    covering = paths | set(map(Path, _SYSTEM))
    return sorted(str(path) for path in paths if covering.isdisjoint(path.parents))
