"""An action as the events that a hand would make, with its pauses between them."""

from collections.abc import Awaitable, Callable, Iterator
from functools import partial

from hub.browser.desktop import Desktop
from hub.browser.keys import key_named, key_typing, read_chord
from hub.tasks.engine.actions import Action

#: An event, or a pause in milliseconds.
_Part = Callable[[], Awaitable[None]] | int

_FRAME = 17
#: Apps move the focus a moment after Enter or Tab.
_AFTER_ENTER = 100
_BETWEEN_CLICKS = 50
#: Drag libraries take a press for a drag only after a hold, or after a few moves.
_HOLD = 200
_DRAG_MOVES = 10


async def perform(action: Action, desktop: Desktop, *, within: float) -> None:
    """In stepped time, the pauses are shortened to take no more than `within` milliseconds."""
    held = [key_named(name) for name in action.modifiers if name not in desktop.devices.held]
    parts: list[_Part] = [
        *(partial(desktop.key_down, key) for key in held),
        *_parts(action, desktop),
        *(partial(desktop.key_up, key) for key in reversed(held)),
    ]
    scale = min(1, within / (sum(part for part in parts if isinstance(part, int)) or 1))
    for part in parts:
        if not desktop.window.tabs or desktop.window.limits.lost_work:
            break
        await (desktop.pause(part * scale) if isinstance(part, int) else part())


def _parts(action: Action, desktop: Desktop) -> Iterator[_Part]:
    devices = desktop.devices
    start = devices.x, devices.y
    if action.x is not None and action.y is not None:
        if devices.buttons:
            yield from _glide(desktop, start, (action.x, action.y))
        else:
            yield partial(desktop.move, action.x, action.y)
        start = action.x, action.y
    match action.type:
        case "click":
            for count in range(1, action.clicks + 1):
                yield from [_BETWEEN_CLICKS] * (count > 1)
                yield partial(desktop.press, action.button, action.earlier_clicks + count)
                yield partial(desktop.release, action.button)
        case "mouse_down":
            yield partial(desktop.press, action.button, action.earlier_clicks + 1)
        case "mouse_up":
            yield partial(desktop.release, action.button)
        case "drag":
            yield from (partial(desktop.press, "left"), _HOLD)
            yield from _glide(desktop, start, (action.to_x, action.to_y))
            yield partial(desktop.release, "left")
        case "scroll":
            yield partial(desktop.scroll, action.dx, action.dy)
        case "type":
            text = action.text.replace("\r\n", "\n")
            for place, key in enumerate(map(key_typing, text)):
                yield from [_AFTER_ENTER if text[place - 1] in "\n\r\t" else _FRAME] * (place > 0)
                yield from (partial(desktop.key_down, key), partial(desktop.key_up, key))
        case "key" | "key_down" | "key_up":
            keys = read_chord(action.text)
            if action.type == "key":
                # One that an earlier `key_down` holds stays down.
                keys = [key for key in keys[:-1] if key.name not in devices.held] + keys[-1:]
            if action.type != "key_up":
                yield from (partial(desktop.key_down, key) for key in keys)
            if action.type != "key_down":
                yield from (partial(desktop.key_up, key) for key in reversed(keys))


def _glide(desktop: Desktop, start: tuple[int, int], end: tuple[int, int]) -> Iterator[_Part]:
    glides = start != end and not desktop.devices.jumps
    for move in range(1, _DRAG_MOVES + 1) if glides else (_DRAG_MOVES,):
        x, y = (round(a + (b - a) * move / _DRAG_MOVES) for a, b in zip(start, end, strict=True))
        yield from (partial(desktop.move, x, y), _FRAME)
