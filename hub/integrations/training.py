"""What verl and slime share: a rollout is played as one growing sequence of tokens.

A trainer supplies a `Sequence`, which holds the tokens in its own form and asks its own server.
"""

import asyncio
import logging
import re
from abc import ABC, abstractmethod
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple, Self

import msgspec

from hub.errors import Abort, BadInput
from hub.tasks.engine.conversation import Conversation, Json, Turn, pillow_part, user_message
from hub.tasks.engine.dialects import DIALECTS, find_dialect
from hub.tasks.engine.engine import Engine
from hub.tasks.engine.rollout import Rollout
from hub.tasks.formats.discover import open_tasks
from hub.tasks.formats.selection import Selection
from hub.tasks.formats.task import Task
from hub.tasks.model import Outcome

log = logging.getLogger(__name__)

#: A trainer makes no object that lasts from one rollout to the next, so the engines are kept here.
ENGINES: dict[tuple[str, str], Engine] = {}
#: The tokens of one sentence and one call.
_SHORT_REPLY = 64


class Settings(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """docs/trainers.md describes each."""

    dialect: str = "qwen"
    max_reply_tokens: int = 1024
    allow_truncation: bool = False
    #: Keywords for `Engine`.
    engine: dict[str, Any] = {}

    @classmethod
    def read(cls, given: Any) -> Self:
        try:
            settings = msgspec.convert(given, cls)
        except msgspec.ValidationError as error:
            raise BadInput(f"the cua_hub settings cannot be read: {error}") from None
        if find_dialect(settings.dialect).api != "chat":
            usable = ", ".join(name for name, each in DIALECTS.items() if each.api == "chat")
            raise BadInput(f"{settings.dialect} is a vendor's API: train with one of {usable}")
        if settings.max_reply_tokens < 1:
            raise BadInput(f"max_reply_tokens is {settings.max_reply_tokens}: give 1 or more")
        return settings

    def engine_of(self, source: str) -> Engine:
        if (key := (source, repr(self.engine))) not in ENGINES:
            path, selection = _chosen(source)
            ENGINES[key] = Engine(path, selection=selection, **self.engine)
        return ENGINES[key]


def runnable_tasks(source: str) -> list[Task]:
    """`source` is a task path, with an optional #split."""
    with open_tasks(*_chosen(source)) as tasks:
        if runnable := [task for task in tasks if not task.problem]:
            return runnable
    raise BadInput(f"no task in {source} can run: `cua-hub tasks list` says why")


def _chosen(source: str) -> tuple[Path, Selection]:
    path, _, split = source.partition("#")
    return Path(path), Selection(splits=(split,) if split else ())


@dataclass(frozen=True)
class Limits:
    """The most tokens, each by the name of the trainer's setting for it."""

    prompt: dict[str, int] = field(default_factory=dict)
    response: dict[str, int] = field(default_factory=dict)
    both: dict[str, int] = field(default_factory=dict)

    def room(self, prompt: int) -> int:
        """For the response to a prompt of that length."""
        return min([*self.response.values(), *(most - prompt for most in self.both.values())])

    def check(self, settings: Settings, prompt: int, screenshot: int, steps: int) -> None:
        """Refuses lengths at which rollouts would be scored before their last step."""
        held = 1 if settings.allow_truncation else steps
        response = (held - 1) * screenshot + held * _SHORT_REPLY
        needs = ((self.prompt, prompt), (self.response, response), (self.both, prompt + response))
        short = [
            f"{name} from {most} to at least {needed}"
            for limits, needed in needs
            for name, most in limits.items()
            if most < needed
        ]
        if short:
            others = ", or lower max_steps, or set allow_truncation" if held > 1 else ""
            raise BadInput(
                f"a screenshot is {screenshot} tokens, and a rollout has up to {steps}: "
                f"raise {' and '.join(short)}{others}"
            )


def screenshot_length(conversation: Conversation, prompt: int, tokenizer: Any) -> int:
    """With its turn's frame: all of a first prompt, `prompt` tokens long, that is not its text."""
    text = conversation.prompt + conversation.instruction
    return max(0, prompt - len(tokenizer.encode(text, add_special_tokens=False)))


def images_in(*messages: Json) -> list[Any]:
    return [part["image"] for each in messages for part in each["content"] if "image" in part]


class Sequence(ABC):
    """One rollout's tokens. Only those that the model generated are in its mask."""

    def __init__(self, tokenizer: Any, limits: Limits) -> None:
        self.tokenizer, self.limits = tokenizer, limits
        self.tokens: list[int] = []

    @abstractmethod
    async def begin(self, messages: list[Json], screenshot: bytes) -> None:
        """Make the prompt."""

    @abstractmethod
    async def generate(self, most: int) -> tuple[list[int], bool]:
        """Add a reply. Gives its tokens, and whether `most` cut it off. Raises `Abort` if none."""

    @abstractmethod
    async def add(self, reply: str, message: Json, screenshot: bytes, most: int) -> bool:
        """Add the observation that follows a reply, unless it has over `most` tokens."""


class Played(NamedTuple):
    outcome: Outcome
    #: Whether the trainer's lengths ended it.
    truncated: bool


async def play(rollout: Rollout, sequence: Sequence, settings: Settings) -> Played:
    """Play it to its outcome. If this is cancelled, the rollout is freed unscored."""
    async with rollout:
        truncated, failure = False, None
        try:
            if (await rollout.observe()).done:
                raise Abort("the rollout was over before its first step")
            truncated = await _take_turns(rollout, sequence, settings)
        except Abort as error:
            failure = error
        if truncated:
            said = f"truncated after {rollout.steps_taken} steps, at {len(sequence.tokens)} tokens"
            rollout.trace.trouble = said
            log.warning("A rollout of %s was %s", rollout.task.id, said)
        return Played(await rollout.finish(failure=failure), truncated)


async def _take_turns(rollout: Rollout, sequence: Sequence, settings: Settings) -> bool:
    """Until the rollout ends or its tokens run out. Gives whether they did."""
    tokenizer, seen = sequence.tokenizer, await rollout.observe()
    # A shell's output must not be read as the end of a turn, or as a place for an image.
    added = tokenizer.added_tokens_decoder
    special = "|".join(re.escape(token.content) for token in added.values() if token.special)

    def plain(text: str) -> str:
        return re.sub(special, " ", text) if special else text

    conversation = Conversation.of(rollout, settings.dialect, history=None)
    conversation.instruction = plain(conversation.instruction)
    conversation.show(seen)
    await sequence.begin(await asyncio.to_thread(conversation.template_messages), seen.screenshot)
    prompt = len(sequence.tokens)
    screenshot = screenshot_length(conversation, prompt, tokenizer)
    sequence.limits.check(settings, prompt, screenshot, rollout.max_steps or 1)
    end = prompt + sequence.limits.room(prompt)
    while True:
        before = len(sequence.tokens)
        tokens, cut_off = await sequence.generate(min(settings.max_reply_tokens, end - before))
        # Some tokenizers count <tool_call> or <think> as special, so only the end is taken off.
        reply = tokenizer.decode(tokens[:-1] if tokens[-1] == tokenizer.eos_token_id else tokens)
        seen = await rollout.step(
            {"content": reply, "finish_reason": "length" if cut_off else "stop"},
            dialect=settings.dialect,
            reply=reply,
            usage={"prompt_tokens": before, "completion_tokens": len(tokens)},
        )
        if seen.done:
            return cut_off and len(sequence.tokens) >= end
        turn = Turn.of(seen)
        turn = replace(turn, note=plain(turn.note))
        message = await asyncio.to_thread(user_message, turn, pillow_part)
        # One token is left for the next reply.
        most = end - len(sequence.tokens) - 1
        if not await sequence.add(plain(reply), message, seen.screenshot, most):
            return True
