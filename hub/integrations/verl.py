"""An agent loop and a dataset that a verl config can name. docs/trainers.md has the config."""

import asyncio
from typing import Any
from uuid import uuid4

import torch
from omegaconf import OmegaConf
from PIL import Image
from verl.experimental.agent_loop.agent_loop import AgentLoopBase, AgentLoopOutput
from verl.utils.profiler import simple_timer

from hub.errors import Abort
from hub.integrations import training
from hub.integrations.training import Limits, Settings, images_in
from hub.tasks.engine.conversation import Conversation, Json, Turn, text_message
from hub.tasks.engine.dialects import find_dialect
from hub.tasks.engine.engine import Engine
from hub.tasks.formats.task import Task


class TaskDataset(torch.utils.data.Dataset):  # type: ignore[misc]
    """A row for each task that can run. Its "files" are task paths, with an optional #split."""

    def __init__(
        self,
        data_files: Any,
        max_samples: int = -1,
        *,
        config: Any = None,
        processor: Any = None,
        **_: Any,
    ) -> None:
        sources = [data_files] if isinstance(data_files, str) else data_files
        found = [(source, task) for source in sources for task in training.runnable_tasks(source)]
        if max_samples > 0:
            del found[max_samples:]
        if config is not None and processor is not None:
            _check_lengths([task for _, task in found], config, processor)
        self._rows = [(source, task.id, task.instruction) for source, task in found]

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


class TaskAgentLoop(AgentLoopBase):  # type: ignore[misc]
    def __init__(self, *args: Any, **keywords: Any) -> None:
        super().__init__(*args, **keywords)
        self._settings = _settings_in(keywords)

    async def run(self, sampling_params: Json, **row: Any) -> AgentLoopOutput:
        """Raises `Abort` for an `error`. verl then leaves the rollout out of its group."""
        task, config = row["extra_info"]["task"], self.rollout_config
        engine = self._settings.engine_of(row["extra_info"]["path"])
        sequence = _Sequence(self, sampling_params)
        # verl starts a prompt's rollouts together, but fewer than `size` of them to validate.
        size = max(config.n, config.val_kwargs.n)
        rollout = await engine.member(row.get("uid", sequence.request), task, size, together=True)
        outcome, truncated = await training.play(rollout, sequence, self._settings)
        if outcome.reward is None or not sequence.mask:
            raise Abort(f"a rollout of {task} has no reward: {outcome.reason}")
        prompt_length = len(sequence.tokens) - len(sequence.mask)
        facts = {"acc": outcome.reward, "invalid": outcome.status != "scored"}
        return AgentLoopOutput(
            prompt_ids=sequence.tokens[:prompt_length],
            response_ids=sequence.tokens[prompt_length:],
            response_mask=sequence.mask,
            response_logprobs=sequence.logprobs,
            multi_modal_data={"images": sequence.images} if sequence.images else {},
            mm_processor_kwargs=self._get_mm_processor_kwargs(),
            reward_score=outcome.reward,
            num_turns=len(sequence.messages),
            metrics=sequence.metrics,
            extra_fields={
                **sequence.versions,
                "reward_extra_info": facts | {"truncated": truncated},
            },
        )


class _Sequence(training.Sequence):
    def __init__(self, loop: TaskAgentLoop, sampling: Json) -> None:
        super().__init__(loop.tokenizer, _limits(loop.rollout_config))
        self._loop, self._sampling, self.request = loop, sampling, uuid4().hex
        self.messages: list[Json] = []
        self.images: list[Image.Image] = []
        self.logprobs: list[float] | None = [] if sampling.get("logprobs") else None
        #: For each token after the prompt, 1 if the model generated it.
        self.mask: list[int] = []
        #: The versions of the weights that generated it.
        self.versions: Json = {}
        self.metrics: Json = {}

    async def begin(self, messages: list[Json], screenshot: bytes) -> None:
        self.messages, self.images = messages, images_in(*messages)
        self._loop._assert_mm_supported(bool(self.images))
        # The loop's own method would cut the start off a text that is too long.
        build = self._loop.continuous_token_builder.build_initial_tokens
        self.tokens = await asyncio.to_thread(build, messages, images=self.images or None)

    async def generate(self, most: int) -> tuple[list[int], bool]:
        with simple_timer("generate_sequences", self.metrics):
            output = await self._loop.server_manager.generate(
                request_id=self.request,
                prompt_ids=self.tokens,
                sampling_params=self._sampling | {"max_tokens": most},
                image_data=list(self.images) or None,
                mm_processor_kwargs=self._loop._get_mm_processor_kwargs(),
            )
        if not (tokens := output.token_ids[:most]) or output.stop_reason == "aborted":
            raise Abort(f"the model server did not finish a reply ({output.stop_reason})")
        logprobs = None if self.logprobs is None else output.log_probs[:most]
        merged, self.mask, self.logprobs = await self._loop.ct_merge_assistant_token(
            self.tokens, tokens, self.mask, self.logprobs, logprobs
        )
        self.tokens = merged.token_ids
        self.versions.setdefault("min_global_steps", output.extra_fields.get("min_global_steps"))
        self.versions["max_global_steps"] = output.extra_fields.get("max_global_steps")
        # verl's stop reason is the same for a reply that ended and one that was cut off.
        return tokens, len(tokens) == most and tokens[-1] != self.tokenizer.eos_token_id

    async def add(self, reply: str, message: Json, screenshot: bytes, most: int) -> bool:
        earlier = [*self.messages, text_message("assistant", reply)]
        merged, mask, logprobs = await self._loop.ct_merge_context_msg(
            earlier, [*earlier, message], self.tokens, self.mask, self.logprobs
        )
        if len(mask) - len(self.mask) > most:
            return False
        self.messages, self.tokens = [*earlier, message], merged.token_ids
        self.mask, self.logprobs = mask, logprobs
        self.images += images_in(message)
        return True


def _settings_in(entry: Any) -> Settings:
    """verl gives a loop its own keywords too."""
    ours = {name: entry[name] for name in Settings.__struct_fields__ if entry.get(name) is not None}
    return Settings.read(OmegaConf.to_container(OmegaConf.create(ours), resolve=True))


def _limits(rollout: Any) -> Limits:
    return Limits(
        prompt={"data.max_prompt_length": rollout.prompt_length},
        response={"data.max_response_length": rollout.response_length},
        both={"actor_rollout_ref.rollout.max_model_len": rollout.max_model_len}
        if rollout.max_model_len
        else {},
    )


def _check_lengths(tasks: list[Task], data: Any, processor: Any) -> None:
    """With a blank screenshot. This stops the trainer, where a loop can only fail its rollouts."""
    rollout = OmegaConf.select(data, "..actor_rollout_ref.rollout")
    path = rollout and rollout.agent.agent_loop_config_path
    for entry in OmegaConf.load(path) if path else ():
        if entry._target_ != f"{__name__}.TaskAgentLoop":
            continue
        settings = _settings_in(entry)
        shaping = settings.engine.keys() & {"condition", "viewport", "max_steps"}
        options = Engine([], **{name: settings.engine[name] for name in shaping}).options
        if options.condition == "code-only":
            continue
        # Of the tasks that are alike, the one with the longest instruction.
        instructions = {
            (task.under(options).viewport or options.viewport, task.max_steps or options.max_steps):
            task.instruction
            for task in sorted(tasks, key=lambda task: len(task.instruction))
        }  # fmt: skip
        for (viewport, steps), instruction in instructions.items():
            blank = Image.new("RGB", viewport)
            system = find_dialect(settings.dialect).prompt(viewport, {})
            conversation = Conversation(system, instruction, turns=[Turn(blank, "")])
            messages = conversation.template_messages(lambda _: {"type": "image"})
            text = processor.apply_chat_template(messages, add_generation_prompt=True)
            inputs = processor(text=[text], images=[blank], **data.get("mm_processor_kwargs") or {})
            prompt = len(inputs["input_ids"][0])
            screenshot = training.screenshot_length(conversation, prompt, processor.tokenizer)
            _limits(rollout).check(settings, prompt, screenshot, steps or 1)
