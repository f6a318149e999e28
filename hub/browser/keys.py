"""The keys of a US keyboard, by Playwright's, X11's or pyautogui's names, in any letter case."""

import re
import string
from typing import NamedTuple

from hub.errors import BadInput


class Key(NamedTuple):
    #: These three are a `KeyboardEvent`'s key, code and keyCode.
    name: str
    code: str
    number: int
    text: str = ""
    #: What it types with Shift.
    shifted: str = ""
    #: It is the upper character of its key, so typing it takes Shift.
    needs_shift: bool = False


#: Their bits in the DevTools protocol.
MODIFIERS = {"Alt": 1, "Control": 2, "Meta": 4, "Shift": 8}

# Name, keyCode, and other names. Underscores, hyphens and letter case do not count.
_NAMED = """
Backspace 8 back|Tab 9 isolefttab|Clear 12|Enter 13 return kpenter numpadenter linefeed
Shift 16 shiftl shiftr shiftleft shiftright|Pause 19 break|CapsLock 20 caps|Escape 27 esc
Control 17 ctrl controll controlr ctrlleft ctrlright controlleft controlright controlormeta ctl
Alt 18 altl altr altleft altright option optionleft optionright altgraph
Meta 91 cmd command win windows super superl superr metal metar metaleft metaright winleft winright
PageUp 33 pgup prior|PageDown 34 pgdn next|End 35|Home 36|PrintScreen 44 print prtsc prtscr prntscrn
ArrowLeft 37 left|ArrowUp 38 up|ArrowRight 39 right|ArrowDown 40 down|Insert 45 ins|Delete 46 del
ContextMenu 93 menu apps|NumLock 144|ScrollLock 145|BrowserBack 166 xf86back
BrowserForward 167 xf86forward|BrowserRefresh 168 xf86refresh xf86reload
AudioVolumeMute 173 volumemute|AudioVolumeDown 174 volumedown|AudioVolumeUp 175 volumeup
"""
# Code, keyCode, then each of its two characters with its other names.
_PUNCTUATION = (
    ("Backquote", 192, "` grave backtick", "~ asciitilde tilde"),
    ("Minus", 189, "- dash hyphen subtract kpsubtract numpadsubtract", "_ underscore"),
    ("Equal", 187, "= equals", "+ plus add kpadd numpadadd"),
    ("BracketLeft", 219, "[", "{ braceleft"),
    ("BracketRight", 221, "]", "} braceright"),
    ("Backslash", 220, "\\", "| bar pipe"),
    ("Semicolon", 186, ";", ": colon"),
    ("Quote", 222, "' apostrophe", '" quotedbl'),
    ("Comma", 188, ", separator", "< less"),
    ("Period", 190, ". dot decimal kpdecimal numpaddecimal", "> greater"),
    ("Slash", 191, "/ divide kpdivide numpaddivide", "? question"),
)
_OVER_DIGITS = (") parenright", "! exclam", "@ at", "# numbersign", "$ dollar", "% percent",
                "^ asciicircum", "& ampersand", "* asterisk multiply kpmultiply numpadmultiply",
                "( parenleft")  # fmt: skip


def _keyboard() -> dict[str, Key]:
    keys: dict[str, Key] = {}

    def add(key: Key, *names: str) -> None:
        keys.update({name if len(name) == 1 else name.lower(): key for name in (key.name, *names)})

    def add_pair(code: str, number: int, lower: str, upper: str) -> None:
        (plain, *names), (shifted, *shifted_names) = lower.split(), upper.split()
        add(Key(plain, code, number, plain, shifted), code, *names)
        add(Key(shifted, code, number, shifted, shifted, needs_shift=True), *shifted_names)

    for entry in re.split(r"[|\n]", _NAMED.strip()):
        name, number, *others = entry.split()
        code = f"{name}Left" if name in MODIFIERS else name
        add(Key(name, code, int(number), "\r" if name == "Enter" else ""), *others)
    for n in range(1, 25):
        add(Key(f"F{n}", f"F{n}", 111 + n))
    for letter in string.ascii_uppercase:
        add_pair(f"Key{letter}", ord(letter), letter.lower(), letter)
    for n, upper in enumerate(_OVER_DIGITS):
        add_pair(f"Digit{n}", ord(str(n)), f"{n} num{n} kp{n} numpad{n}", upper)
    for pair in _PUNCTUATION:
        add_pair(*pair)
    add(Key(" ", "Space", 32, " "), "space", "spacebar")
    return keys | {"\n": keys["enter"], "\r": keys["enter"], "\t": keys["tab"]}


_KEYS = _keyboard()


def key_named(name: str) -> Key:
    if len(name) == 1 and (name in _KEYS or name.isprintable()):
        return key_typing(name)
    if key := _KEYS.get(re.sub(r"[\s_-]", "", name).lower()):
        return key
    raise BadInput(f"there is no key {name[:40]!r}: write it like Enter, esc or ctrl+a")


def key_typing(character: str) -> Key:
    """One that no key types has no code."""
    return _KEYS.get(character) or Key(character, "", 0, character)


def read_chord(chord: str) -> list[Key]:
    """The keys of `ctrl+shift+t`, in the order that they go down."""
    names = [chord] if len(chord) == 1 else re.split(r"(?<=[^+])\s*\+\s*", chord.strip())
    keys = [key_named(name) for name in names]
    if any(key.name in ("Control", "Alt", "Meta") for key in keys):
        # Ctrl+A is how Ctrl and the A key are written, and means no Shift.
        return [_KEYS[key.name.lower()] if key.code.startswith("Key") else key for key in keys]
    return keys
