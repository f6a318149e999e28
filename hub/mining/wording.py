"""Instructions, in the words that the screen shows."""

from collections.abc import Sequence
from datetime import date

from hub.mining.names import Names
from hub.mining.reading import Reading
from hub.mining.view import TOGGLES, Step

CLOSING = "Change nothing else."
_ICONS = {"ellipsis": "three-dots", "more": "three-dots", "x": "X", "square": "square"}


def clauses(
    steps: Sequence[Step], names: Names, *, it: Step | None = None, carried: str = ""
) -> list[str]:
    """The record of `it` is called "it", and a text that is `carried` "that text"."""
    found: list[str] = []
    for step in steps:
        anchor = "it" if step is it else _quoted(step.anchor)
        where = f" for {anchor}" if step.anchor else f" at the {step.region}" * bool(step.region)
        where += f" (the {step.rank} one)" * bool(step.rank)
        text = "that text" if carried and step.text == carried else _value(step)
        if clause := _clause(step, names, where, text, is_it=step is it and not step.anchor):
            if found and found[-1].startswith("go to ") and clause.startswith("go to "):
                found[-1] += f" > {clause.removeprefix('go to ')}"
            else:
                found.append(clause)
    return found


def sentence(parts: Sequence[str]) -> str:
    *first, last = parts
    text = f"{', '.join(first)}, then {last}" if first else last
    return f"{text[0].upper()}{text[1:]}."


def for_one(steps: Sequence[Step], names: Names) -> str:
    return f"{sentence(clauses(steps, names))} {CLOSING}"


def for_several(legs: Sequence[Sequence[Step]], names: Names) -> str:
    listed = (f"({at}) {sentence(clauses(steps, names))}" for at, steps in enumerate(legs, 1))
    return f"Do these in order, each from the first page. {' '.join(listed)} {CLOSING}"


def for_every(steps: Sequence[Step], at: int, shown: str, names: Names) -> str:
    way = f"{sentence(clauses(steps[:at], names))} " if at else ""
    deed = sentence(clauses(steps[at:], names, it=steps[at]))
    return f"{way}Do this for every entry in the list that shows “{shown}”: {deed} {CLOSING}"


def for_carrying(reading: Reading, steps: Sequence[Step], names: Names) -> str:
    deed = sentence(clauses(steps, names, carried=reading.value))
    return f"{_finding(reading, names)} Next, from the first page: {deed} {CLOSING}"


def for_question(reading: Reading, names: Names) -> str:
    return f"{_finding(reading, names)} Answer with that text alone, and change nothing."


def skill_name(steps: Sequence[Step], names: Names) -> str:
    """The labels that stay when its records and values are varied."""
    labels = [
        step.label or ("" if names.fields(step.anchor) else step.anchor)
        for step in steps
        if step.kind not in ("key", "accept") and not names.records(step.label)
    ]
    return " > ".join(filter(None, labels[-4:])) or "Pick"


def _finding(reading: Reading, names: Names) -> str:
    where = "" if reading.route else " on the first page"
    return sentence([*clauses(reading.route, names), f"find {reading.words}{where}"])


def _clause(step: Step, names: Names, where: str, text: str, *, is_it: bool) -> str:
    label = "it" if is_it else _quoted(step.label)
    match step.kind:
        case "key":
            return f"press {step.text}"
        case "accept" if step.text:
            return f"answer the prompt with {text}"
        case "accept":
            return "confirm" if step.type == "confirm" else "dismiss the message"
        case "type" | "choose" if step.label and (step.held or step.kind == "choose"):
            return f"set {label}{where} to {text}"
        case "type" | "choose" if step.held:
            return f"change {_quoted(step.held)}{where} to {text}"
        case "type" | "choose":
            return f"enter {text} in {label if step.label else 'the empty field'}{where}"
    if step.role in TOGGLES and not step.is_icon:
        verb = {"on": "turn off", "off": "turn on"}.get(step.held, "toggle")
        if step.role != "switch":
            verb = "untick" if step.held == "on" else "select" if step.role == "radio" else "tick"
        noun = "switch" if step.role == "switch" else "box"
        return f"{verb} {label if step.label else f'the {noun}'}{where}"
    if step.is_icon:
        return f"click the {_icon(step.label)} icon{where}"
    if step.picture and not is_it:
        drawn = _icon(step.picture)
        is_plain = drawn == "icon" or drawn in step.label.lower()
        return f"click the {f'{label} icon' if is_plain else f'{drawn} icon ({label})'}{where}"
    if step.role in ("link", "tab") and not (names.records(step.label) or where):
        return f"go to {label}"
    return f"click {label}{'' if is_it else where}"


def _icon(name: str) -> str:
    return _ICONS.get(name.partition("-")[0], name.replace("-", " "))


def _value(step: Step) -> str:
    if step.type not in ("date", "datetime-local"):
        return _quoted(step.text)
    day, _, hour = step.text.partition("T")
    when = date.fromisoformat(day)
    return f"{when:%B} {when.day}, {when.year}" + f" at {hour}" * bool(hour)


def _quoted(text: str) -> str:
    return f"“{text}”"
