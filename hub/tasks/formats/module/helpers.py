"""Finding the modules that a task imports from the folders above its own."""

import ast
import site
import sys
from collections.abc import Iterator, Mapping
from importlib.machinery import PathFinder
from pathlib import Path

from hub.errors import BadInput
from hub.tasks.sources import files_of, parse, read_script


def find_helpers(folder: Path, files: Mapping[str, Path], root: Path) -> dict[str, Path]:
    """Their files, by the name that each takes in the task's copy. The nearest folder wins.

    The search ends at `root`. A task that was named by itself has the folder that it is in.
    """
    folder = folder.absolute()
    above = [each for each in folder.parents if each.is_relative_to(root.absolute())]
    above = above or [folder.resolve().parent]
    seen = {name.partition("/")[0].removesuffix(".py") for name in files} | {"hub"}
    helpers: dict[str, Path] = {}
    unread = list(files.items())
    while unread:
        for name in sorted(set(_imports(*unread.pop())) - seen):
            seen.add(name)
            if name in sys.stdlib_module_names or PathFinder.find_spec(
                name, site.getsitepackages()
            ):
                continue
            found = next(filter(None, (_module(name, each, folder) for each in above)), {})
            helpers |= found
            unread += found.items()
    return helpers


def _imports(name: str, path: Path) -> Iterator[str]:
    if not name.endswith(".py"):
        return
    try:
        tree = parse(name, read_script(path))
    except BadInput:
        return  # It says so when it runs.
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            yield node.module.partition(".")[0]


def _module(name: str, parent: Path, task: Path) -> dict[str, Path]:
    package, single = parent / name, parent / f"{name}.py"
    is_package = (package / "__init__.py").is_file() and not task.is_relative_to(package)
    path = package if is_package else single
    if not path.exists():
        return {}
    if not path.resolve().is_relative_to(parent.resolve()):
        raise BadInput(f"{path.name} is a link that points outside the task set")
    if is_package:
        return {f"{name}/{inner}": file for inner, file in files_of(package).items()}
    return {single.name: single}
