"""The editing commands that go with a key on macOS.

There, it is the system and not Chromium that turns a key into a command such as "select all", so
a key from DevTools has to name its own. Each chord gets what it does on Linux, so that a policy's
keys mean the same on every machine. Command does what Control does for a letter.
"""

from collections.abc import Collection

from hub.browser.keys import MODIFIERS, Key

#: With Shift, these select.
_MOVES = {
    "ArrowLeft": "moveLeft",
    "ArrowRight": "moveRight",
    "ArrowUp": "moveUp",
    "ArrowDown": "moveDown",
    "Home": "moveToBeginningOfLine",
    "End": "moveToEndOfLine",
    "PageUp": "movePageUp",
    "PageDown": "movePageDown",
    "Control+ArrowLeft": "moveWordLeft",
    "Control+ArrowRight": "moveWordRight",
    "Control+ArrowUp": "moveParagraphBackward",
    "Control+ArrowDown": "moveParagraphForward",
    "Control+Home": "moveToBeginningOfDocument",
    "Control+End": "moveToEndOfDocument",
}
_LETTERS = {
    "KeyA": "selectAll",
    "KeyC": "copy",
    "KeyX": "cut",
    "KeyV": "paste",
    "Shift+KeyV": "pasteAndMatchStyle",
    "KeyZ": "undo",
    "Shift+KeyZ": "redo",
    "KeyY": "redo",
    "KeyB": "toggleBold",
    "KeyI": "toggleItalic",
    "KeyU": "toggleUnderline",
}


def _shifted(chord: str) -> str:
    *held, key = chord.split("+")
    return "+".join([*held, "Shift", key])


_COMMANDS = {
    **_MOVES,
    **{_shifted(chord): f"{move}AndModifySelection" for chord, move in _MOVES.items()},
    **{f"{held}+{rest}": name for rest, name in _LETTERS.items() for held in ("Control", "Meta")},
    "Backspace": "deleteBackward",
    "Shift+Backspace": "deleteBackward",
    "Delete": "deleteForward",
    "Control+Backspace": "deleteWordBackward",
    "Control+Delete": "deleteWordForward",
    "Control+Insert": "copy",
    "Shift+Delete": "cut",
    "Shift+Insert": "paste",
}


def editing_commands(key: Key, held: Collection[str]) -> list[str]:
    chord = "+".join([*(name for name in MODIFIERS if name in held), key.code])
    return [_COMMANDS[chord]] if chord in _COMMANDS else []
