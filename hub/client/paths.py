"""Telling the changes that a task allows from its side effects."""

import json
from collections.abc import Iterable
from typing import Any

from hub.client.replies import Snapshot
from hub.errors import BadInput
from hub.state.diff import Item, Steps, item_steps


def outside(snapshot: Snapshot, allowed: Iterable[str]) -> dict[str, Any]:
    """The entries of an `items` diff that are not at or under an allowed path."""
    patterns = [_checked(path) for path in ([allowed] if isinstance(allowed, str) else allowed)]
    # Names alone would take the key `report.pdf` for something inside the key `report`.
    steps = item_steps(snapshot.initial_state, snapshot.current_state)
    return {
        name: change
        for name, change in snapshot.state_diff.items()
        if not any(_covers(pattern, steps.get(name, ())) for pattern in patterns)
    }


def _checked(path: str) -> str:
    if not isinstance(path, str) or not path:
        raise BadInput(f"the allowed path is {path!r}: write it like emails[id=e7].starred")
    return path if path.startswith("[") else f".{path}"


def _covers(pattern: str, steps: Steps) -> bool:
    if not pattern:
        return True
    return bool(steps) and any(
        pattern.startswith(spelling) and _covers(pattern[len(spelling) :], steps[1:])
        for spelling in _spellings(steps[0])
    )


def _spellings(step: str) -> tuple[str, ...]:
    if isinstance(step, Item):
        return (step,) if step == "[order]" else (step, "[*]")
    return f".{step}", f"[{json.dumps(step, ensure_ascii=False)}]", ".*"
