"""Loading, isolating, running and verifying tasks; docs/tasks.md describes them."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from hub.tasks.model import Abort, Variant

if TYPE_CHECKING:
    from hub.tasks.discover import Selection
    from hub.tasks.env import TaskEnv

__all__ = ["Abort", "Selection", "TaskEnv", "Variant"]

# Every task module imports this package, and must not need Gymnasium for it.
_LAZY = {"Selection": "hub.tasks.discover", "TaskEnv": "hub.tasks.env"}


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module 'hub.tasks' has no attribute {name!r}")
    return getattr(import_module(_LAZY[name]), name)
