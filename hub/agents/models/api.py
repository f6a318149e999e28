"""What the agent needs of a vendor's API."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import Any, ClassVar, NamedTuple

from hub.tasks.engine.conversation import Conversation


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


class Answer(NamedTuple):
    #: For the dialect's parser, with the reason why it ended.
    reply: Any
    #: What later requests repeat of it.
    kept: Any
    #: For a reader of the trace.
    words: str
    usage: dict[str, int]
    #: Whether it was cut short because the context was full.
    overflowed: bool = False


class Api(ABC):
    """One rollout's connection. The vendor's SDK does the retries, and heeds Retry-After."""

    KEY_VARIABLE: ClassVar[str]
    URL_VARIABLE: ClassVar[str]
    #: Seconds for one request.
    TIMEOUT = 300
    #: The SDK's asynchronous client.
    client: Any

    def __init__(self, model: Model) -> None:
        self.model = model

    @abstractmethod
    async def ask(self, conversation: Conversation) -> Answer: ...


def usage(prompt: int | None, completion: int | None, cached: int | None) -> dict[str, int]:
    counts = {"prompt_tokens": prompt, "completion_tokens": completion, "cached_tokens": cached}
    return {name: count for name, count in counts.items() if count is not None}
