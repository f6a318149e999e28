"""The changes that come from looking around or from an app's own bookkeeping: catalog data."""

import re
from collections.abc import Iterable, Mapping
from itertools import product

from hub.catalog import App, app_name
from hub.client.paths import Paths
from hub.errors import BadInput


def incidental_paths(name: str, catalog: Mapping[str, App]) -> list[str]:
    """A stand-in and the app that it stands in for have one form of state, and share theirs."""
    names = {app_name(name)}
    names |= {app.name for app in catalog.values() if names & set(map(app_name, app.aliases))}
    for app in catalog.values():
        if app.stands_in_for and names & (pair := {app.name, app_name(app.stands_in_for)}):
            names |= pair
    apps = [app for app in catalog.values() if app.name in names]
    paths = [path for app in apps for path in app.incidental]
    try:
        Paths(paths)
    except BadInput as error:
        raise BadInput(f"in the catalog's `incidental` for {name}, {error}") from None
    volatile = [path for app in apps for written in app.volatile for path in _spellings(written)]
    return list(dict.fromkeys([*paths, *volatile]))


def incidental_in(
    default: Mapping[str, object], name: str, catalog: Mapping[str, App], learnt: Iterable[str]
) -> list[str]:
    """For a person to read: those under the keys that this app's default has."""
    paths = dict.fromkeys([*incidental_paths(name, catalog), *learnt])
    return [path for path in paths if re.split(r"[.\[]", path)[0] in (*default, "*", "")]


def _spellings(volatile: str) -> list[str]:
    """In a volatile path, a step is a key or an index alike."""
    first, *steps = volatile.split(".")
    ways = [(f".{s}", f"[{s}]") if s == "*" or s.isdigit() else (f".{s}",) for s in steps]
    return [first + "".join(way) for way in product(*ways)]
