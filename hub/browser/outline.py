"""A page's accessibility tree as YAML: a line for each node, with its role, name and states."""

import json
from collections.abc import Iterator, Mapping
from contextlib import suppress

from hub.browser.devtools import CommandError, Message
from hub.browser.tab import Tab

#: These only lay the page out, so their children take their place.
_TRANSPARENT = {"generic", "none", "RootWebArea", "LabelText", "MenuListPopup", "LineBreak"}
_WITHOUT_CHILDREN = {"StaticText", "textbox", "searchbox", "spinbutton"}
_STATES = ("checked", "disabled", "expanded", "level", "pressed", "selected")
_DEEPEST = 200


async def page_outline(tab: Tab) -> str:
    trees: dict[int, list[Message]] = {}
    for frame in tab.frames:
        with suppress(CommandError):
            owner = await tab.send("DOM.getFrameOwner", frameId=frame)
            tree = await tab.send("Accessibility.getFullAXTree", frameId=frame)
            trees[owner["backendNodeId"]] = tree["nodes"]
    return "\n".join(_outline((await tab.send("Accessibility.getFullAXTree"))["nodes"], trees))


def _outline(nodes: list[Message], frames: Mapping[int, list[Message]]) -> list[str]:
    """`frames` has the nodes of each frame, by the element that holds it."""
    by_id = {node["nodeId"]: node for node in nodes}

    def lines(node: Message, depth: int) -> Iterator[str]:
        role, name = (str(node.get(key, {}).get("value", "")).strip() for key in ("role", "name"))
        ids = () if role in _WITHOUT_CHILDREN or depth > _DEEPEST else node.get("childIds", ())
        inner = [line for id in ids if id in by_id for line in lines(by_id[id], depth + 1)]
        if not node["ignored"]:
            inner += _outline(frames.get(node.get("backendDOMNodeId", 0), []), frames)
        if node["ignored"] or role in _TRANSPARENT:
            yield from inner
        elif role == "StaticText":
            yield from [_text(name)] if name else ()
        else:
            yield from _described(node, role, name, [] if inner == [_text(name)] else inner)

    return list(lines(nodes[0], 0)) if nodes else []


def _described(node: Message, role: str, name: str, inner: list[str]) -> Iterator[str]:
    facts = {each["name"]: each["value"].get("value") for each in node.get("properties", ())}
    head = f"{role} {json.dumps(name, ensure_ascii=False)}" if name else role
    for state in _STATES:
        if (value := facts.get(state)) not in (None, False, "false"):
            head += f" [{state}]" if value is True or value == "true" else f" [{state}={value}]"
    if ": " in head or " #" in head:
        head = "'" + head.replace("'", "''") + "'"
    if role == "link" and facts.get("url"):
        inner = [f"- /url: {_quoted(facts['url'])}", *inner]
    if not inner and (value := node.get("value", {}).get("value")):
        yield f"- {head}: {_quoted(str(value))}"
    else:
        yield f"- {head}:" if inner else f"- {head}"
        yield from (f"  {line}" for line in inner)


def _text(text: str) -> str:
    return f"- text: {_quoted(text)}"


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
