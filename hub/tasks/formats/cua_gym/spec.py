"""Reading the JSON that describes a task, and refusing keys that were meant as others."""

import json
import re
from collections.abc import Collection, Mapping
from difflib import get_close_matches
from functools import lru_cache
from typing import Any

from hub.errors import BadInput

#: Keys that are two names for one thing.
_SECOND_NAMES = {"task_id": "id", "task_instruction": "instruction"}
#: Takes `cofnig` for `config`, and not `sid` for `id`.
_LIKENESS = 0.82


def read_object(text: str, what: str) -> dict[str, Any]:
    def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        found = dict(pairs)
        for key, value in pairs:
            if found[key] is not value and found[key] != value:
                raise BadInput(f"{what} gives {key!r} two different values")
        return found

    try:
        found = json.loads(text, object_pairs_hook=without_repeats)
    except (ValueError, RecursionError) as error:
        raise BadInput(f"{what} is not valid JSON: {error}") from None
    if not isinstance(found, dict):
        raise BadInput(f"{what} must hold one object")
    return found


def text_at(spec: Mapping[str, Any], key: str, what: str) -> str:
    value = spec.get(key)
    if isinstance(value, list | dict | bool):
        raise BadInput(f"{what}: {key!r} must be a string")
    return "" if value is None else str(value).strip()


def check_keys(found: Collection[str], keys: tuple[str, ...], what: str) -> None:
    """Task sets add keys of their own, so only one that looks like one of `keys` is an error."""
    given = {_SECOND_NAMES.get(key, key) for key in found}
    for key in found:
        meant = None if key in keys else _meant(key, keys)
        if meant and (
            _letters(key) == _letters(meant) or _SECOND_NAMES.get(meant, meant) not in given
        ):
            raise BadInput(f"{what} has the key {key!r}: write it as {meant!r}")


@lru_cache(1024)
def _meant(key: str, keys: tuple[str, ...]) -> str | None:
    by_letters = {_letters(each): each for each in keys}
    close = get_close_matches(_letters(key), by_letters, 1, _LIKENESS)
    return by_letters[close[0]] if close else None


def _letters(key: str) -> str:
    return re.sub(r"[\W_]", "", key.casefold())
