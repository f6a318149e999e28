"""A diff of any kind between two stored states, as JSON text."""

from typing import Any

from hub.catalog import App
from hub.errors import BadInput, TooLarge
from hub.state.codec import EMPTY, dumps, loads, members
from hub.state.comparing import ABSENT, calmed, same
from hub.state.diff import fits_by_position, flat_diff, items_diff, patch_diff
from hub.state.legacy import legacy_diff
from hub.state.outline import outlines

DIFF_KINDS = ("flat", "items", "patch", "deep", "legacy", "none")


def check_kind(kind: str) -> str:
    if kind not in DIFF_KINDS:
        raise BadInput(f"unknown diff {kind!r}: use one of {', '.join(DIFF_KINDS)}")
    return kind


def diff_text(kind: str, baseline: bytes, current: bytes, app: App) -> bytes:
    if kind == "none":
        return b"null"
    if baseline == current:
        return b"[]" if kind == "patch" else EMPTY
    if kind in ("flat", "legacy") and not app.volatile:
        is_flat = kind == "flat" or app.legacy.diff == "flat"
        old, new = outlines(baseline, current, open_objects=is_flat)
    else:
        old, new = changed_members(baseline, current)
    match kind:
        case "items":
            return dumps(items_diff(old, new, app.volatile))
        case "patch":
            return dumps(patch_diff(old, new, app.volatile))
        case "legacy":
            return dumps(legacy_diff(app.legacy.diff, old, new, app.volatile))
        case "deep":
            return dumps(_deep_diff(old, calmed(old, new, app.volatile)))
        case _:
            return dumps(flat_diff(old, new, app.volatile))


def changed_members(before: bytes, after: bytes) -> tuple[dict[str, Any], dict[str, Any]]:
    """Both states, parsed, less the top-level members whose text is the same: usually most."""
    old, new = members(before), members(after)
    return (
        {key: loads(text) for key, text in old.items() if new.get(key) != text},
        {key: loads(text) for key, text in new.items() if old.get(key) != text},
    )


def changed_keys(before: bytes, after: bytes, app: App) -> list[str]:
    """The top-level keys that differ by more than their volatile paths."""
    old, new = changed_members(before, after)
    new = calmed(old, new, app.volatile)
    return [key for key in old | new if not same(old.get(key, ABSENT), new.get(key, ABSENT))]


def same_state(one: bytes | None, other: bytes | None) -> bool:
    if one is None or other is None or one == other:
        return one == other
    return same(*changed_members(one, other))


def _deep_diff(old: dict[str, Any], new: dict[str, Any]) -> dict[str, Any]:
    from deepdiff import DeepDiff  # Slow to import, and rarely asked for.

    if not fits_by_position(old, new):
        raise TooLarge("a deep diff of these states would be too large: use diff=items")
    tree = DeepDiff(
        _whole_floats_as_ints(old),
        _whole_floats_as_ints(new),
        verbose_level=2,
        threshold_to_diff_deeper=0,
        ignore_private_variables=False,
        # Its search for moved elements takes true for 1.
        zip_ordered_iterables=True,
    ).to_dict()
    for change in tree.get("type_changes", {}).values():
        change.update(old_type=change["old_type"].__name__, new_type=change["new_type"].__name__)
    return dict(tree)


def _whole_floats_as_ints(value: Any) -> Any:
    if type(value) is dict:
        return {key: _whole_floats_as_ints(item) for key, item in value.items()}
    if type(value) is list:
        return [_whole_floats_as_ints(item) for item in value]
    return int(value) if type(value) is float and value.is_integer() else value
