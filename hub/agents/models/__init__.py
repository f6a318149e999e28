"""A model behind an API, as an agent.

    agent = ModelAgent(Model(name="Qwen/Qwen3-VL-8B-Instruct", dialect="qwen", url=…))

There is a module for each vendor's API, which is imported with its SDK when it is first used.
"""

from hub.agents.models.agent import ModelAgent
from hub.agents.models.api import Model

__all__ = ["Model", "ModelAgent"]
