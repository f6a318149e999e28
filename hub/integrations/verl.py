"""An agent loop and a dataset that a verl config can name. docs/trainers.md has the config.

A rollout is one sequence of tokens. Only those that the model generated are in its mask.
"""

import io
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from uuid import uuid4

import torch
from omegaconf import OmegaConf
from PIL import Image
from verl.experimental.agent_loop.agent_loop import AgentLoopBase, AgentLoopOutput
from verl.utils.profiler import simple_timer

from hub.errors import Abort, BadInput
from hub.tasks.engine.conversation import Json, Turn, text_message, user_message
from hub.tasks.engine.dialects import find_dialect
from hub.tasks.engine.engine import Engine
from hub.tasks.engine.rollout import Rollout
from hub.tasks.engine.screen import Observation
from hub.tasks.formats.discover import open_tasks
from hub.tasks.formats.selection import Selection

#: verl makes a loop for each rollout, so the engines are kept here, for as long as the worker.
_ENGINES: dict[tuple[str, str], Engine] = {}


class TaskDataset(torch.utils.data.Dataset):  # type: ignore[misc]
    """A row for each task that can run. Its "files" are task paths, with an optional #split."""

    def __init__(self, data_files: Any, max_samples: int = -1, **_: Any) -> None:
        self._rows: list[tuple[str, str, str]] = []
        for source in [data_files] if isinstance(data_files, str) else data_files:
            with open_tasks(*_chosen(source)) as tasks:
                self._rows += [(source, t.id, t.instruction) for t in tasks if not t.problem]
        if not self._rows:
            raise BadInput(f"no task in {data_files} can run: `cua-hub tasks list` says why")
        if max_samples > 0:
            del self._rows[max_samples:]

    def __len__(self) -> int:
        return len(self._rows)

    def __getitem__(self, index: int) -> Json:
        source, task, instruction = self._rows[index]
        return {
            "data_source": source,
            "raw_prompt": [{"role": "user", "content": instruction}],
            "extra_info": {"index": index, "path": source, "task": task},
            "reward_model": {"style": "rule", "ground_truth": task},
            "index": index,
            # A verl batch needs one tensor.
            "dummy_tensor": torch.zeros(1, dtype=torch.uint8),
        }


@dataclass
class _Sequence:
    messages: list[Json]
    tokens: list[int]
    images: list[Image.Image]
    logprobs: list[float] | None
    #: For each token after the prompt, 1 if the model generated it.
    mask: list[int] = field(default_factory=list)
    #: The versions of the weights that generated it.
    versions: Json = field(default_factory=dict)
    metrics: Json = field(default_factory=dict)


class TaskAgentLoop(AgentLoopBase):  # type: ignore[misc]
    def __init__(
        self,
        *args: Any,
        dialect: str = "qwen",
        max_reply_tokens: int = 1024,
        engine: Any = None,
        **kwargs: Any,
    ) -> None:
        """`engine` has keywords for `Engine`."""
        super().__init__(*args, **kwargs)
        self._dialect, self._prompt = dialect, find_dialect(dialect).prompt
        self._max_reply_tokens = max_reply_tokens
        self._keywords = OmegaConf.to_container(OmegaConf.create(engine or {}), resolve=True)
        self._request = uuid4().hex
        # A shell's output must not be read as the end of a turn, or as a place for an image.
        added = self.tokenizer.added_tokens_decoder.values()
        self._special = "|".join(re.escape(token.content) for token in added if token.special)

    async def run(self, sampling_params: Json, **row: Any) -> AgentLoopOutput:
        """Raises `Abort` for an `error`. verl then leaves the rollout out of its group."""
        task, config = row["extra_info"]["task"], self.rollout_config
        engine = _engine_of(row["extra_info"]["path"], self._keywords)
        size = max(config.n, config.val_kwargs.n)
        # verl starts a prompt's rollouts together, but fewer than `size` of them to validate.
        name = row.get("uid", self._request)
        async with await engine.member(name, task, size, together=True) as rollout:
            seen = await rollout.observe()
            sequence = failure = None
            try:
                sequence = None if seen.done else await self._play(rollout, seen, sampling_params)
            except Abort as error:
                failure = error
            outcome = await rollout.finish(failure=failure)
        if outcome.reward is None or sequence is None:
            raise Abort(f"a rollout of {task} has no reward: {failure or outcome.reason}")
        prompt_length = len(sequence.tokens) - len(sequence.mask)
        return AgentLoopOutput(
            prompt_ids=sequence.tokens[:prompt_length],
            response_ids=sequence.tokens[prompt_length:],
            response_mask=sequence.mask,
            response_logprobs=sequence.logprobs,
            multi_modal_data={"images": sequence.images} if sequence.images else {},
            mm_processor_kwargs=self._get_mm_processor_kwargs(),
            reward_score=outcome.reward,
            num_turns=len(sequence.messages) - 1,
            metrics=sequence.metrics,
            extra_fields={
                **sequence.versions,
                "reward_extra_info": {"acc": outcome.reward, "invalid": outcome.status != "scored"},
            },
        )

    async def _play(self, rollout: Rollout, seen: Observation, sampling: Json) -> _Sequence:
        """Until the rollout ends, or its next screenshot would not fit in `response_length`."""
        asked, images = self._message(seen, rollout.instruction)
        self._assert_mm_supported(bool(images))
        prompt = self._prompt(rollout.viewport, rollout.stage.tools)
        messages = [text_message("system", prompt), asked]
        tokens = await self.ct_build_initial_tokens(messages, images=images or None)
        sequence = _Sequence(messages, tokens, images, [] if sampling.get("logprobs") else None)
        while True:
            reply, usage = await self._generate(sequence, sampling)
            with simple_timer("tool_calls", sequence.metrics):
                seen = await rollout.step(reply, dialect=self._dialect, usage=usage)
            if seen.done or not await self._show(sequence, seen):
                return sequence

    async def _generate(self, sequence: _Sequence, sampling: Json) -> tuple[str, Json]:
        room = min(self._max_reply_tokens, self.rollout_config.response_length - len(sequence.mask))
        with simple_timer("generate_sequences", sequence.metrics):
            output = await self.server_manager.generate(
                request_id=self._request,
                prompt_ids=sequence.tokens,
                sampling_params=sampling | {"max_tokens": room},
                image_data=list(sequence.images) or None,
                mm_processor_kwargs=self._get_mm_processor_kwargs(),
            )
        if not (tokens := output.token_ids[:room]):
            raise Abort(f"the model server generated nothing ({output.stop_reason})")
        usage = {"prompt_tokens": len(sequence.tokens), "completion_tokens": len(tokens)}
        logprobs = None if sequence.logprobs is None else output.log_probs[:room]
        merged, sequence.mask, sequence.logprobs = await self.ct_merge_assistant_token(
            sequence.tokens, tokens, sequence.mask, sequence.logprobs, logprobs
        )
        sequence.tokens = merged.token_ids
        sequence.versions.setdefault(
            "min_global_steps", output.extra_fields.get("min_global_steps")
        )
        sequence.versions["max_global_steps"] = output.extra_fields.get("max_global_steps")
        # Some tokenizers count <tool_call> or <think> as special, so only the end is taken off.
        ended = tokens[-1] == self.tokenizer.eos_token_id
        reply = self.tokenizer.decode(tokens[:-1] if ended else tokens)
        sequence.messages.append(text_message("assistant", self._plain(reply)))
        return reply, usage

    async def _show(self, sequence: _Sequence, seen: Observation) -> bool:
        """Add the observation, unless it would leave no room for a reply."""
        message, images = self._message(seen)
        messages = [*sequence.messages, message]
        merged, mask, logprobs = await self.ct_merge_context_msg(
            sequence.messages, messages, sequence.tokens, sequence.mask, sequence.logprobs
        )
        if len(mask) >= self.rollout_config.response_length:
            return False
        sequence.messages, sequence.tokens = messages, merged.token_ids
        sequence.mask, sequence.logprobs = mask, logprobs
        sequence.images += images
        return True

    def _message(self, seen: Observation, instruction: str = "") -> tuple[Json, list[Image.Image]]:
        turn = Turn(seen.screenshot, self._plain(Turn.of(seen).note))
        message = user_message(turn, _image, self._plain(instruction))
        return message, [part["image"] for part in message["content"] if "image" in part]

    def _plain(self, text: str) -> str:
        return re.sub(self._special, " ", text) if self._special else text


def _image(screenshot: bytes) -> Json:
    return {"type": "image", "image": Image.open(io.BytesIO(screenshot)).convert("RGB")}


def _chosen(source: str) -> tuple[Path, Selection]:
    path, _, split = source.partition("#")
    return Path(path), Selection(splits=(split,) if split else ())


def _engine_of(source: str, keywords: Json) -> Engine:
    if (key := (source, repr(keywords))) not in _ENGINES:
        path, selection = _chosen(source)
        _ENGINES[key] = Engine(path, selection=selection, **keywords)
    return _ENGINES[key]
