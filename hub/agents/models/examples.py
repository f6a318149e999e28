"""A successful rollout as a conversation to train on, in any dialect."""

from itertools import groupby, pairwise
from typing import Any

from hub.errors import BadInput
from hub.tasks.engine.actions import ENDINGS
from hub.tasks.engine.conversation import Conversation, Json, Turn, note
from hub.tasks.engine.dialects import DIALECTS, find_dialect, parse_reply, write_reply
from hub.tasks.engine.dialects.base import Fields, Viewport
from hub.tasks.engine.traces.trace import Step, TraceFile

EXAMPLES_VERSION = 1

_PHRASES = {
    "click": "click",
    "move": "move the pointer",
    "mouse_down": "hold the button down",
    "mouse_up": "release the button",
    "drag": "drag",
    "scroll": "scroll",
    "type": "type the text",
    "key": "press the keys",
    "key_down": "hold the key down",
    "key_up": "release the key",
    "wait": "wait",
    "done": "end the task",
    "fail": "give up",
}


def examples_of(trace: TraceFile, dialect: str, history: int | None = None) -> list[Json]:
    """One conversation, or with `history`, one for each step. Images are named as in the trace.

    Raises `BadInput` if the trace lacks something, or if the dialect cannot say what was done.
    """
    if not (viewport := trace.setup.viewport):
        raise BadInput("its trace is from a release that did not record actions")
    prompt = find_dialect(dialect).prompt(viewport, trace.setup.tools)
    turns, actions = _turns(trace, dialect, viewport)
    if not (trace.setup.tools or all(turn.screenshot for turn in turns)):
        raise BadInput("its trace has no screenshots")
    conversation, examples = Conversation(prompt, trace.instruction, history), []
    for end, turn in enumerate(turns, 1):
        conversation.show(turn)
        if not history and end < len(turns):
            continue
        example = {
            "messages": conversation.template_messages(_placeholder),
            "images": [turn.screenshot for turn in conversation.turns if turn.screenshot],
            "actions": actions[:end],
        }
        examples.append({"version": EXAMPLES_VERSION, "dialect": dialect, **example})
    return examples


def _turns(
    trace: TraceFile, dialect: str, viewport: Viewport
) -> tuple[list[Turn], list[list[Fields]]]:
    """A step that was refused whole changed nothing, and "end" is only a last screenshot."""
    opening, steps = trace.split_opening()
    steps = [step for step in steps if step.action != "end"]
    done = [step for step in steps if step.actions or not step.error]
    if not done:
        raise BadInput("it has no action")
    if other := next((step.action for step in done if not step.actions), None):
        raise BadInput(f"it was not solved by mouse and keys alone: {other:.80}")
    # A solver that only returns has stopped as a model would by saying so.
    ended = steps[-1].done or done[-1].actions[-1]["type"] in ENDINGS
    if find_dialect(dialect).stops and not ended:
        done.append(Step(actions=[{"type": "done"}]))
    turns = [
        Turn(
            before.screenshot,
            note(before.error, before.output, before.tabs, before.tab),
            _reply(step.reply or "", step.actions, dialect, viewport),
        )
        for before, step in pairwise([opening, *done])
    ]
    return turns, [step.actions for step in done]


def _reply(said: str, actions: list[Fields], dialect: str, viewport: Viewport) -> str:
    """A reply in this dialect is kept as it came. Others get the words that the prompt asks for."""
    if _read(said, dialect, viewport) == actions:
        return said
    reply = write_reply(actions, dialect, viewport)
    is_plain = said.strip() and not any(_read(said, other, viewport) for other in DIALECTS)
    form = find_dialect(dialect).thought
    if is_plain:
        thoughtful = form.format(" ".join(said.split())) + reply
        if _read(thoughtful, dialect, viewport) == _read(reply, dialect, viewport):
            return thoughtful
    return form.format(_sentence(actions)) + reply


def _sentence(actions: list[Fields]) -> str:
    """What is done, and not why, which the trace does not know."""
    phrases = (_PHRASES.get(each["type"]) or f"use {each['type']}" for each in actions)
    return ", then ".join(phrase for phrase, _ in groupby(phrases)).capitalize() + "."


def _read(reply: str, dialect: str, viewport: Viewport) -> list[Fields] | None:
    try:
        return parse_reply(reply, dialect, viewport)
    except BadInput:
        return None


def _placeholder(_: Any) -> Json:
    return {"type": "image"}
