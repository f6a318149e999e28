"""The keyboard and the mouse of a display."""

from collections.abc import Callable

from hub.browser.keys import Key
from hub.desktop.display import Display

_KEY_DOWN, _KEY_UP, _BUTTON_DOWN, _BUTTON_UP, _MOTION = range(2, 7)
_BUTTONS = {"left": 1, "middle": 2, "right": 3}
_WHEEL = {"up": 4, "down": 5, "back": 6, "forward": 7}
#: X11's symbols for the keys that type no character.
_SYMBOLS = {
    "Backspace": 0xFF08, "Tab": 0xFF09, "Clear": 0xFF0B, "Enter": 0xFF0D, "Pause": 0xFF13,
    "ScrollLock": 0xFF14, "Escape": 0xFF1B, "Home": 0xFF50, "ArrowLeft": 0xFF51, "ArrowUp": 0xFF52,
    "ArrowRight": 0xFF53, "ArrowDown": 0xFF54, "PageUp": 0xFF55, "PageDown": 0xFF56, "End": 0xFF57,
    "PrintScreen": 0xFF61, "Insert": 0xFF63, "ContextMenu": 0xFF67, "NumLock": 0xFF7F,
    "Shift": 0xFFE1, "Control": 0xFFE3, "CapsLock": 0xFFE5, "Alt": 0xFFE9, "Meta": 0xFFEB,
    "Delete": 0xFFFF, "AudioVolumeDown": 0x1008FF11, "AudioVolumeMute": 0x1008FF12,
    "AudioVolumeUp": 0x1008FF13, "BrowserBack": 0x1008FF26, "BrowserForward": 0x1008FF27,
    "BrowserRefresh": 0x1008FF29, **{f"F{n}": 0xFFBD + n for n in range(1, 25)},
}  # fmt: skip
_UNICODE = 0x1000000


class Devices:
    def __init__(self, display: Display, catch_up: Callable[[], None]) -> None:
        """`catch_up` returns when the programs have dealt with all that they were sent."""
        self._display, self._catch_up = display, catch_up
        self.pointer = display.size[0] // 2, display.size[1] // 2
        self.buttons: set[str] = set()
        #: By name, the keys that are down, each with the codes that were pressed for it.
        self.held: dict[str, list[int]] = {}
        keyboard = display.keyboard()
        #: By symbol, its key's code and whether it takes Shift. The lowest code wins.
        self._places = {
            symbol: (code, bool(level))
            for code, symbols in sorted(keyboard.items(), reverse=True)
            for level, symbol in reversed(list(enumerate(symbols[:2])))
        }
        #: Keys with no symbol, to be lent to characters that the keyboard lacks, the oldest first.
        self._spare = {code: -1 for code, symbols in keyboard.items() if not any(symbols)}
        self._spare.pop(min(keyboard), None)

    def move(self, x: int, y: int) -> None:
        self.pointer = x, y
        self._display.send(_MOTION, 0, x, y)

    def press(self, button: str) -> None:
        self.buttons.add(button)
        self._display.send(_BUTTON_DOWN, _BUTTONS[button])

    def release(self, button: str) -> None:
        self.buttons.discard(button)
        self._display.send(_BUTTON_UP, _BUTTONS[button])

    def turn_wheel(self, way: str) -> None:
        self._display.send(_BUTTON_DOWN, _WHEEL[way])
        self._display.send(_BUTTON_UP, _WHEEL[way])

    def key_down(self, key: Key) -> None:
        self.key_up(key)
        code, is_upper = self._place(_symbol(key))
        shift = [self._places[_SYMBOLS["Shift"]][0]] * (is_upper and "Shift" not in self.held)
        self.held[key.name] = codes = [*shift, code]
        for each in codes:
            self._display.send(_KEY_DOWN, each)

    def key_up(self, key: Key) -> None:
        self._lift(key.name)

    def let_go(self) -> None:
        """And leave any corner, where pyautogui refuses to press a key."""
        for name in list(self.held):
            self._lift(name)
        for button in list(self.buttons):
            self.release(button)
        (x, y), (width, height) = self.pointer, self._display.size
        self.move(min(max(x, 1), width - 2), min(max(y, 1), height - 2))

    def _lift(self, name: str) -> None:
        for code in reversed(self.held.pop(name, [])):
            self._display.send(_KEY_UP, code)

    def _place(self, symbol: int) -> tuple[int, bool]:
        if symbol not in self._places:
            # A program looks a key up only when it comes to it.
            self._catch_up()
            code = next(iter(self._spare))
            self._places.pop(self._spare.pop(code), None)
            self._spare[code], self._places[symbol] = symbol, (code, False)
            self._display.assign(code, symbol)
            self._catch_up()
        return self._places[symbol]


def _symbol(key: Key) -> int:
    if key.name in _SYMBOLS:
        return _SYMBOLS[key.name]
    return point if (point := ord(key.name)) < 0x100 else _UNICODE + point
