"""The text of a reply from Chat Completions: a completion, its choice, its message, or text."""

import json
import re
from collections.abc import Mapping
from typing import Any

from hub.errors import BadInput
from hub.tasks.engine.dialects.base import CUT_SHORT, REFUSAL


def spoken(reply: Any) -> str:
    """What is to be parsed, without the thinking that opens it."""
    if isinstance(reply, Mapping):
        choice = reply["choices"][0] if "choices" in reply else reply
        message = choice.get("message", choice)
        # Some templates open <think> in the prompt, so a thought that is cut off has no tag at all.
        if choice.get("finish_reason") == "length":
            raise BadInput(CUT_SHORT)
        if choice.get("finish_reason") == "content_filter" or message.get("refusal"):
            raise BadInput(REFUSAL)
        # A server's reasoning parser takes all of a reply that has no </think>.
        reply = said(message) or reasoning(message)
    if not isinstance(reply, str):
        raise BadInput(f"the reply has to be text, not {type(reply).__name__}")
    if reply.lstrip().startswith("<think>"):
        return reply.partition("</think>")[2].strip()
    return re.split(r'</think>(?=\s|<tool_call>|\{"|$)', reply, maxsplit=1)[-1].strip()


def said(message: Mapping[str, Any]) -> str:
    """A server with a tool parser takes Qwen's calls out of the text, so they are put back."""
    text: str = message.get("content") or ""
    for call in message.get("tool_calls") or ():
        name, given = call["function"]["name"], call["function"]["arguments"]
        given = given if isinstance(given, str) else json.dumps(given)
        text += f'\n<tool_call>\n{{"name": "{name}", "arguments": {given}}}\n</tool_call>'
    return text if text.strip() else ""


def reasoning(message: Mapping[str, Any]) -> str:
    return message.get("reasoning") or message.get("reasoning_content") or ""
