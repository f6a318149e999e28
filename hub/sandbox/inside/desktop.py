"""What a script needs beside a desktop: waits that last long enough, and none of the agent's code.

The dataset's rewards press ctrl+s, sleep for a second, and read the file. On a busy machine that
would read the file as it was before, so a sleep also lasts until the desktop is quiet.
"""

from __future__ import annotations

import os
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from importlib.machinery import FileFinder, ModuleSpec, PathFinder

from .events import CONFIG, note, wrap

# Every script would pay for importing typing.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_AGENTS_FOLDERS = ("/home/user/", "/tmp/")
#: Seconds. A shorter sleep is the pause between two keys.
_SHORTEST_WAIT = 0.1


class _PyautoguiFinder:
    """Rewards catch what it raises, and go on to score a file that was not saved."""

    def find_spec(self, name: str, *_: object, **__: object) -> ModuleSpec | None:
        def execute(original: Callable[[Any], None], module: Any) -> None:
            _send_input(original, module)
            # Its stop for a person in panic, which an agent could set off.
            module.FAILSAFE = False
            for function in ("hotkey", "press", "keyDown", "keyUp"):
                wrap(module, function, _send_input)

        spec = PathFinder.find_spec(name) if name == "pyautogui" else None
        if spec:
            wrap(spec.loader, "exec_module", execute)
        return spec


def install() -> None:
    # What it starts may outlive it, and is no script.
    for name in ("CUA_TASK", "PYTHONPATH"):
        os.environ.pop(name, None)
    # pyautogui does without this, which ends the program where Python has no Tk.
    sys.modules["mouseinfo"] = None  # type: ignore[assignment]
    sys.meta_path.insert(0, _PyautoguiFinder())
    wrap(time, "sleep", _sleep)
    if CONFIG["desktop"]["after_agent"]:
        wrap(subprocess.Popen, "wait", _then_settle)
        wrap(os, "system", _then_settle)
        wrap(sys, "excepthook", _crash)
        sys.path_hooks.insert(0, _no_modules)
        for folder in list(filter(_is_agents, sys.path_importer_cache)):
            del sys.path_importer_cache[folder]


def _settle() -> None:
    with suppress(OSError):
        os.write(CONFIG["desktop"]["line"], b"?")
        os.read(CONFIG["desktop"]["line"], 1)


def _sleep(original: Callable[[float], None], seconds: float) -> None:
    original(seconds)
    if seconds >= _SHORTEST_WAIT:
        _settle()


def _then_settle(original: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    """The program may have been xdotool."""
    had_ended = getattr(args[0], "returncode", None) is not None
    result = original(*args, **kwargs)
    if not had_ended:
        _settle()
    return result


def _send_input(original: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    try:
        return original(*args, **kwargs)
    except BaseException as error:
        note("input_failed", f"{type(error).__name__}: {error}"[:200])
        raise


def _crash(original: Callable[..., None], kind: type, error: BaseException, trace: Any) -> None:
    original(kind, error, trace)
    if isinstance(error, FileNotFoundError) and str(error.filename).startswith(_AGENTS_FOLDERS):
        note("crashed", "absent")


def _is_agents(folder: str) -> bool:
    path = os.path.abspath(folder) + "/"
    return path.startswith(_AGENTS_FOLDERS) and not path.startswith(
        tuple(f"{each}/" for each in CONFIG["keep"])
    )


def _no_modules(folder: str) -> FileFinder:
    if not _is_agents(folder):
        raise ImportError
    return FileFinder(os.devnull)
