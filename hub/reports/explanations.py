"""The words in which a score below 1 explains itself, the same on every page."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Protocol

from hub.status import is_solved

_NAMED = 5
#: A policy can choose a key, and so the length of a path.
_LONGEST_NAME = 200


class Explained(Protocol):
    """An outcome, a row or a trace."""

    @property
    def checks(self) -> Mapping[str, float]: ...
    @property
    def explanation(self) -> Sequence[str]: ...


def shortcomings(scored: Explained, side_effects: Sequence[Any] = ()) -> list[str]:
    """A line each for the checks that failed, for what the task's rules saw, and for any harm."""
    failed = [name for name, score in scored.checks.items() if not is_solved(score)]
    lines = [
        failed and f"Failed checks: {'; '.join(failed)}",
        *scored.explanation,
        side_effects and f"Side effects: {name_side_effects(side_effects)}",
    ]
    return [line for line in lines if isinstance(line, str)]


def with_shortcomings(sentence: str, scored: Explained) -> str:
    return ". ".join([sentence, *shortcomings(scored)])


def name_side_effects(side_effects: Iterable[Mapping[str, str]]) -> str:
    return _some(["{change} {path} in {app}".format(**each) for each in side_effects])


def other_changes(changes: Iterable[tuple[str, str]]) -> list[str]:
    """For what broke "nothing else changed", each as a verb and a path. No line if nothing did."""
    named = list(dict.fromkeys(f"{verb} {path}" for verb, path in changes))
    return [f"Other changes that the reward found: {_some(named)}"] if named else []


def _some(names: Sequence[str]) -> str:
    shown = (name[:_LONGEST_NAME] + "…" * (len(name) > _LONGEST_NAME) for name in names[:_NAMED])
    return ", ".join(shown) + f" and {len(names) - _NAMED} more" * (len(names) > _NAMED)
