"""Runs a task's script in a fork of the launcher, as a new Python would run it."""

import atexit
import builtins
import gc
import io
import os
import re
import runpy
import sys
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from importlib import import_module, invalidate_caches
from importlib.machinery import SourceFileLoader
from types import ModuleType

from .. import paths, prints, stepped, watch

#: The launcher's own, which must not be collected while it runs.
_MAIN = sys.modules["__main__"]
_loaded: set[str] = set()
_packages: set[str] = set()


def load(modules: Sequence[str], *, rewrites: bool) -> None:
    if rewrites:
        # Some modules keep their own name for `open` as they are imported.
        paths.install()
    for name in ("..templates", "..judge", "encodings.idna", *modules):
        # A script that needs it will say so.
        with suppress(ImportError):
            import_module(name, __package__)
    with suppress(ImportError):
        stepped.import_time_machine()
    # Each fork would otherwise compile these again.
    for pattern in (*prints.PATTERNS, *paths.PATTERNS):
        re.compile(pattern)
    _loaded.update(sys.modules)
    _packages.update(name.partition(".")[0] for name in _loaded)


def run_if_able(argv: list[str], env: dict[str, str]) -> None:
    """Returns only if the command needs a process of its own."""
    match argv:
        case [sys.executable, "-P", "-m", module, *arguments]:
            first, script, run = [], module, partial(_run_module, module)
            folders = [each for each in arguments if os.path.isdir(each)]
        case [sys.executable, script, *arguments] if script.endswith(".py") and script[0] != "-":
            if not os.path.isfile(script):
                return
            first = folders = [os.path.dirname(os.path.realpath(script))]
            run = partial(_run_file, os.path.join(os.getcwd(), script))
        case _:
            return
    # A task's own `calendar.py` goes before the library's, which is imported here already.
    if any(name.removesuffix(".py") in _packages for each in folders for name in os.listdir(each)):
        return
    sys.argv, sys.orig_argv = [script, *arguments], argv
    sys.path[:0] = [*first, *filter(None, env.get("PYTHONPATH", "").split(":"))]
    _start_afresh(env)
    code = _exit_code(run)
    try:
        _finish()
    finally:
        os._exit(code)


def _start_afresh(env: dict[str, str]) -> None:
    os.environ.clear()
    os.environ.update(env)
    time.tzset()
    invalidate_caches()
    for number, name in enumerate(("stdin", "stdout", "stderr")):
        old, raw = getattr(sys, name), io.FileIO(number, "w" if number else "r", closefd=False)
        raw.name = f"<{name}>"
        buffer = raw if number else io.BufferedReader(raw)
        stream = io.TextIOWrapper(buffer, old.encoding, old.errors, "\n", write_through=True)
        stream.mode = old.mode  # type: ignore[misc]
        vars(sys).update({name: stream, f"__{name}__": stream})
    sys.modules["__main__"] = ModuleType("__main__")
    # A task module has the same file under the package's own name.
    for package in ("cua_inside", "hub.sandbox.inside"):
        if events := sys.modules.get(f"{package}.events"):
            events.read_config()
    watch.install()


def _run_file(path: str) -> None:
    names = vars(sys.modules["__main__"])
    loader = SourceFileLoader("__main__", path)
    names.update(__file__=path, __cached__=None, __loader__=loader, __builtins__=builtins)
    exec(compile(loader.get_data(path), path, "exec", dont_inherit=True), names)


def _run_module(name: str) -> None:
    sys.modules.pop(name, None)
    runpy.run_module(name, run_name="__main__", alter_sys=True)


def _exit_code(run: Callable[[], None]) -> int:
    try:
        run()
    except SystemExit as leaving:
        if leaving.code is None or isinstance(leaving.code, int):
            return (leaving.code or 0) & 255
        print(leaving.code, file=sys.stderr)
        return 1
    except BaseException as error:
        trace = error.__traceback__
        while trace and trace.tb_frame.f_globals is globals():
            trace = trace.tb_next
        sys.excepthook(type(error), error.with_traceback(trace), trace)
        return 1
    return 0


def _finish() -> None:
    """What Python does as it exits, but for taking apart the modules that were here before."""
    threading._shutdown()  # type: ignore[attr-defined]
    atexit._run_exitfuncs()
    _flush()
    for name in sys.modules.keys() - _loaded | {"__main__"}:
        sys.modules.pop(name, None)
    gc.collect()
    _flush()


def _flush() -> None:
    """Scripts leave files open. The launcher's own objects are frozen, and are not listed."""
    files = [each for each in gc.get_objects() if issubclass(type(each), io.IOBase)]
    for file in (*files, sys.stdout, sys.stderr):
        with suppress(Exception):
            file.flush()
