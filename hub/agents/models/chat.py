"""OpenAI's Chat Completions, which vLLM, SGLang and most other servers speak too."""

from typing import Any

import openai

from hub.agents.models.api import Answer, Api, Model, usage
from hub.tasks.engine.conversation import Conversation


class OpenAiApi(Api):
    KEY_VARIABLE, URL_VARIABLE = "OPENAI_API_KEY", "OPENAI_BASE_URL"

    def __init__(self, model: Model) -> None:
        super().__init__(model)
        self.client = openai.AsyncOpenAI(
            base_url=model.url, api_key=model.key, max_retries=model.retries, timeout=self.TIMEOUT
        )
        self.temperature = openai.omit if model.temperature is None else model.temperature


class ChatApi(OpenAiApi):
    async def ask(self, conversation: Conversation) -> Answer:
        # OpenAI has renamed the limit, and not every other server has followed.
        limit = "max_tokens" if self.model.url else "max_completion_tokens"
        response = await self.client.chat.completions.create(
            model=self.model.name,
            messages=conversation.messages(),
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


def _as_text(call: Any) -> str:
    """A server with a tool parser takes Qwen's calls out of the text, so they are put back."""
    name, arguments = call.function.name, call.function.arguments
    return f'\n<tool_call>\n{{"name": "{name}", "arguments": {arguments}}}\n</tool_call>'


API = ChatApi
