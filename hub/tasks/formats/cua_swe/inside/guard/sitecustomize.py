"""Loaded into each Python of a verifier, so that the agent's code cannot end it as a pass.

Nothing is told of a `SystemExit` that reaches the top, so this runs the program itself, at the
moment when Python announces that it is about to.
"""

import json
import os
import runpy
import sys
import traceback
from collections.abc import Iterable
from importlib.util import find_spec
from types import FrameType
from typing import Any

_exit, _pid = os._exit, os.getpid()
_known: dict[str, Any] = {}


def _owner_of(file: str) -> str:
    name = os.path.relpath(file, _known["repo"])
    if name.startswith("../") or {"node_modules", "site-packages"} & {*name.split("/")}:
        return "library"
    if name.startswith("verifiers/") or name in _known["checks"]:
        return "verifier"
    return "repo" if name in _known["unchanged"] else "agent"


def _code_for(code: Any, innermost_first: Iterable[tuple[FrameType, int]]) -> Any:
    for frame, _ in innermost_first:
        owner = "library" if (file := frame.f_code.co_filename)[:1] == "<" else _owner_of(file)
        if owner == "agent" and os.getpid() == _pid:
            os.write(2, f"{file} ended the verifier before it had finished\n".encode())
            return 1
        if owner == "verifier":
            break
    return code


def _entry(event: str, what: str) -> str:
    if event == "cpython.run_module" and (spec := find_spec(what.partition(".")[0])):
        folders = spec.submodule_search_locations
        return f"{next(iter(folders))}/__main__.py" if folders else str(spec.origin)
    return what if event == "cpython.run_file" else os.__file__


def _hear(event: str, arguments: tuple[Any, ...]) -> None:
    if event not in ("cpython.run_file", "cpython.run_module", "cpython.run_command"):
        return
    (what,) = arguments
    # A program of the repo's that a verifier starts may end as it likes.
    if _owner_of(_entry(event, what)) in ("agent", "repo"):
        return
    vars(os)["_exit"] = lambda status: _exit(
        _code_for(status, traceback.walk_stack(sys._getframe()))
    )
    main = vars(sys.modules["__main__"])
    try:
        if event == "cpython.run_file":
            main["__file__"] = what
            with open(what, "rb") as file:
                exec(compile(file.read(), what, "exec"), main)
        elif event == "cpython.run_module":
            runpy._run_module_as_main(what)  # type: ignore[attr-defined]
        else:
            exec(what, main)
    except SystemExit as leaving:
        sys.exit(_code_for(leaving.code, [*traceback.walk_tb(leaving.__traceback__)][::-1]))
    sys.exit()


if __name__ == "sitecustomize":
    with open(os.environ["CUA_SWE_GUARD"], "rb") as _file:
        _known.update(json.load(_file))
    sys.addaudithook(_hear)
