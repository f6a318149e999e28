"""What changed between two parsed states."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from hub.state.codec import dumps

Diff = dict[str, dict[str, Any]]

#: Stands for the side on which a path does not exist.
ABSENT: Any = object()


class Item(str):
    """A step into an array, already written out: `[3]` or `[id=e7]`."""

    __slots__ = ()


Steps = tuple[str, ...]
_Change = tuple[Steps, Any, Any]
_Patterns = list[list[str]]


def same(old: Any, new: Any) -> bool:
    """JSON equality: as Python's, except that `true` is not `1`."""
    return bool(old == new) and (dumps(old) == dumps(new) or _same_booleans(old, new))


def flat_diff(old: dict[str, Any], new: dict[str, Any], volatile: Iterable[str] = ()) -> Diff:
    """Dotted paths through objects; an array is reported whole."""
    return _named(list(_walk((), old, new, _split(volatile), into_arrays=False)))


def items_diff(old: dict[str, Any], new: dict[str, Any], volatile: Iterable[str] = ()) -> Diff:
    """Like `flat_diff`, but into arrays: by id where every element has its own, else by index."""
    return _named(list(_walk((), old, new, _split(volatile), into_arrays=True)))


def item_steps(old: dict[str, Any], new: dict[str, Any]) -> dict[str, Steps]:
    """The steps behind each path that `items_diff` names."""
    changes = list(_walk((), old, new, [], into_arrays=True))
    return {name: change[0] for name, change in zip(_named(changes), changes, strict=True)}


def patch_diff(old: Any, new: Any, volatile: Iterable[str] = ()) -> list[dict[str, Any]]:
    """An RFC 6902 patch. jsonpatch's own is not used: it takes `true` for `1` in arrays."""
    return list(_operations("", old, new, _split(volatile)))


def calmed(old: Any, new: Any, volatile: Iterable[str]) -> Any:
    """`new`, with the old value at each volatile path."""
    return _calmed(old, new, _split(volatile))


def sides(old: Any, new: Any, names: tuple[str, str] = ("old", "new")) -> dict[str, Any]:
    return {name: side for name, side in zip(names, (old, new), strict=True) if side is not ABSENT}


def _same_booleans(old: Any, new: Any) -> bool:
    if type(old) is dict:
        return all(_same_booleans(value, new[key]) for key, value in old.items())
    if type(old) is list:
        return all(map(_same_booleans, old, new))
    return (type(old) is bool) == (type(new) is bool)


def _split(volatile: Iterable[str]) -> _Patterns:
    return [path.split(".") for path in volatile]


def _below(patterns: _Patterns, key: object) -> _Patterns:
    """What is left of the patterns one step down. An empty one has matched."""
    return [pattern[1:] for pattern in patterns if pattern and pattern[0] in ("*", str(key))]


def _calmed(old: Any, new: Any, patterns: _Patterns) -> Any:
    if not patterns:
        return new
    if [] in patterns:
        return old
    if type(old) is dict and type(new) is dict:
        pairs = (
            (key, _calmed(old.get(key, ABSENT), new.get(key, ABSENT), _below(patterns, key)))
            for key in new | old
        )
        return {key: value for key, value in pairs if value is not ABSENT}
    if type(old) is list and type(new) is list:
        shared = enumerate(zip(old, new, strict=False))
        return [_calmed(a, b, _below(patterns, at)) for at, (a, b) in shared] + new[len(old) :]
    return new


def _differs(old: Any, new: Any, patterns: _Patterns) -> bool:
    new = _calmed(old, new, patterns)
    return old is not new and not same(old, new)


def _walk(
    path: Steps, old: Any, new: Any, patterns: _Patterns, *, into_arrays: bool
) -> Iterator[_Change]:
    if not _differs(old, new, patterns):
        return
    if type(old) is dict and type(new) is dict:
        before, after = old, new
    elif into_arrays and type(old) is list and type(new) is list:
        before, after = _keyed(old, new)
        order = [step for step in before if step in after]
        if order != [step for step in after if step in before]:
            yield (*path, Item("[order]")), _ids(old), _ids(new)
    else:
        yield path, old, new
        return
    for step in before | after:
        yield from _walk(
            (*path, step),
            before.get(step, ABSENT),
            after.get(step, ABSENT),
            patterns and _below(patterns, step),
            into_arrays=into_arrays,
        )


def _ids(items: list[Any]) -> list[Any]:
    return [item.get("id") if type(item) is dict else None for item in items]


def _keyed(old: list[Any], new: list[Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    before, after = _by_id(old), _by_id(new)
    if before is None or after is None:
        before = {Item(f"[{at}]"): item for at, item in enumerate(old)}
        after = {Item(f"[{at}]"): item for at, item in enumerate(new)}
    return before, after


def _by_id(items: list[Any]) -> dict[str, Any] | None:
    keyed: dict[str, Any] = {
        Item(f"[id={name}]"): item
        for name, item in zip(_ids(items), items, strict=True)
        if type(name) in (str, int)
    }
    return keyed if len(keyed) == len(items) else None


def _named(changes: list[_Change]) -> Diff:
    names = [_name(path, quote=False) for path, _, _ in changes]
    while len(set(names)) < len(names):
        # A quoted name can in turn collide with a key that looks like one.
        counts = Counter(names)
        quoted = [
            _name(path, quote=True) if counts[name] > 1 else name
            for name, (path, _, _) in zip(names, changes, strict=True)
        ]
        if quoted == names:
            quoted = [dumps(list(map(str, path))).decode() for path, _, _ in changes]
            return {n: sides(*change[1:]) for n, change in zip(quoted, changes, strict=True)}
        names = quoted
    return {name: sides(old, new) for name, (_, old, new) in zip(names, changes, strict=True)}


def _name(path: Steps, *, quote: bool) -> str:
    parts: list[str] = []
    for step in path:
        if isinstance(step, Item):
            parts.append(step)
        elif quote and (not step or "." in step or "[" in step):
            parts.append(f"[{dumps(step).decode()}]")
        else:
            parts.append(f".{step}" if parts else step)
    return "".join(parts)


def _operations(pointer: str, old: Any, new: Any, patterns: _Patterns) -> Iterator[dict[str, Any]]:
    if not _differs(old, new, patterns):
        return
    if old is ABSENT:
        yield {"op": "add", "path": pointer, "value": new}
    elif new is ABSENT:
        yield {"op": "remove", "path": pointer}
    elif type(old) is dict and type(new) is dict:
        for key in old | new:
            inner = f"{pointer}/{key.replace('~', '~0').replace('/', '~1')}"
            below = _below(patterns, key)
            yield from _operations(inner, old.get(key, ABSENT), new.get(key, ABSENT), below)
    elif type(old) is list and type(new) is list:
        # Setting aside the shared tail makes one insertion or removal one operation.
        end, new_end = len(old), len(new)
        while end and new_end and same(old[end - 1], new[new_end - 1]):
            end, new_end = end - 1, new_end - 1
        for at in range(min(end, new_end)):
            yield from _operations(f"{pointer}/{at}", old[at], new[at], _below(patterns, at))
        for at in reversed(range(new_end, end)):
            yield {"op": "remove", "path": f"{pointer}/{at}"}
        for at in range(end, new_end):
            yield {"op": "add", "path": f"{pointer}/{at}", "value": new[at]}
    else:
        yield {"op": "replace", "path": pointer, "value": new}
