"""The page runtime: the modules in static/runtime, joined into one classic script.

It has to run before the bundle's own scripts, and a module would be deferred.
"""

import hashlib
import re
from functools import cache

from hub.catalog import RESOURCES

_FOLDER = RESOURCES / "static" / "runtime"
_IMPORT = re.compile(r'^import \{[^}]*\} from "\./([\w-]+\.js)";\n', re.MULTILINE)
_EXPORT = re.compile(r"^export ", re.MULTILINE)


@cache
def runtime_script(entry: str = "main.js") -> bytes:
    """`foreign.js` is the entry for a page that the hub does not serve."""
    modules: dict[str, str] = {}

    def add(name: str) -> None:
        source = (_FOLDER / name).read_text(encoding="utf-8")
        for imported in _IMPORT.findall(source):
            if imported not in modules:
                add(imported)
        modules[name] = _EXPORT.sub("", _IMPORT.sub("", source))

    add(entry)
    return ('(() => {\n"use strict";\n' + "\n".join(modules.values()) + "})();\n").encode()


@cache
def runtime_version() -> str:
    return hashlib.sha256(runtime_script()).hexdigest()[:12]
