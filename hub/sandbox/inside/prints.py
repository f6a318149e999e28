"""Notes which of a script's printed lines it meant as its score.

Rewards print parts of the state, so an agent can put `REWARD: 1` into the output. A label counts
only if it is written in the source of the call that printed it.
"""

from __future__ import annotations

import builtins
import json
import os
import re
import sys
from _thread import _local
from collections.abc import Callable, Iterator
from types import FrameType

from .events import Judge, note, wrap

# Every script would pay for importing typing.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

NUMBER = r"[-+]?(?:(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|nan\b|inf\b)"
VALUE = rf"[ \t]*((?i:(?:{NUMBER}|none\b)(?:[ \t]*/[ \t]*{NUMBER})?))"
# In a template: the label, and before it what the script wrote on that line.
_LABEL = r"(?im)(?:^|(?<=\0))([^\0\n]*(reward|total score)[ \t]*:)(?=[ \t]*(?:[\0\d.+-]|\Z))"
_JUDGE_ERROR = r"\s*[A-Z_]*JUDGE_ERROR:"
_BARE_NUMBER = f"(?i){NUMBER}"
PATTERNS = (VALUE, _LABEL, _JUDGE_ERROR, _BARE_NUMBER)

_thread = _local()


class _Seen:
    """What the earlier prints leave for the next."""

    #: The form of a label that was printed without its value, which has to follow.
    waiting: str | None = None
    #: The call whose printed values `values` are.
    call: object = None
    values: list[str] = []  # noqa: RUF012
    #: By form, the values from calls that may print other text in the label's place.
    unsure: dict[str, list[str]] = {}  # noqa: RUF012


def install() -> None:
    wrap(builtins, "print", _print)
    wrap(os, "write", _write_descriptor)
    for stream in (sys.stdout, sys.stdout.buffer):
        wrap(stream, "write", _write)


def _print(original: Callable[..., None], *values: object, **options: Any) -> None:
    if options.get("file") not in (None, sys.stdout, sys.__stdout__):
        return original(*values, **options)
    words = [str(value) for value in values]
    _unwatched(original, *words, **options)
    separator = " " if options.get("sep") is None else options["sep"]
    end = "\n" if options.get("end") is None else options["end"]
    _saw(separator.join(words) + end, separator, values[0] if len(values) == 1 else "")


def _write(original: Callable[..., int], data: Any) -> int:
    count = _unwatched(original, data)
    _saw(data if isinstance(data, str) else bytes(data).decode(errors="replace"))
    return int(count)


def _write_descriptor(original: Callable[..., int], descriptor: int, data: Any) -> int:
    if descriptor != 1:
        return original(descriptor, data)
    return _write(lambda same: original(1, same), data)


def _unwatched(original: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    """`print` calls `write`, which calls the buffer's: only the outermost has the whole text."""
    before, _thread.is_inner = getattr(_thread, "is_inner", False), True
    try:
        return original(*args, **kwargs)
    finally:
        _thread.is_inner = before


def _saw(text: str, separator: str = " ", only_value: object = "") -> None:
    if getattr(_thread, "is_inner", False):
        return
    if _Seen.waiting and text.strip(" "):
        form, _Seen.waiting = _Seen.waiting, None
        if value := re.match(VALUE, text):
            _note_score(form, [value[1]])
            return
    lowered = text.lower()
    if "judge_error:" in lowered:
        _look_for_judge_error(text, separator)
    if Judge.active:
        return
    if "reward" in lowered or "total score" in lowered:
        _look_for_label(text, separator)
    last_line = text.strip().rpartition("\n")[2].strip()
    if len(last_line) < 40 and re.fullmatch(_BARE_NUMBER, last_line):
        _look_for_number(last_line, separator, only_value)


def _callers() -> Iterator[FrameType]:
    """From the innermost, without the frames of this package and of the standard library."""
    frame: FrameType | None = sys._getframe()
    while frame:
        package = str(frame.f_globals.get("__name__")).partition(".")[0]
        if package != __package__ and package not in sys.stdlib_module_names:
            yield frame
        frame = frame.f_back


def _templates(frame: FrameType, separator: str) -> frozenset[str]:
    # A setup prints no score, and need not import `ast`.
    from .templates import templates_at

    return templates_at(frame.f_code, frame.f_lasti, separator)


def _look_for_judge_error(text: str, separator: str) -> None:
    """CUA-Gym's judge reports a failure by printing it, and then returns 0."""
    if Judge.lacks_result or not re.match(_JUDGE_ERROR, text):
        return
    written = (template for frame in _callers() for template in _templates(frame, separator))
    if any(re.match(_JUDGE_ERROR, template) for template in written):
        note("judge_failed", text.strip()[:300])


def _look_for_label(text: str, separator: str) -> None:
    # The label may be written further out, in the call of a helper that prints.
    for depth, frame in enumerate(_callers()):
        templates = sorted(_templates(frame, separator))
        labels = [found[-1] for each in templates if (found := list(re.finditer(_LABEL, each)))]
        if not labels:
            continue
        form = _form(labels[0])
        values = [value for label in labels for value in _values(label, text, whole=depth == 0)]
        if not values:
            if any(text.rstrip(" \t").endswith(label[1]) for label in labels):
                _Seen.waiting = form
        elif len(labels) < len(templates):
            _Seen.unsure.setdefault(form, []).extend(values)
            _note_score(f"{form}?", _Seen.unsure[form])
        else:
            # One call of a helper may print the agent's text as well.
            call = (frame, frame.f_lasti) if depth else object()
            _Seen.values = values + (_Seen.values if call == _Seen.call else [])
            _Seen.call = call
            _note_score(form, _Seen.values)
        return


def _form(label: re.Match[str]) -> str:
    if label[2].lower() != "reward":
        return "total"
    if label[2] == "REWARD":
        return "label"
    return "other_case" if label[1].lstrip().startswith(label[2]) else "phrase"


def _values(label: re.Match[str], text: str, *, whole: bool) -> list[str]:
    """The value after the template's label, or several if the template cannot tell which it is."""
    before, after = label.string[: label.start()], label.string[label.end() :]
    places = [found.end() for found in re.finditer(re.escape(label[1]), text)]
    if whole and "\0" not in before:
        places = places[before.count(label[1]) :][:1]
    elif whole and not re.search("\0", re.sub(r"^[ \t]*\0", "", after)):
        places = places[-1:]
    value = re.compile(VALUE)
    return [found[1] for place in places if (found := value.match(text, place))]


def _look_for_number(number: str, separator: str, only_value: object) -> None:
    """A few rewards print a number alone. Text that only looks like one may be the agent's."""
    if isinstance(only_value, float):
        _note_score("float", [number])
    if isinstance(only_value, str):
        from .templates import formats_at

        frame = next(_callers(), None)
        if not frame or not formats_at(frame.f_code, frame.f_lasti):
            return
        last_lines = {each.strip().rpartition("\n")[2] for each in _templates(frame, separator)}
        if last_lines.isdisjoint(("\0", number)):
            return
    _note_score("number", [number])


def _note_score(form: str, values: list[str]) -> None:
    note("score", json.dumps([form, list(dict.fromkeys(values))[:5]]))
