"""Imports a task module in the sandbox, and writes down its apps, functions and variants."""

import inspect
import json
import os
import sys
from dataclasses import asdict
from pathlib import Path
from types import ModuleType
from typing import Any

from hub.errors import BadInput, HubError, describe
from hub.tasks.model import Variant
from hub.tasks.sources import import_file


def main() -> None:
    folder, found = Path(os.environ["CUA_BUNDLE"]), dict[str, Any]()
    sys.path.insert(0, str(folder))
    try:
        module = import_file(folder / "task.py", folder)
        found["functions"] = _functions(module)
        found["apps"] = _apps(module)
        found["variants"] = [(split, _fields(variant)) for split, variant in _variants(module)]
    except HubError as problem:
        found["problem"] = str(problem)
    except (Exception, SystemExit) as error:
        found["problem"] = f"task.py failed to load: {describe(error)}"
    Path(os.environ["CUA_LISTING"]).write_text(json.dumps(found))


def _functions(module: ModuleType) -> list[str]:
    optional = [name for name in ("golden", "solve") if callable(getattr(module, name, None))]
    for name in ("variants", "setup", "evaluate", *{"golden"}.intersection(optional)):
        function = getattr(module, name, None)
        if not callable(function) or inspect.iscoroutinefunction(function):
            raise BadInput(f"task.py must define {name}(), as a plain function")
    return optional


def _apps(module: ModuleType) -> list[str]:
    apps = getattr(module, "APPS", None)
    if not isinstance(apps, list | tuple) or not apps or not all(isinstance(a, str) for a in apps):
        raise BadInput("task.py must list the names of its apps in APPS")
    return list(apps)


def _variants(module: ModuleType) -> list[tuple[str, Variant]]:
    splits = module.variants()
    if isinstance(splits, dict) and all(isinstance(v, list | tuple) for v in splits.values()):
        pairs = [(str(split), variant) for split in splits for variant in splits[split]]
        if pairs and all(isinstance(variant, Variant) for _, variant in pairs):
            return pairs
    raise BadInput('variants() must return lists of Variant by split: {"train": [Variant(…)]}')


def _fields(variant: Variant) -> Any:
    try:
        return json.loads(json.dumps(asdict(variant)))
    except (TypeError, ValueError) as error:
        raise BadInput(f"the data of variant {variant.name!r} is not JSON: {error}") from None


if __name__ == "__main__":
    main()
