"""What a model is shown each turn. Evaluation, training and exported data all build it here.

conversation = Conversation.of(rollout, "qwen")
conversation.show(await rollout.observe())
conversation.record(await my_model(conversation.messages()))
"""

import base64
import io
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, Self

from PIL import Image

from hub.errors import BadInput
from hub.tasks.engine.dialects import find_dialect
from hub.tasks.engine.dialects.base import Tools
from hub.tasks.engine.rollout import Rollout
from hub.tasks.engine.screen import Observation

Json = dict[str, Any]
#: Gives the part of a message that holds a screenshot.
ImagePart = Callable[[Any], Json]

#: APIs refuse a message with nothing in it.
NOTHING_TO_SHOW, _NOTHING_SAID = "Go on.", "(no reply)"


@dataclass(frozen=True)
class Turn:
    #: Empty if the task has no page, or if it is too old to be shown.
    screenshot: Any
    #: What the screenshot cannot tell.
    note: str
    #: The model's answer to it. The turn under way has none yet.
    reply: Any = None

    @classmethod
    def of(cls, seen: Observation) -> "Turn":
        return cls(seen.screenshot, note(seen.action_error, seen.output, len(seen.tabs), seen.tab))


def pillow_part(screenshot: bytes) -> Json:
    return {"type": "image", "image": Image.open(io.BytesIO(screenshot)).convert("RGB")}


@dataclass
class Conversation:
    """One rollout's turns: `show` it each observation, and `record` each reply."""

    #: The system prompt.
    prompt: str
    instruction: str
    #: How many of the latest screenshots are kept. With None, all are.
    history: int | None = 3
    tools: Tools = field(default_factory=dict)
    turns: list[Turn] = field(default_factory=list)

    def __post_init__(self) -> None:
        if self.history is not None and self.history < 1:
            raise BadInput(f"history is {self.history}: give 1 or more, or None to keep all")

    @classmethod
    def of(cls, rollout: Rollout, dialect: str, *, history: int | None = 3) -> Self:
        """For a rollout that has started, since its setup may decide the instruction."""
        tools = rollout.stage.tools
        prompt = find_dialect(dialect).prompt(rollout.viewport, tools)
        return cls(prompt, rollout.instruction, history, tools)

    def show(self, seen: Observation | Turn) -> None:
        if self.turns and self.turns[-1].reply is None:
            raise BadInput("the last observation has no reply yet: call `record` before `show`")
        self.turns.append(seen if isinstance(seen, Turn) else Turn.of(seen))
        if self.history and len(self.turns) > self.history:
            oldest = -self.history - 1
            self.turns[oldest] = replace(self.turns[oldest], screenshot=b"")

    def record(self, reply: Any) -> None:
        if not self.turns or self.turns[-1].reply is not None:
            raise BadInput("there is no observation to reply to: call `show` before `record`")
        self.turns[-1] = replace(self.turns[-1], reply=reply)

    def shorten(self) -> bool:
        """Forget the older half of the turns. False if there is only one."""
        half = len(self.turns) // 2
        del self.turns[:half]
        return half > 0

    def messages(self, **image_settings: str) -> list[Json]:
        """For Chat Completions. Some of its servers take a list of parts only from the user."""
        return [
            each if each["role"] == "user" else each | {"content": each["content"][0]["text"]}
            for each in self.template_messages(partial(_url_part, image_settings))
        ]

    def template_messages(self, image: ImagePart = pillow_part) -> list[Json]:
        """For a Hugging Face processor's chat template."""
        messages = [text_message("system", self.prompt)]
        for number, turn in enumerate(self.turns):
            messages.append(user_message(turn, image, "" if number else self.instruction))
            if turn.reply is not None:
                messages.append(text_message("assistant", turn.reply or _NOTHING_SAID))
        return messages


def note(error: str | None, output: str | None, tabs: int, tab: int) -> str:
    """URLs are left out, as they differ between the rollouts of a group."""
    lines = [
        output,
        error and f"Your action was refused: {error}",
        tabs > 1 and f"This is tab {tab + 1} of {tabs}. ctrl+tab shows the next.",
    ]
    return "\n".join(line for line in lines if line)


def user_message(turn: Turn, image: ImagePart, instruction: str = "") -> Json:
    text = "\n\n".join(filter(None, (instruction, turn.note)))
    parts = [{"type": "text", "text": text}] if text else []
    parts += [image(turn.screenshot)] if turn.screenshot else []
    return {"role": "user", "content": parts} if parts else text_message("user", NOTHING_TO_SHOW)


def text_message(role: str, text: str) -> Json:
    return {"role": role, "content": [{"type": "text", "text": text}]}


def encoded(image: bytes) -> tuple[str, str]:
    """Its media type, and its base64."""
    media_type = "image/png" if image.startswith(b"\x89PNG") else "image/jpeg"
    return media_type, base64.b64encode(image).decode()


def data_url(image: bytes) -> str:
    return "data:{};base64,{}".format(*encoded(image))


def _url_part(settings: Json, screenshot: bytes) -> Json:
    return {"type": "image_url", "image_url": {"url": data_url(screenshot), **settings}}
