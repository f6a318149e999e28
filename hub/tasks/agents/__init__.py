"""Who plays a rollout: nobody, a task's own solution, a person, a callable or a model."""

from hub.tasks.agents.players import Agent, Player, load_agent, noop, player_for

__all__ = ["Agent", "Player", "load_agent", "noop", "player_for"]
