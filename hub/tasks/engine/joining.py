"""Which of a step's actions are parts of one gesture, such as the two clicks of a double click.

An action takes a tick. One that runs on into the next takes only the moment that a hand would.
"""

from dataclasses import replace

from hub.tasks.engine.actions import Action, AnyAction

#: Seconds. It is what pyautogui leaves between two calls.
_MOMENT = 0.1
#: The most seconds and pixels between the clicks of a double click.
_DOUBLE_CLICK_TIME = 0.5
_DOUBLE_CLICK_DISTANCE = 2
_PRESSES = ("click", "mouse_down")

Point = tuple[int, int]


def joined(actions: list[AnyAction], pointer: Point) -> list[AnyAction]:
    """The same actions, with the `seconds`, `runs_on` and `earlier_clicks` that a hand gives."""
    places = _places(actions, pointer)
    result = list(actions)
    for at, action in enumerate(actions):
        following = actions[at + 1] if at + 1 < len(actions) else None
        if isinstance(action, Action) and isinstance(following, Action):
            pause = _pause(action, following, stays=places[at] == places[at + 1])
            if pause is not None:
                result[at] = replace(action, seconds=pause, runs_on=True)
    for at in range(len(result)):
        _join_clicks(result, places, at)
    return result


def _pause(action: Action, following: Action, *, stays: bool) -> float | None:
    """While something is held down, only a `wait` takes its time."""
    match action.type, following.type:
        case ("key_down" | "mouse_down", "wait") | ("key_up", "key_up"):
            return 0
        case "wait", "key_up" | "mouse_up":
            return action.seconds
        case "key_down", "key_down" | "key_up":
            return _MOMENT
        case "mouse_down", "mouse_up" if stays:
            return _MOMENT
    return None


def _join_clicks(actions: list[AnyAction], places: list[Point], start: int) -> None:
    """If the press at `start` is soon followed by another in its place, that one counts on."""
    first = actions[start]
    if not isinstance(first, Action) or first.type not in _PRESSES:
        return
    count, passed = first.earlier_clicks + first.clicks, 0.0
    between: list[Action] = []
    for at, action in enumerate(actions[start:], start):
        moved = max(abs(a - b) for a, b in zip(places[at], places[start], strict=True))
        if not isinstance(action, Action) or moved > _DOUBLE_CLICK_DISTANCE:
            return
        if at > start and action.type in _PRESSES:
            # A double click that was asked for by name is a gesture of its own.
            if (action.button, action.clicks) == (first.button, 1) and count < 3:
                actions[start:at] = between
                actions[at] = replace(action, earlier_clicks=count)
            return
        if action.type not in (*_PRESSES, "mouse_up", "move", "wait"):
            return
        seconds = action.seconds if action.type == "wait" or action.runs_on else _MOMENT
        if seconds is None or (passed := passed + seconds) > _DOUBLE_CLICK_TIME:
            return
        between.append(replace(action, seconds=seconds, runs_on=True))


def _places(actions: list[AnyAction], pointer: Point) -> list[Point]:
    """Where the pointer is after each."""
    places = []
    for action in actions:
        if isinstance(action, Action) and action.type == "drag":
            pointer = action.to_x, action.to_y
        elif isinstance(action, Action) and action.x is not None and action.y is not None:
            pointer = action.x, action.y
        places.append(pointer)
    return places
