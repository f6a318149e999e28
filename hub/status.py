"""The words that a rollout's outcome and its row share."""

from typing import Literal

Status = Literal["scored", "invalid", "error", "skipped"]
#: How the reason of a rollout begins, if it had replies and none could be parsed.
UNREAD = "no reply could be read"


def is_solved(reward: float | None) -> bool:
    """Partial credits that should add up to 1 may fall short of it by a rounding error."""
    return reward is not None and reward > 1 - 1e-9
