"""Loading, isolating, running and verifying tasks; docs/tasks.md describes them."""

from typing import TYPE_CHECKING, Any

from hub.tasks.model import Abort, Variant

if TYPE_CHECKING:
    from hub.tasks.env import TaskEnv

__all__ = ["Abort", "TaskEnv", "Variant"]


def __getattr__(name: str) -> Any:
    # Every task module imports this package, and must not need Gymnasium for it.
    if name != "TaskEnv":
        raise AttributeError(f"module 'hub.tasks' has no attribute {name!r}")
    from hub.tasks.env import TaskEnv

    return TaskEnv
