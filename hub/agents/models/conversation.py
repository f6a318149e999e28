"""What a model is shown each turn. Evaluation, training and exported data all build it here."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from hub.tasks.engine.screen import Observation

Json = dict[str, Any]

#: APIs refuse a message with nothing in it.
NOTHING_TO_SHOW = "Go on."


@dataclass(frozen=True)
class Turn:
    #: Empty if the task has no page, or if it is too old to be shown.
    screenshot: Any
    #: What the screenshot cannot tell.
    note: str
    #: The model's answer to it. The turn under way has none yet.
    reply: Any = None

    @classmethod
    def of(cls, seen: "Observation") -> "Turn":
        return cls(seen.screenshot, note(seen.action_error, seen.output, len(seen.tabs), seen.tab))


def note(error: str | None, output: str | None, tabs: int, tab: int) -> str:
    """URLs are left out, as they differ between the rollouts of a group."""
    lines = [
        output,
        error and f"Your action was refused: {error}",
        tabs > 1 and f"This is tab {tab + 1} of {tabs}. ctrl+tab shows the next.",
    ]
    return "\n".join(line for line in lines if line)


def with_last_screenshots(turns: Sequence[Turn], count: int) -> list[Turn]:
    return [*(replace(turn, screenshot=b"") for turn in turns[:-count]), *turns[-count:]]


def chat_messages(
    prompt: str, instruction: str, turns: Sequence[Turn], image: Callable[[Any], Json]
) -> list[Json]:
    """`image` gives the part of a message that holds a screenshot."""
    messages = [text_message("system", prompt)]
    for number, turn in enumerate(turns):
        messages.append(user_message(turn, image, "" if number else instruction))
        if turn.reply is not None:
            messages.append(text_message("assistant", turn.reply))
    return messages


def user_message(turn: Turn, image: Callable[[Any], Json], instruction: str = "") -> Json:
    text = "\n\n".join(filter(None, (instruction, turn.note)))
    parts = [{"type": "text", "text": text}] if text else []
    parts += [image(turn.screenshot)] if turn.screenshot else []
    return {"role": "user", "content": parts} if parts else text_message("user", NOTHING_TO_SHOW)


def text_message(role: str, text: str) -> Json:
    return {"role": role, "content": [{"type": "text", "text": text}]}
