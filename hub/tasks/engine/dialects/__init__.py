"""The ways in which models write actions. Each has a prompt, a parser and a writer.

    parse_reply("pyautogui.click(120, 80)", "pyautogui", (1280, 720))
    # [{"type": "click", "x": 120, "y": 80}]

A reply is parsed, and never run. A new dialect is one module here, and a line in `DIALECTS`.
"""

import json
from collections.abc import Sequence
from typing import Any

from hub.errors import BadInput
from hub.tasks.engine.dialects import anthropic, latent, openai, opencua, pyautogui, qwen, ui_tars
from hub.tasks.engine.dialects.base import MOST_ACTIONS, Dialect, Fields, Viewport

__all__ = ["DIALECTS", "Dialect", "find_dialect", "parse_reply", "write_reply"]

DIALECTS = {
    "pyautogui": pyautogui.DIALECT,
    "opencua": opencua.DIALECT,
    "qwen": qwen.JSON_DIALECT,
    "qwen-xml": qwen.XML_DIALECT,
    "ui-tars": ui_tars.RESIZED_DIALECT,
    "ui-tars-1000": ui_tars.THOUSANDTHS_DIALECT,
    "openai": openai.DIALECT,
    "anthropic": anthropic.DIALECT,
    "latent": latent.DIALECT,
}
_LONGEST_REPLY = 500_000
# What a value of the wrong shape raises, on its way through a parser.
_MALFORMED = (TypeError, ValueError, AttributeError, IndexError, OverflowError, RecursionError)


def find_dialect(name: str) -> Dialect:
    if name not in DIALECTS:
        raise BadInput(f"there is no dialect {name!r}: choose from {', '.join(DIALECTS)}")
    return DIALECTS[name]


def parse_reply(reply: Any, name: str, viewport: Viewport) -> list[Fields]:
    """The engine's actions, in pixels. `reply` is text, or what the vendor's SDK returned."""
    dialect = find_dialect(name)
    if isinstance(reply, str) and len(reply) > _LONGEST_REPLY:
        raise BadInput(f"the reply is over {_LONGEST_REPLY:,} characters long")
    try:
        actions = dialect.parse(_plain(reply), viewport)
        # Actions go to a browser and into a trace, so they have to be JSON, in valid Unicode.
        json.dumps(actions, ensure_ascii=False, allow_nan=False).encode()
    except KeyError as error:
        raise BadInput(f"the reply's action lacks {error}") from None
    except _MALFORMED as error:
        raise BadInput(f"the reply's action is malformed: {ascii(str(error))[1:-1]:.200}") from None
    if not actions:
        raise BadInput("the reply has no action")
    if len(actions) > MOST_ACTIONS:
        raise BadInput(f"the reply has over {MOST_ACTIONS} actions")
    return actions


def write_reply(actions: Sequence[Fields], name: str, viewport: Viewport) -> str:
    """The reply that would do these actions. Raises `BadInput` if the dialect cannot say them."""
    return find_dialect(name).write(actions, viewport)


def _plain(reply: Any) -> Any:
    if isinstance(reply, list | tuple):
        return [_plain(item) for item in reply]
    return reply.model_dump(exclude_none=True) if hasattr(reply, "model_dump") else reply
