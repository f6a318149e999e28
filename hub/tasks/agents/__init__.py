"""Who plays a rollout: nobody, a task's own solution, a person, a callable or a model."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from hub.tasks.agents.players import Agent, Player, load_agent, noop, player_for

__all__ = ["Agent", "Player", "load_agent", "noop", "player_for"]


def __getattr__(name: str) -> Any:
    """The players need Playwright, which a plain install lacks."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.players"), name)
