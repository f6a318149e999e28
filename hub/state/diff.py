"""What changed between two parsed states."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from hub.state.arrays import Item, Part, aligned, by_identity, by_position
from hub.state.codec import dumps
from hub.state.comparing import ABSENT, Patterns, below, differs, patterns_of

Diff = dict[str, dict[str, Any]]
Steps = tuple[str, ...]

#: An object or array whose changes would take a diff past these limits is reported whole.
MAX_CHANGES = 200_000
#: Each change repeats its parents' keys. What names have beyond the ordinary length is limited.
ORDINARY_NAME = 256
MAX_EXCESS = 256 * 1024

_Change = tuple[Steps, Any, Any]
_Pairing = Callable[[list[Any], list[Any], Patterns], Iterable[Part]]


def flat_diff(old: dict[str, Any], new: dict[str, Any], volatile: Iterable[str] = ()) -> Diff:
    """Dotted paths through objects; an array is reported whole."""
    return _named(_Walk(old, new, volatile, None).changes)


def items_diff(old: dict[str, Any], new: dict[str, Any], volatile: Iterable[str] = ()) -> Diff:
    """Like `flat_diff`, but into arrays: by id where every element has its own, else by index."""
    return _named(_Walk(old, new, volatile, by_identity).changes)


def item_steps(old: dict[str, Any], new: dict[str, Any]) -> dict[str, Steps]:
    """The steps behind each path that `items_diff` names."""
    changes = _Walk(old, new, (), by_identity).changes
    return {name: change[0] for name, change in zip(_named(changes), changes, strict=True)}


def patch_diff(old: Any, new: Any, volatile: Iterable[str] = ()) -> list[dict[str, Any]]:
    """An RFC 6902 patch. jsonpatch's own is not used: it takes `true` for `1` in arrays."""
    return [_operation(*change) for change in _Walk(old, new, volatile, aligned).changes]


def fits_by_position(old: Any, new: Any) -> bool:
    """Whether all the changes are within the limits when arrays are compared by index."""
    return not _Walk(old, new, (), by_position).overflowed


def sides(old: Any, new: Any, names: tuple[str, str] = ("old", "new")) -> dict[str, Any]:
    return {name: side for name, side in zip(names, (old, new), strict=True) if side is not ABSENT}


class _Walk:
    """Collects the changes. With no `pairing` for their elements, arrays are not gone into."""

    def __init__(
        self, old: Any, new: Any, volatile: Iterable[str], pairing: _Pairing | None
    ) -> None:
        self.changes: list[_Change] = []
        self.overflowed = False
        self._pairing = pairing
        self._excess = 0
        if differs(old, new, patterns := patterns_of(volatile)):
            self._visit((), 0, old, new, patterns)

    def _visit(self, path: Steps, length: int, old: Any, new: Any, patterns: Patterns) -> None:
        if (parts := self._parts(old, new, patterns)) is not None:
            count, excess = len(self.changes), self._excess
            for step, before, after, inner in parts:
                if not differs(before, after, inner):
                    continue
                self._visit((*path, step), length + len(step) + 1, before, after, inner)
                if path and self._is_over(count, excess):
                    del self.changes[count:]
                    self._excess, self.overflowed = excess, True
                    break
            else:
                return
        self.changes.append((path, old, new))
        self._excess += max(length - ORDINARY_NAME, 0)

    def _is_over(self, count: int, excess: int) -> bool:
        """Whether several changes, made since these counts were taken, have passed a limit."""
        return len(self.changes) > count + 1 and (
            len(self.changes) > MAX_CHANGES or self._excess > max(MAX_EXCESS, excess)
        )

    def _parts(self, old: Any, new: Any, patterns: Patterns) -> Iterable[Part] | None:
        if type(old) is dict and type(new) is dict:
            return _members(old, new, patterns)
        if self._pairing and type(old) is list and type(new) is list:
            return self._pairing(old, new, patterns)
        return None


def _members(old: dict[str, Any], new: dict[str, Any], patterns: Patterns) -> Iterator[Part]:
    for key in old | new:
        yield key, old.get(key, ABSENT), new.get(key, ABSENT), patterns and below(patterns, key)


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


def _operation(path: Steps, old: Any, new: Any) -> dict[str, Any]:
    pointer = "".join(f"/{step.replace('~', '~0').replace('/', '~1')}" for step in path)
    if new is ABSENT:
        return {"op": "remove", "path": pointer}
    return {"op": "add" if old is ABSENT else "replace", "path": pointer, "value": new}
