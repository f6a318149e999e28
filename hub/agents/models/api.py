"""What the agent needs of a vendor's API."""

import base64
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, NamedTuple

from hub.agents.models.conversation import Turn
from hub.tasks.engine.dialects.base import Tools


@dataclass(frozen=True, kw_only=True)
class Model:
    """Which model to ask, and how. docs/models.md describes the flag of each."""

    name: str
    dialect: str
    url: str | None = None
    #: Without one, it is read from the vendor's usual environment variable.
    key: str | None = field(default=None, repr=False)
    #: How many of the latest screenshots a request has.
    history: int = 3
    max_tokens: int = 4096
    temperature: float | None = None
    retries: int = 5


@dataclass(frozen=True, kw_only=True)
class Briefing:
    """What stays the same through a rollout."""

    prompt: str
    instruction: str
    tools: Tools
    has_screen: bool


class Answer(NamedTuple):
    #: For the dialect's parser, and for the next request.
    reply: Any
    #: For a reader of the trace.
    words: str
    usage: dict[str, int]


class Api(ABC):
    """One rollout's connection. The vendor's SDK does the retries, and heeds Retry-After."""

    KEY_VARIABLE: ClassVar[str]
    URL_VARIABLE: ClassVar[str]
    #: Seconds for one request.
    TIMEOUT = 300
    #: The SDK's asynchronous client.
    client: Any

    def __init__(self, model: Model, briefing: Briefing) -> None:
        self.model, self.briefing = model, briefing

    @abstractmethod
    async def ask(self, turns: Sequence[Turn]) -> Answer: ...


def usage(prompt: int | None, completion: int | None, cached: int | None) -> dict[str, int]:
    counts = {"prompt_tokens": prompt, "completion_tokens": completion, "cached_tokens": cached}
    return {name: count for name, count in counts.items() if count is not None}


def encoded(image: bytes) -> tuple[str, str]:
    """Its media type, and its base64."""
    media_type = "image/png" if image.startswith(b"\x89PNG") else "image/jpeg"
    return media_type, base64.b64encode(image).decode()


def data_url(image: bytes) -> str:
    return "data:{};base64,{}".format(*encoded(image))
