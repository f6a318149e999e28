"""An app's logic.py: `view(world)` and `act(world, input)`, called on JSON text."""

import hashlib
import importlib.util
import json
import os
import sys
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

from hub.errors import BadInput
from hub.state import codec


class Logic:
    """Each call parses the world anew, so no call can spoil another's."""

    def __init__(self, module: ModuleType) -> None:
        self._module = module

    def view(self, world: bytes) -> bytes:
        return _text(self._module.view(codec.loads(world)))

    def act(self, world: bytes, sent: bytes) -> bytes:
        after = self._module.act(codec.loads(world), codec.loads(sent))
        if not isinstance(after, dict):
            raise TypeError(f"act returned {type(after).__name__}: return the next world, a dict")
        return _text(after)


@cache
def load_logic(path: Path) -> Logic:
    """Runs the file, as a package, so that it can import its neighbours: `from . import rules`."""
    name = "cua_hub_logic_" + hashlib.sha256(os.fsencode(path.absolute())).hexdigest()[:16]
    folders = [str(path.parent)]
    spec = importlib.util.spec_from_file_location(name, path, submodule_search_locations=folders)
    assert spec is not None
    assert spec.loader is not None
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    # The hub only reads an app's folder.
    wrote_bytecode, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    try:
        spec.loader.exec_module(module)
    except (Exception, SystemExit) as error:
        raise BadInput(f"cannot load {path}: {type(error).__name__}: {error}") from error
    finally:
        sys.dont_write_bytecode = wrote_bytecode
    for function in ("view", "act"):
        if not callable(getattr(module, function, None)):
            raise BadInput(f"{path} has no {function}: define view(world) and act(world, input)")
    return Logic(module)


def _text(value: Any) -> bytes:
    """By the standard library, which refuses NaN and sets where faster encoders change them."""
    return json.dumps(value, allow_nan=False, separators=(",", ":")).encode()
