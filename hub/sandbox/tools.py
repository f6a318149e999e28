"""The folder that a task's scripts find at `TOOLS`: the watch, the shims and the judge."""

import compileall
import shlex
import shutil
import sys
from pathlib import Path

from hub.sandbox.bubblewrap import PACKAGE
from hub.sandbox.shims import NOTE_THE_CALL, SHELL_SHIMS, SHIMS
from hub.sandbox.view import TOOLS

#: The source of `reward_judge`, as rewards import it.
JUDGE_MODULE = f"""from cua_inside.judge import load
globals().update(load("{TOOLS}/judge.py"))
"""


def write_tools(folder: Path, judge: bytes | None) -> None:
    library, programs = folder / "lib", folder / "bin"
    inside = Path(__file__).with_name("inside")
    shutil.copytree(inside, library / "cua_inside", ignore=shutil.ignore_patterns("launcher"))
    shutil.copy(inside / "sitecustomize.py", library)
    (library / "reward_judge.py").write_text(JUDGE_MODULE)
    # Scripts cannot write here, so each of them would compile these again.
    compileall.compile_dir(library, quiet=2)
    (library / "hub").symlink_to(PACKAGE)
    programs.mkdir()
    python = f'exec {shlex.quote(sys.executable)} "$@"'
    scripts = dict.fromkeys(SHIMS, NOTE_THE_CALL) | SHELL_SHIMS
    for name, body in (scripts | {"python": python, "python3": python}).items():
        (programs / name).write_text(f"#!/bin/sh\n{body}\n", encoding="utf-8")
        (programs / name).chmod(0o755)
    if judge is not None:
        (folder / "judge.py").write_bytes(judge)
