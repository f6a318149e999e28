"""The page runtime: the modules in static/runtime, as scripts/build-runtime has bundled them.

It is a classic script because it has to run before the app's own, and a module would be deferred.
"""

import hashlib
from functools import cache

from hub.catalog import RESOURCES


@cache
def runtime_script(entry: str = "main.js") -> bytes:
    """`foreign.js` is the entry for a page that the hub does not serve."""
    return (RESOURCES / "static" / "dist" / entry).read_bytes()


@cache
def runtime_version() -> str:
    return hashlib.sha256(runtime_script()).hexdigest()[:12]
