"""OpenCUA: headed sections, and last a block of pyautogui calls in fractions of the screen.

Its models that are built on Qwen2.5-VL point in the pixels of the image as they resize it.
"""

from collections.abc import Sequence
from functools import partial
from typing import Any

from hub.tasks.engine.dialects import base, pyautogui
from hub.tasks.engine.dialects.base import Fields, Grid, Tools, Viewport
from hub.tasks.engine.dialects.calls import write_call

_PROMPT = """\
You operate a web browser to carry out the user's task. Each turn you are shown its screen. \
Reply in two parts:

## Action:
One sentence on what you will do.

## Code:
```python
pyautogui.click(x=0.5, y=0.25)
```

- Use pyautogui's click, doubleClick, tripleClick, rightClick, middleClick, moveTo, dragTo, \
mouseDown, mouseUp, scroll, hscroll, write, press, hotkey, keyDown and keyUp, and time.sleep.
- Arguments are plain numbers, strings and lists. There are no variables or loops.
- x and y run from 0 to 1, from the top left. scroll counts wheel notches, and positive is up.
- End with computer.terminate(status='success'), adding answer='…' if the task asked a question, \
or with status='failure' if it cannot be done."""

_FEWEST_PATCHES = 4


def prompt(viewport: Viewport, tools: Tools) -> str:
    return _PROMPT + base.describe_tools(tools, pyautogui.TOOL_FORM)


def parse(reply: Any, viewport: Viewport) -> list[Fields]:
    """An earlier block is part of the thought."""
    return pyautogui.read(pyautogui.blocks(reply)[-1:], partial(_pixels, viewport))


def _pixels(viewport: Viewport, point: Any) -> Fields:
    if all(base.number(value) <= 1 for value in point):
        return Grid(viewport, (1, 1)).pixels(point)
    return Grid.resized(viewport, _FEWEST_PATCHES).pixels(point)


def write(actions: Sequence[Fields], viewport: Viewport) -> str:
    def fractions(x: float, y: float) -> list[float]:
        return [round(x / viewport[0], 4), round(y / viewport[1], 4)]

    lines = []
    for action in actions:
        if action["type"] == "fail":
            lines.append(write_call("computer.terminate", status="failure"))
        elif action["type"] == "done":
            answer = {"answer": action["text"]} if action.get("text") else {}
            lines.append(write_call("computer.terminate", status="success", **answer))
        else:
            lines += pyautogui.lines_of(action, fractions)
    return "\n".join(("## Code:", "```python", *lines, "```"))


DIALECT = base.Dialect(prompt=prompt, parse=parse, write=write, thought="## Action:\n{}\n\n")
