"""The actions that an agent repairs code with, and their descriptions for its prompt."""

from collections.abc import Mapping
from typing import Annotated, Any

import msgspec
from msgspec import Meta

from hub.errors import BadInput

#: Characters of an action's output.
MOST_OUTPUT = 16_000

_Path = Annotated[str, Meta(min_length=1, max_length=4096, description="From the repo's root")]
_Text = Annotated[str, Meta(max_length=4_000_000)]


class _Tool(msgspec.Struct, tag_field="type", forbid_unknown_fields=True):
    pass


class Shell(_Tool, tag="shell"):
    """Run a bash command in the repo's root. It has no network, and cannot reach the running app.
    Only files last from one command to the next."""

    # Linux takes 128 KiB in one argument, and a character may take four bytes.
    command: Annotated[str, Meta(min_length=1, max_length=32_000)]
    seconds: Annotated[float, Meta(gt=0, le=600, description="When to stop it")] = 60


class ReadFile(_Tool, tag="read_file"):
    """Read a file of the repo."""

    path: _Path
    line: Annotated[int, Meta(ge=1, description="The line to start at")] = 1


class WriteFile(_Tool, tag="write_file"):
    """Create a file in the repo, or replace all of its text."""

    path: _Path
    text: _Text


class EditFile(_Tool, tag="edit_file"):
    """Replace the text `old`, which has to be in the file exactly once, with `new`."""

    path: _Path
    old: Annotated[str, Meta(min_length=1, max_length=4_000_000)]
    new: _Text


class Reload(_Tool, tag="reload"):
    """Build and restart the app on the code as it now is, and load the page again. Until then, the
    browser shows none of your edits."""


class Resize(_Tool, tag="resize"):
    """Give the page this size in pixels, at most the screen's. It fills the screen's top left."""

    width: Annotated[int, Meta(ge=100)]
    height: Annotated[int, Meta(ge=100)]


Tool = Shell | ReadFile | WriteFile | EditFile | Reload | Resize


def read_tool(action: Mapping[str, Any]) -> Tool:
    try:
        # Some dialects have only text, for numbers too.
        tool: Tool = msgspec.convert(action, Tool, strict=False)
        msgspec.json.encode(tool)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise BadInput(f"{action.get('type')}: {error}") from None
    if isinstance(tool, Shell) and "\0" in tool.command:
        raise BadInput("shell: a command cannot hold a NUL character")
    return tool


def shortened(output: str) -> str:
    if len(output) <= MOST_OUTPUT:
        return output
    kept = MOST_OUTPUT // 2 - 20
    return f"{output[:kept]}\n[… output left out …]\n{output[-kept:]}"


def _describe(schema: dict[str, Any]) -> tuple[str, dict[str, Any]]:
    fields = dict(schema["properties"])
    (name,) = fields.pop("type")["enum"]
    required = [field for field in schema["required"] if field != "type"]
    parameters = {"type": "object", "properties": fields, "required": required}
    return name, {"description": " ".join(schema["description"].split()), "parameters": parameters}


TOOLS = dict(map(_describe, msgspec.json.schema(Tool)["$defs"].values()))
