"""A reward made of named checks, so that a score explains itself.

return Rubric({"rated": rated, "reviewed": reviewed}, required={"nothing else": not others})
"""

from collections.abc import Mapping
from math import fsum, prod
from numbers import Real
from typing import Any

from hub.errors import BadInput
from hub.sandbox.inside.events import CONFIG, hand_over


class Rubric:
    """The score is the mean of the `parts`, times each check that is `required`.

    A check is a bool or a number from 0 to 1. None counts as 0 and a record as 1, so that
    `Changes.added` can be one.
    """

    def __init__(
        self, parts: Mapping[str, Any] | None = None, *, required: Mapping[str, Any] | None = None
    ) -> None:
        shares, gates = _numbers(parts or {}), _numbers(required or {})
        if not shares and not gates:
            raise BadInput("a reward needs at least one check")
        if twice := shares.keys() & gates.keys():
            raise BadInput(f"the check {min(twice)!r} is both a part and required: rename one")
        self.checks = shares | gates
        mean = fsum(shares.values()) / len(shares) if shares else 1.0
        self.score = round(mean * prod(gates.values()), 9)

    def report(self) -> None:
        """End a reward script: print the checks and the score, and give them to the runner."""
        print(self)
        if CONFIG:
            hand_over(self.score, self.checks)

    def __str__(self) -> str:
        lines = (f"{name}: {value:g}" for name, value in self.checks.items())
        return "\n".join([*lines, f"REWARD: {self.score}"])


def _numbers(checks: Mapping[str, Any]) -> dict[str, float]:
    numbers = {}
    for name, value in checks.items():
        if not isinstance(name, str) or not name.strip():
            raise BadInput(f"a check is named {name!r}: give it a few words")
        number = bool(value) if value is None or isinstance(value, dict) else value
        if not isinstance(number, Real) or not 0 <= float(number) <= 1:
            raise BadInput(f"the check {name!r} is {value!r}, not a bool or a number from 0 to 1")
        numbers[name] = float(number)
    return numbers
