"""OpenAI's Chat Completions, which vLLM, SGLang and most other servers speak too."""

from collections.abc import Sequence
from typing import Any

import openai

from hub.agents.models.api import Answer, Api, Briefing, Model, data_url, usage
from hub.agents.models.conversation import Json, Turn, chat_messages


class OpenAiApi(Api):
    KEY_VARIABLE, URL_VARIABLE = "OPENAI_API_KEY", "OPENAI_BASE_URL"

    def __init__(self, model: Model, briefing: Briefing) -> None:
        super().__init__(model, briefing)
        self.client = openai.AsyncOpenAI(
            base_url=model.url, api_key=model.key, max_retries=model.retries, timeout=self.TIMEOUT
        )
        self.temperature = openai.omit if model.temperature is None else model.temperature


class ChatApi(OpenAiApi):
    async def ask(self, turns: Sequence[Turn]) -> Answer:
        messages = chat_messages(self.briefing.prompt, self.briefing.instruction, turns, _image)
        # OpenAI has renamed the limit, and not every other server has followed.
        limit = "max_tokens" if self.model.url else "max_completion_tokens"
        response = await self.client.chat.completions.create(
            model=self.model.name,
            messages=[_flat(message) for message in messages],
            temperature=self.temperature,
            **{limit: self.model.max_tokens},
        )
        message, used = response.choices[0].message, response.usage
        reply = (message.content or "") + "".join(map(_as_text, message.tool_calls or ()))
        thinking = getattr(message, "reasoning", None) or getattr(
            message, "reasoning_content", None
        )
        words = f"<think>{thinking}</think>\n{reply}" if thinking else reply
        if not used:
            return Answer(reply, words, {})
        cached = getattr(used.prompt_tokens_details, "cached_tokens", None)
        return Answer(reply, words, usage(used.prompt_tokens, used.completion_tokens, cached))


def _image(screenshot: bytes) -> Json:
    return {"type": "image_url", "image_url": {"url": data_url(screenshot)}}


def _flat(message: Json) -> Json:
    """Some servers take a list of parts only from the user."""
    if message["role"] == "user":
        return message
    return message | {"content": message["content"][0]["text"]}


def _as_text(call: Any) -> str:
    """A server with a tool parser takes Qwen's calls out of the text, so they are put back."""
    name, arguments = call.function.name, call.function.arguments
    return f'\n<tool_call>\n{{"name": "{name}", "arguments": {arguments}}}\n</tool_call>'


API = ChatApi
