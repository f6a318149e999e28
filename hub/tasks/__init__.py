"""Loading, isolating, running and verifying tasks; docs/tasks.md describes them."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from hub.errors import Abort
from hub.tasks.model import Outcome, Variant

if TYPE_CHECKING:
    from hub.tasks.engine.conversation import Conversation
    from hub.tasks.engine.engine import Engine
    from hub.tasks.engine.rollout import Rollout
    from hub.tasks.engine.screen import Observation
    from hub.tasks.env import TaskEnv
    from hub.tasks.formats.selection import Selection
    from hub.tasks.goal import Goal
    from hub.tasks.rubric import Rubric

__all__ = [
    "Abort",
    "Conversation",
    "Engine",
    "Goal",
    "Observation",
    "Outcome",
    "Rollout",
    "Rubric",
    "Selection",
    "TaskEnv",
    "Variant",
]

# Every task module imports this package, and must not need Gymnasium for it.
_LAZY = {
    "Conversation": "hub.tasks.engine.conversation",
    "Engine": "hub.tasks.engine.engine",
    "Goal": "hub.tasks.goal",
    "Observation": "hub.tasks.engine.screen",
    "Rollout": "hub.tasks.engine.rollout",
    "Rubric": "hub.tasks.rubric",
    "Selection": "hub.tasks.formats.selection",
    "TaskEnv": "hub.tasks.env",
}


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module 'hub.tasks' has no attribute {name!r}")
    return getattr(import_module(_LAZY[name]), name)
