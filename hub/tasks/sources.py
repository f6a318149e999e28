"""Reading and importing the files of a task."""

import ast
import json
import os
import re
import sys
import threading
import warnings
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType

from hub.errors import BadInput, describe

SCRIPT_SUFFIXES = (".py", ".sh")
_DRAFT = re.compile(r".*~|\.#.*|\..*\.(sw[a-p]|new)|\.mock-states")
#: The files that show a folder to be a report, a run's traces, a cache or a virtual environment.
_OUTPUTS = (("report.json", "exclude.txt"), (".lock",), ("run.json", "index.html"),
            ("CACHEDIR.TAG",), ("pyvenv.cfg",))  # fmt: skip
_IMPORTING = threading.RLock()


def is_clutter(name: str) -> bool:
    """Files that an operating system or a tool left behind, such as macOS's `._*`."""
    return name.startswith("._") or name in ("__MACOSX", "__pycache__", ".DS_Store", ".git")


def files_of(folder: Path) -> dict[str, Path]:
    """A task's files by their path inside it. A link that leads out of it is an error."""
    files = {}
    for path in sorted(folder.rglob("*")):
        relative = path.relative_to(folder)
        if any(map(is_clutter, relative.parts)):
            continue
        if path.is_symlink() and not path.resolve().is_relative_to(folder.resolve()):
            raise BadInput(f"{relative} is a link that points outside the task's folder")
        if path.is_file():
            files[relative.as_posix()] = path
    return files


def entries_of(folder: Path) -> Iterator[Path]:
    """Without what `is_aside`, editors' drafts, and what a command that was run here wrote."""
    return (path for path in own_entries(folder) if not is_aside(path.name))


def is_aside(name: str) -> bool:
    """Stored fingerprints have these apart from a task's other files, or not at all."""
    return name.startswith(".") or name.endswith(("-report", ".traces"))


def own_entries(folder: Path) -> Iterator[Path]:
    """Without editors' drafts, tools' caches, and what a command that was run here wrote."""
    names = set(os.listdir(folder))
    for name in sorted(names):
        run = re.sub(r"\.(jsonl|run\.json)$", "", name)
        is_results = not names.isdisjoint((f"{run}.traces", f"{run}.run.json"))
        is_draft = _DRAFT.fullmatch(name)
        if not (is_clutter(name) or is_results or is_draft or _is_output(folder / name)):
            yield folder / name


def _is_output(folder: Path) -> bool:
    return is_aside(folder.name) and any(
        all(os.path.exists(folder / name) for name in names) for names in _OUTPUTS
    )


def read_script(path: Path) -> str:
    """The text, with newlines for line endings. `script_bytes` restores what is not UTF-8."""
    data = path.read_bytes()
    try:
        return data.decode(json.detect_encoding(data), "surrogateescape").replace("\r\n", "\n")
    except UnicodeDecodeError as error:
        raise BadInput(f"{path.name} is not valid {error.encoding}: save it as UTF-8") from None


def script_bytes(text: str) -> bytes:
    return text.encode(errors="surrogateescape")


def parse(name: str, text: str) -> ast.Module:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(script_bytes(text), name)
    except SyntaxError as error:
        raise BadInput(f"{name} does not parse: {error.msg} (line {error.lineno})") from None
    except (ValueError, RecursionError, MemoryError) as error:
        raise BadInput(f"{name} does not parse: {describe(error)}") from None


def defines(name: str, text: str, function: str) -> bool:
    """Whether the file has that top-level function. One that does not parse fails when it runs."""
    try:
        body = parse(name, text).body
    except BadInput:
        return f"def {function}(" in text
    kinds = ast.FunctionDef | ast.AsyncFunctionDef
    return any(isinstance(node, kinds) and node.name == function for node in body)


def import_file(path: Path, folder: Path) -> ModuleType:
    """Run a task's file as a module. It may import its neighbours; no other task will see them."""
    path, folder = path.absolute(), folder.absolute()
    module = ModuleType("_cua_task")
    module.__file__ = str(path)
    with _IMPORTING:
        before, wrote_bytecode = set(sys.modules), sys.dont_write_bytecode
        sys.modules[module.__name__] = module
        sys.path.insert(0, str(folder))
        sys.dont_write_bytecode = True
        try:
            exec(compile(script_bytes(read_script(path)), path, "exec"), vars(module))
        finally:
            sys.dont_write_bytecode = wrote_bytecode
            sys.path.remove(str(folder))
            del sys.modules[module.__name__]
            for name in set(sys.modules) - before:
                if Path(getattr(sys.modules[name], "__file__", "") or "/").is_relative_to(folder):
                    del sys.modules[name]
    return module
