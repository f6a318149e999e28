"""Anthropic's Messages API, with its computer toolset."""

import io
from dataclasses import replace
from itertools import pairwise

import anthropic
from PIL import Image, ImageOps

from hub.agents.models.api import Answer, Api, Model, usage
from hub.errors import Abort
from hub.tasks.engine.conversation import (
    NOTHING_TO_SHOW,
    Conversation,
    Json,
    Turn,
    encoded,
    user_message,
)
from hub.tasks.engine.dialects.anthropic import FINISHED, UNFINISHED

# An observation does not say where the pointer is.
_COMPUTER = {
    "type": "computer_toolset_20260801",
    "configs": {"cursor_position": {"enabled": False}},
}
# A thinking block is bound to the messages before it, which change as old screenshots are dropped.
_DROP_STALE = {"type": "adaptive", "block_binding": {"prefix_mismatch_behavior": "drop_block"}}
_BINDING_BETA = {"anthropic-beta": "thinking-binding-controls-2026-08-01"}
_THOUGHTS = ("thinking", "redacted_thinking")


class MessagesApi(Api):
    KEY_VARIABLE, URL_VARIABLE = "ANTHROPIC_API_KEY", "ANTHROPIC_BASE_URL"

    def __init__(self, model: Model) -> None:
        super().__init__(model)
        self.client = anthropic.AsyncAnthropic(
            base_url=model.url, api_key=model.key, max_retries=model.retries, timeout=self.TIMEOUT
        )

    async def ask(self, conversation: Conversation) -> Answer:
        turns, temperature = conversation.turns, self.model.temperature
        tools: list[Json] = [_COMPUTER] if turns[-1].screenshot else []
        tools += [
            {"name": name, "description": tool["description"], "input_schema": tool["parameters"]}
            for name, tool in conversation.tools.items()
        ]
        messages = [user_message(turns[0], _image, conversation.instruction)]
        for earlier, turn in pairwise(turns):
            if said := earlier.reply:
                messages.append({"role": "assistant", "content": said})
            messages.append(_shown(turn, [block for block in said if block["type"] == "tool_use"]))
        more: Json = {} if temperature is None else {"temperature": temperature}
        # Only for a model that thinks unasked, since the setting would make another one think.
        if thinks := any(b["type"] in _THOUGHTS for turn in turns[:-1] for b in turn.reply):
            more["thinking"] = _DROP_STALE
        response = await self.client.messages.create(
            model=self.model.name,
            system=conversation.prompt,
            messages=messages,
            tools=tools,
            max_tokens=self.model.max_tokens,
            extra_body=more,
            extra_headers=_BINDING_BETA if thinks else None,
        )
        if (stop := response.stop_reason) not in (*FINISHED, *UNFINISHED):
            raise Abort(f"it ended the reply with the stop_reason {stop!r}")
        content = [block.to_dict(exclude_none=True) for block in response.content]
        words = "\n".join(filter(None, (b.get("text") or b.get("thinking") for b in content)))
        used = response.usage
        cached = used.cache_read_input_tokens
        # Anthropic counts cached tokens apart, and a trace as part of the prompt.
        prompt = used.input_tokens + (cached or 0) + (used.cache_creation_input_tokens or 0)
        # The API refuses a blank text, and a reply that did not finish was not run.
        kept = [b for b in content if b.get("text", "-").strip()] if stop in FINISHED else []
        reply = {"content": content, "stop_reason": stop}
        counts = usage(prompt, used.output_tokens, cached)
        return Answer(reply, kept, words, counts, stop == "model_context_window_exceeded")


def _shown(turn: Turn, calls: list[Json]) -> Json:
    """Every call needs a result. The last gets what came of them all."""
    if not calls:
        return user_message(turn, _image)
    results = []
    for call in calls:
        shown = turn if call is calls[-1] else Turn(b"", NOTHING_TO_SHOW)
        if turn.screenshot and "zoom" in (call["name"], call["input"].get("action")):
            shown = replace(shown, screenshot=_zoomed(turn.screenshot, call["input"].get("region")))
        toolset = {"toolset_name": call["toolset_name"]} if "toolset_name" in call else {}
        content = user_message(shown, _image)["content"]
        results.append({"type": "tool_result", "tool_use_id": call["id"], "content": content})
        results[-1] |= toolset
    return {"role": "user", "content": results}


def _zoomed(screenshot: bytes, region: list[int]) -> bytes:
    """The whole screenshot, if the region is not a part of it."""
    image, file = Image.open(io.BytesIO(screenshot)), io.BytesIO()
    match region:
        case [int(left), int(top), int(right), int(bottom)] if (
            0 <= left < right <= image.width and 0 <= top < bottom <= image.height
        ):
            ImageOps.contain(image.crop((left, top, right, bottom)), image.size).save(file, "png")
    return file.getvalue() or screenshot


def _image(screenshot: bytes) -> Json:
    media_type, data = encoded(screenshot)
    return {
        "type": "image",
        "source": {"type": "base64", "media_type": media_type, "data": data},
        # Otherwise the server scales a large one down silently, which shifts every click.
        "transformations": {"oversized_image": "error"},
    }


API = MessagesApi
