"""Keeps a released module importable after it has moved.

A package lists its old modules, and nothing is loaded until one of them is imported:

    keep_old_modules(__name__, rig=Moved("hub.tasks.scripts.rig", Options="RunOptions"))
"""

import sys
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any


class Moved:
    """The modules that now hold an old one's names, and the new name of each that was renamed."""

    def __init__(self, *modules: str, **renamed: str) -> None:
        self._modules, self._renamed = modules, renamed

    def create_module(self, spec: ModuleSpec) -> None:
        """Python's plain module will do."""

    def exec_module(self, module: ModuleType) -> None:
        homes = [import_module(name) for name in self._modules]
        if len(homes) == 1 and not self._renamed:
            sys.modules[module.__name__] = homes[0]
            return
        names: dict[str, Any] = {}
        for home in reversed(homes):
            names |= {name: value for name, value in vars(home).items() if name[:2] != "__"}
        vars(module).update(names, **{old: names[new] for old, new in self._renamed.items()})


class _Finder:
    def __init__(self) -> None:
        self.moved: dict[str, Any] = {}

    def find_spec(self, name: str, *_: object, **__: object) -> ModuleSpec | None:
        return ModuleSpec(name, self.moved[name]) if name in self.moved else None


_finder = _Finder()
# First, or the files of a moved package would be loaded again under their old names.
sys.meta_path.insert(0, _finder)


def keep_old_modules(package: str, /, **modules: Moved) -> None:
    _finder.moved |= {f"{package}.{name}": moved for name, moved in modules.items()}
