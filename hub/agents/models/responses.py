"""OpenAI's Responses API, with its computer tool."""

import io
import json
from functools import cache

from PIL import Image

from hub.agents.models.api import Answer, usage
from hub.agents.models.chat import OpenAiApi
from hub.errors import Abort
from hub.tasks.engine.conversation import NOTHING_TO_SHOW, Conversation, Json, Turn, data_url


class ResponsesApi(OpenAiApi):
    async def ask(self, conversation: Conversation) -> Answer:
        turns = conversation.turns
        tools: list[Json] = [{"type": "computer"}] if turns[-1].screenshot else []
        tools += [
            {"type": "function", "name": name, "strict": False, **tool}
            for name, tool in conversation.tools.items()
        ]
        items: list[Json] = [{"role": "user", "content": conversation.instruction}]
        output: list[Json] = []
        for turn in turns:
            items += _shown(turn, output)
            output = turn.reply or []
            items += output
        # The history is sent whole, and not kept by the server, so that its images can be dropped.
        response = await self.client.responses.create(
            model=self.model.name,
            instructions=conversation.prompt,
            input=items,
            tools=tools,
            store=False,
            include=["reasoning.encrypted_content"],
            max_output_tokens=self.model.max_tokens,
            temperature=self.temperature,
        )
        if response.error:
            raise Abort(f"{response.error.code}: {response.error.message}")
        if response.status not in (None, "completed", "incomplete"):
            raise Abort(f"its response is {response.status}")
        output = [item.to_dict(exclude_none=True) for item in response.output]
        parts = (part for item in output for part in item.get("summary") or item.get("content", ()))
        words = "\n".join(part.get("text") or part.get("refusal", "") for part in parts)
        # With no words, a trace would show the whole reply, encrypted reasoning and all.
        words = words or json.dumps([item for item in output if item["type"] != "reasoning"])
        reply: Json = {"output": output, "status": response.status}
        if response.incomplete_details:
            reply["incomplete_details"] = response.incomplete_details.to_dict()
        # The API refuses an unfinished call, and a reasoning item without the item that it led to.
        kept = [] if response.status == "incomplete" else list(output)
        while kept and kept[-1]["type"] == "reasoning":
            kept.pop()
        if not (used := response.usage):
            return Answer(reply, kept, words, {})
        cached = getattr(used.input_tokens_details, "cached_tokens", None)
        return Answer(reply, kept, words, usage(used.input_tokens, used.output_tokens, cached))


def _shown(turn: Turn, earlier: list[Json]) -> list[Json]:
    """Every call needs an output. The last of its kind gets the screenshot, or the note."""
    items: list[Json] = []
    screenshot, note = turn.screenshot, turn.note
    for call in reversed(earlier):
        if call["type"] == "computer_call":
            picture = _image("computer_screenshot", screenshot or _blank())
            items.append({"type": "computer_call_output", "call_id": call["call_id"]})
            items[-1]["output"], screenshot = picture, b""
            # The apps are mocks, and nobody is there to confirm.
            if checks := call.get("pending_safety_checks"):
                items[-1]["acknowledged_safety_checks"] = checks
        elif call["type"] == "function_call":
            items.append({"type": "function_call_output", "call_id": call["call_id"]})
            items[-1]["output"], note = note or NOTHING_TO_SHOW, ""
    items.reverse()
    parts = [{"type": "input_text", "text": note}] if note else []
    if screenshot:
        parts.append(_image("input_image", screenshot))
    return [*items, {"role": "user", "content": parts}] if parts else items


def _image(kind: str, screenshot: bytes) -> Json:
    """At any other detail the server may scale it down, which would shift every click."""
    return {"type": kind, "image_url": data_url(screenshot), "detail": "original"}


@cache
def _blank() -> bytes:
    """In place of an old screenshot, since a computer call's output has to be an image."""
    file = io.BytesIO()
    Image.new("L", (32, 32), "gray").save(file, "png")
    return file.getvalue()


API = ResponsesApi
