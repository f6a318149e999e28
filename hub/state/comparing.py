"""Whether two parsed values differ, leaving aside the catalog's volatile paths."""

from collections.abc import Iterable
from typing import Any

from hub.state.codec import dumps

#: Stands for the side on which a path does not exist.
ABSENT: Any = object()

#: Volatile paths, each as its steps.
Patterns = list[list[str]]


def same(old: Any, new: Any) -> bool:
    """JSON equality: as Python's, except that `true` is not `1`."""
    return bool(old == new) and (dumps(old) == dumps(new) or _same_booleans(old, new))


def calmed(old: Any, new: Any, volatile: Iterable[str]) -> Any:
    """`new`, with the old value at each volatile path."""
    return _calmed(old, new, patterns_of(volatile))


def patterns_of(volatile: Iterable[str]) -> Patterns:
    return [path.split(".") for path in volatile]


def below(patterns: Patterns, key: object) -> Patterns:
    """What is left of the patterns one step down. An empty one has matched."""
    return [pattern[1:] for pattern in patterns if pattern and pattern[0] in ("*", str(key))]


def _calmed(old: Any, new: Any, patterns: Patterns) -> Any:
    if not patterns:
        return new
    if [] in patterns:
        return old
    if type(old) is dict and type(new) is dict:
        pairs = (
            (key, _calmed(old.get(key, ABSENT), new.get(key, ABSENT), below(patterns, key)))
            for key in new | old
        )
        return {key: value for key, value in pairs if value is not ABSENT}
    if type(old) is list and type(new) is list:
        shared = enumerate(zip(old, new, strict=False))
        return [_calmed(a, b, below(patterns, at)) for at, (a, b) in shared] + new[len(old) :]
    return new


def differs(old: Any, new: Any, patterns: Patterns) -> bool:
    new = _calmed(old, new, patterns)
    return old is not new and not same(old, new)


def _same_booleans(old: Any, new: Any) -> bool:
    if type(old) is dict:
        return all(_same_booleans(value, new[key]) for key, value in old.items())
    if type(old) is list:
        return all(map(_same_booleans, old, new))
    return (type(old) is bool) == (type(new) is bool)
