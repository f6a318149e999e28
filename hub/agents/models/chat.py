"""OpenAI's Chat Completions, which vLLM, SGLang and most other servers speak too."""

import io

import openai
from PIL import Image

from hub.agents.models.api import Answer, Api, Model, usage
from hub.errors import Abort
from hub.tasks.engine.conversation import Conversation
from hub.tasks.engine.dialects import chat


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
        # OpenAI scales a large image down, which shifts every click. Other servers refuse `detail`.
        is_scaled = not self.model.url and _is_large(conversation.turns[-1].screenshot)
        response = await self.client.chat.completions.create(
            model=self.model.name,
            messages=conversation.messages(**{"detail": "original"} if is_scaled else {}),
            temperature=self.temperature,
            **{limit: self.model.max_tokens},
        )
        choice = response.choices[0].to_dict(exclude_none=True, warnings=False)
        if (finish := choice.get("finish_reason")) in ("abort", "error"):
            raise Abort(f"it ended the reply with the finish_reason {finish!r}")
        message = choice["message"]
        said, thinking = chat.said(message), chat.reasoning(message)
        # A reply that came only as reasoning is the reply, unless it is a thought that was cut off.
        if not said and finish != "length":
            said, thinking = message.get("refusal") or thinking, ""
        words = f"<think>{thinking}</think>\n{said}" if thinking else said
        if not (used := response.usage):
            return Answer(choice, said, words, {})
        cached = getattr(used.prompt_tokens_details, "cached_tokens", None)
        counts = usage(used.prompt_tokens, used.completion_tokens, cached)
        return Answer(choice, said, words, counts)


def _is_large(screenshot: bytes) -> bool:
    short, long = sorted(Image.open(io.BytesIO(screenshot)).size) if screenshot else (0, 0)
    return short > 768 or long > 2048


API = ChatApi
