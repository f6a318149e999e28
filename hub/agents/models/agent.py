"""The loop that shows a model a rollout, and steps the rollout with its replies."""

import asyncio
import os
import re
from collections.abc import Awaitable, Callable
from dataclasses import replace
from importlib import import_module
from typing import TYPE_CHECKING

from hub.agents.models.api import Answer, Api, Model
from hub.errors import Abort, BadInput
from hub.tasks.engine.conversation import Conversation
from hub.tasks.engine.dialects import find_dialect
from hub.tasks.engine.playing.failures import agents_turn
from hub.tasks.formats.task import Task

if TYPE_CHECKING:
    from hub.tasks.engine.rollout import Rollout

# The SDKs insist on a key, which a server of one's own may not.
_NO_KEY = "no-key"
#: Only OpenAI has a code for a request that is too long. Anthropic, vLLM, SGLang and llama.cpp
#: answer as for any bad request, and differ from that in their words alone.
_TOO_LONG = re.compile(
    r"context[ _](length|size|window|limit)|maximum (model|allowed) length|prompt is too long",
    re.IGNORECASE,
)


class ModelAgent:
    def __init__(self, model: Model) -> None:
        api = _api_of(model)
        url = model.url or os.environ.get(api.URL_VARIABLE) or None
        key = model.key or os.environ.get(api.KEY_VARIABLE, "").strip()
        if url and not url.startswith(("http://", "https://")):
            raise BadInput("the model's URL has to be like http://127.0.0.1:8000/v1")
        if not (key or url):
            raise BadInput(f"set {api.KEY_VARIABLE}, or name your own server with --model-url")
        self.model = replace(model, url=url, key=key or _NO_KEY)

    def __call__(self, task: Task) -> Callable[["Rollout"], Awaitable[None]]:
        return self._take_turn

    async def _take_turn(self, rollout: "Rollout") -> None:
        async with agents_turn(rollout):
            await self.play(rollout)

    async def play(self, rollout: "Rollout") -> None:
        """Raises `Abort` if the model cannot be asked, so that the rollout has no reward."""
        # The runner scores an agent that runs out of time, which is wrong if the server took it.
        # So the server's share ends first, as an error, and the policy's steps get half.
        now, seconds = asyncio.get_running_loop().time, rollout.options.agent_timeout
        deadline, stepping = now() + 0.95 * seconds, 0.0
        seen = await rollout.observe()
        if seen.done:
            return
        model = self.model
        conversation = Conversation.of(rollout, model.dialect, history=model.history)
        api = _api_of(model)(model)
        shortened = False
        async with api.client:
            while not seen.done:
                conversation.show(seen)
                sent = len(conversation.turns)
                answer = await self._ask(api, conversation, deadline)
                shortened |= len(conversation.turns) < sent
                begun = now()
                conversation.record(answer.kept)
                seen = await rollout.step(
                    answer.reply, dialect=model.dialect, reply=answer.words, usage=answer.usage
                )
                stepping += now() - begun
                if stepping > seconds / 2 and not seen.done:
                    rollout.trace.trouble = (
                        f"the agent was stopped after {seconds / 2:g} s of actions"
                    )
                    return
        if shortened and not rollout.trace.trouble:
            rollout.trace.trouble = "the model's context was full, so old turns were dropped"

    async def _ask(self, api: Api, conversation: Conversation, deadline: float) -> Answer:
        """Drops old turns if they no longer fit, so that a wordy policy cannot force an error."""
        while True:
            try:
                async with asyncio.timeout_at(deadline):
                    answer = await api.ask(conversation)
                if not (answer.overflowed and conversation.shorten()):
                    return answer
            except TimeoutError:
                raise Abort("the model server had not answered by --agent-timeout") from None
            except Exception as error:
                if not (_is_too_long(error) and conversation.shorten()):
                    raise Abort(self._explain(error)) from None

    def _explain(self, error: Exception) -> str:
        """A server that refuses a key may quote it."""
        said = f"{error} ({error.__cause__})" if error.__cause__ else str(error)
        said = " ".join(said.replace(self.model.key or _NO_KEY, "[key]").split())
        said = f"{type(error).__name__}: {said[:400]}"
        if isinstance(error, LookupError | AttributeError | TypeError):
            said = f"its reply is not in the API's form ({said})"
        elif getattr(error, "status_code", None) == 404:
            said += " (check --model, and that --model-url has the API's path, such as /v1)"
        return f"the model server failed: {said}"


def _is_too_long(error: Exception) -> bool:
    status = getattr(error, "status_code", None)
    return status == 413 or (status in (400, 422) and bool(_TOO_LONG.search(str(error))))


def _api_of(model: Model) -> type[Api]:
    try:
        module = import_module(f"hub.agents.models.{find_dialect(model.dialect).api}")
    except ModuleNotFoundError as error:
        remedy = "install cua-hub with its extra, pip install '.[models]'"
        raise BadInput(f"a model needs the package {error.name}: {remedy}") from None
    api: type[Api] = module.API
    return api
