"""The diff shapes of the apps' own servers, over the top-level keys that differ."""

from collections.abc import Iterable
from typing import Any

from hub.catalog import LegacyDiff
from hub.state.comparing import ABSENT, calmed, same
from hub.state.diff import Diff, flat_diff, sides


def legacy_diff(
    shape: LegacyDiff, old: dict[str, Any], new: dict[str, Any], volatile: Iterable[str] = ()
) -> Diff:
    if shape == "flat":
        return flat_diff(old, new, volatile)
    compared = calmed(old, new, volatile)
    keys = old | new if shape in ("top_old_new", "top_from_to") else new
    return {
        key: _entry(shape, old.get(key, ABSENT), new.get(key, ABSENT))
        for key in keys
        if not same(old.get(key), compared.get(key)) or (key in old) != (key in compared)
    }


def _entry(shape: LegacyDiff, old: Any, new: Any) -> dict[str, Any]:
    match shape:
        case "top_added_modified":
            falsy_in_javascript = old is ABSENT or old in (None, False, "")
            return {"added" if falsy_in_javascript else "modified": new}
        case "top_added_modified_by_presence":
            return {"added" if old is ABSENT else "modified": new}
        case "top_modified_only":
            return {"modified": new}
        case "top_added_or_old_new" if old is ABSENT:
            return {"added": new}
        case "top_from_to":
            return sides(old, new, ("from", "to"))
        case _:
            return sides(old, new)
