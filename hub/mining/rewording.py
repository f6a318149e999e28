"""Having a model put an instruction more naturally, with every name and value left as it is."""

import re
from importlib import import_module

from hub.agents.models import Model, ModelAgent
from hub.errors import Unavailable, describe
from hub.tasks.formats.mined.files import Entry

_PROMPT = (
    "Reword this instruction for a web app as a colleague would ask for it. Keep its meaning, and "
    "keep every date and every text in “quotes” exactly, with its quotes. Add no other quoted "
    "text. Reply with the instruction alone."
)
_VALUE = re.compile(r"“[^”]*”|\b[A-Z][a-z]+ \d+, \d{4}(?: at \d\d:\d\d)?")
_THOUGHT = re.compile(r"<think>.*</think>", re.DOTALL)


class Reworder:
    """For any server of OpenAI's Chat Completions."""

    def __init__(self, name: str, url: str | None) -> None:
        # The agent finds the key and checks the URL. Of its dialect, only the API counts here.
        self._model = ModelAgent(Model(name=name, dialect="qwen", url=url)).model

    async def instruction_for(self, task: Entry) -> str:
        """The task's own, if the model's drops or adds a value, or gives away one to be read."""
        chat = import_module("hub.agents.models.chat")
        messages = [{"role": "user", "content": f"{_PROMPT}\n\n{task.instruction}"}]
        try:
            async with chat.ChatApi(self._model).client as client:
                reply = await client.chat.completions.create(
                    model=self._model.name, messages=messages
                )
            (choice, *_) = reply.choices
        except (chat.openai.OpenAIError, TypeError, ValueError) as error:
            said = describe(error).replace(self._model.key or "", "[key]")
            raise Unavailable(f"the model server failed: {said[:400]}") from None
        words = " ".join(_THOUGHT.sub("", choice.message.content or "").split())
        is_whole = choice.finish_reason == "stop" and bool(words)
        is_same = set(_VALUE.findall(words)) == set(_VALUE.findall(task.instruction))
        tells = any(text.casefold() in words.casefold() for text in task.must_see)
        return words if is_whole and is_same and not tells else task.instruction
