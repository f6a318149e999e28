"""A rollout's clicks as examples of pointing: a screenshot, a control's name, and where it is."""

from itertools import pairwise

from hub.errors import BadInput
from hub.tasks.engine.conversation import Conversation, Json, Turn
from hub.tasks.engine.dialects import find_dialect, write_reply
from hub.tasks.engine.traces.trace import TraceFile

POINTING_VERSION = 1

_NOUNS = {"textbox": "field", "searchbox": "field", "spinbutton": "field", "combobox": "list",
          "menuitem": "menu item", "radio": "option", "treeitem": "item"}  # fmt: skip


def pointing_examples(trace: TraceFile, dialect: str) -> list[Json]:
    """One for each step that starts with a click on a control that its name singles out.

    A step's later clicks were made on a screen of which there is no picture.
    """
    examples = []
    for before, step in pairwise(trace.steps):
        hit, viewport = step.hits[0] if step.hits else None, trace.setup.viewport
        if not (hit and hit.name and viewport and before.screenshot and not hit.namesakes):
            continue
        noun = _NOUNS.get(hit.role, hit.role)
        instruction = f"Click “{hit.name}”."
        if hit.role != "generic":
            instruction = f"Click the “{hit.name}” {noun}."
        click = {"type": "click", "x": step.actions[0]["x"], "y": step.actions[0]["y"]}
        form = find_dialect(dialect)
        reply = form.thought.format(instruction) + write_reply([click], dialect, viewport)
        conversation = Conversation(form.prompt(viewport, {}), instruction, None)
        conversation.show(Turn(before.screenshot, "", reply))
        examples.append(
            {
                "version": POINTING_VERSION,
                "dialect": dialect,
                "messages": conversation.template_messages(lambda _: {"type": "image"}),
                "images": [before.screenshot],
                "instruction": instruction,
                "role": hit.role,
                "name": hit.name,
                "box": hit.box,
                "point": (click["x"], click["y"]),
            }
        )
    if not examples:
        raise BadInput("its trace has no screenshot of a click on a control with a name of its own")
    return examples
