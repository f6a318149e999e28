"""Functions that slime's flags can name. docs/trainers.md has the command.

python -m hub.integrations.slime 'builtin:latent#train' train.jsonl   # for --prompt-data
--custom-generate-function-path hub.integrations.slime.generate
"""

import asyncio
import json
import math
from argparse import Namespace
from collections import defaultdict
from statistics import fmean, stdev
from typing import IO, Any
from uuid import uuid4
from weakref import WeakValueDictionary

import click
import torch
from slime.rollout.sglang_rollout import GenerateState
from slime.utils.http_utils import post
from slime.utils.processing_utils import build_processor_kwargs
from slime.utils.types import Sample

from hub.errors import Abort, BadInput, HubError, describe
from hub.integrations import training
from hub.integrations.training import Limits, Played, Settings, images_in, log
from hub.tasks.engine.conversation import Json, data_url, text_message

#: Seconds between looks at slime's flag for cancelling, which cannot be waited on.
_CANCEL_CHECK = 0.2
#: Stands for a reply in a chat template, so that what follows a reply can be cut from it.
_REPLY = "CUA-HUB-REPLY"
#: The training samples that have ended, and that slime still holds.
_ENDED: WeakValueDictionary[int, Sample] = WeakValueDictionary()


async def generate(
    args: Namespace, sample: Sample, sampling_params: Json, evaluation: bool = False
) -> Sample:
    """Play the task that the sample's metadata names, and fill in its tokens and reward."""
    settings, state = Settings.read(getattr(args, "cua_hub", None) or {}), GenerateState(args)
    _check(args, sample, state)
    engine = settings.engine_of(sample.metadata["path"])
    sequence = _Sequence(args, sample, sampling_params, evaluation)
    # slime's samples for evaluation are in no group.
    name, size = (uuid4().hex, 1) if evaluation else (sample.group_index, args.n_samples_per_prompt)
    rollout = await engine.member(str(name), sample.metadata["task"], size, together=True)
    playing = asyncio.create_task(training.play(rollout, sequence, settings))
    try:
        # slime waits for each rollout that it cancels, even one that has yet to get a browser.
        while not (playing.done() or state.aborted):
            await asyncio.wait([playing], timeout=_CANCEL_CHECK)
    finally:
        playing.cancel()
        await asyncio.wait([playing])
        await rollout.close()
    played = None if playing.cancelled() or sequence.was_aborted else playing.result()
    if played and played.outcome.reward is not None and sample.response_length:
        await _fill(sample, sequence, played)
    else:
        _leave_out(args, sample, played, state.tokenizer.eos_token_id)
        sample.reward = math.nan if evaluation else 0.0
    if not evaluation:
        _ENDED[id(sample)] = sample
        _level([each for each in _ENDED.values() if each.group_index == sample.group_index])
    return sample


def advantages(args: Namespace, samples: list[Sample]) -> tuple[list[float], list[float]]:
    """For --custom-reward-post-process-path: slime's own rule, over the rollouts with a reward."""
    rewards, kind = [sample.reward for sample in samples], args.advantage_estimator
    is_scaled = kind in ("grpo", "gspo", "cispo")
    if not (args.rewards_normalization and (is_scaled or kind == "reinforce_plus_plus_baseline")):
        return rewards, rewards
    groups = defaultdict(list)
    for sample in samples:
        if not sample.remove_sample:
            groups[sample.group_index].append(sample.reward)

    def advantage(sample: Sample) -> float:
        if sample.remove_sample or len(group := groups[sample.group_index]) < 2:
            return 0.0
        scale = stdev(group) + 1e-6 if is_scaled and args.grpo_std_normalization else 1
        return float((sample.reward - fmean(group)) / scale)

    return rewards, list(map(advantage, samples))


def without_errors(rollout_id: int, args: Namespace, data: Json, metrics: Json | None) -> bool:
    """For --custom-eval-rollout-log-function-path. slime then logs the rollouts that are left."""
    for name, results in data.items():
        # pass@k needs every rollout of a task, so with it the whole task is left out.
        size = args.n_samples_per_eval_prompt if args.log_passrate else 1
        errors = {n // size for n, reward in enumerate(results["rewards"]) if math.isnan(reward)}
        kept = [n for n in range(len(results["rewards"])) if n // size not in errors]
        if errors and kept:
            log.warning("%s leaves out %d rollouts", name, len(results["rewards"]) - len(kept))
            data[name] = {key: [values[n] for n in kept] for key, values in results.items()}
    return False


def _check(args: Namespace, sample: Sample, state: Any) -> None:
    if not {"path", "task"} <= (sample.metadata or {}).keys():
        raise BadInput(f"a prompt names no task: write the file with `python -m {__name__}`")
    if state.processor is None:
        raise BadInput(f"{args.hf_checkpoint} has no processor for images: use a vision model")
    for flag in ("group_rm", "reward_key", "use_rollout_routing_replay"):
        if getattr(args, flag):
            raise BadInput(f"cua-hub's rollouts cannot be used with --{flag.replace('_', '-')}")


async def _fill(sample: Sample, sequence: "_Sequence", played: Played) -> None:
    outcome, truncated = played
    sample.reward = outcome.reward
    sample.status = Sample.Status.TRUNCATED if truncated else Sample.Status.COMPLETED
    sample.metadata |= {"status": outcome.status, "reason": outcome.reason}
    sample.multimodal_train_inputs = await asyncio.to_thread(sequence.image_inputs)


def _leave_out(args: Namespace, sample: Sample, played: Played | None, token: int) -> None:
    """slime needs a whole group, so a rollout with no reward stays as one masked token."""
    _clear(sample)
    sample.remove_sample, sample.tokens = True, [token]
    sample.append_response_tokens(args, tokens=[token], trainable=False)
    if args.rollout_top_p != 1:
        sample.rollout_top_p_token_ids, sample.rollout_top_p_token_offsets = [], [0, 0]
    sample.status = Sample.Status.FAILED if played else Sample.Status.ABORTED
    if played:
        reason = played.outcome.reason
        sample.metadata |= {"status": "error", "reason": reason}
        log.warning("A rollout of %s is an error: %s", sample.metadata["task"], reason)


def _level(group: list[Sample]) -> None:
    """slime's mean counts a removed sample, so that gets the mean of the others: no advantage."""
    rewards = [sample.reward for sample in group if not sample.remove_sample]
    for sample in group:
        if sample.remove_sample and rewards:
            sample.reward = fmean(rewards)


def _clear(sample: Sample) -> None:
    """A sample that was cancelled may come back, and then starts again."""
    _ENDED.pop(id(sample), None)
    sample.tokens, sample.response, sample.response_length = [], "", 0
    sample.loss_mask, sample.rollout_log_probs, sample.weight_versions = [], [], []
    sample.rollout_top_p_token_ids = sample.rollout_top_p_token_offsets = None
    sample.remove_sample = False


class _Sequence(training.Sequence):
    def __init__(self, args: Namespace, sample: Sample, sampling: Json, evaluation: bool) -> None:
        state, kind = GenerateState(args), "eval" if evaluation else "rollout"
        context = getattr(args, f"{kind}_max_context_len")
        response = sampling["max_new_tokens"]
        if not (context or response):
            raise BadInput(f"give --{kind}-max-response-len, which bounds a whole rollout")
        limits = Limits(
            response={f"--{kind}-max-response-len": response} if response else {},
            both={f"--{kind}-max-context-len": context} if context else {},
        )
        super().__init__(state.tokenizer, limits)
        self._args, self._sample, self._processor = args, sample, state.processor
        # A place for an image in a reply would have no image, in the next request or in training.
        marks = (getattr(state.processor, f"{each}_token_id", None) for each in ("image", "video"))
        self._sampling = sampling | {"logit_bias": {str(mark): -100 for mark in marks if mark}}
        self._urls: list[str] = []
        self._inputs: list[Json] = []
        self.was_aborted = False
        _clear(sample)

    async def begin(self, messages: list[Json], screenshot: bytes) -> None:
        text = self._sample.prompt = self._render(messages)
        tokens, inputs = await asyncio.to_thread(self._encode, text, images_in(*messages))
        # One list, which slime's methods extend.
        self.tokens = self._sample.tokens = tokens
        self._keep(screenshot, inputs)

    async def generate(self, most: int) -> tuple[list[int], bool]:
        args, sample = self._args, self._sample
        request = {
            "input_ids": self.tokens,
            "image_data": self._urls or None,
            "sampling_params": self._sampling | {"max_new_tokens": most},
            "return_logprob": True,
        }
        url = f"http://{args.sglang_router_ip}:{args.sglang_router_port}/generate"
        is_routed = getattr(args, "router_policy", None) == "consistent_hashing"
        headers = (
            {"X-SMG-Routing-Key": sample.session_id} if is_routed and sample.session_id else {}
        )
        try:
            output = await post(url, request, headers=headers)
        except Exception as error:
            raise Abort(f"the model server failed: {describe(error)}") from None
        facts = output["meta_info"]
        finish, scored = facts["finish_reason"]["type"], facts.get("output_token_logprobs")
        self.was_aborted = finish == "abort"
        if self.was_aborted or not scored:
            raise Abort(f"the model server did not finish a reply ({facts['finish_reason']})")
        tokens, logprobs = [each[1] for each in scored], [each[0] for each in scored]
        text = self.tokenizer.decode(tokens)
        sample.append_response_tokens(
            args, tokens=tokens, log_probs=logprobs, meta_info=facts, text=text
        )
        return tokens, finish == "length"

    async def add(self, reply: str, message: Json, screenshot: bytes, most: int) -> bool:
        # A template may rewrite earlier replies, so the tokens that were generated are not redone.
        earlier = [text_message("user", "."), text_message("assistant", _REPLY)]
        text = self._render([*earlier, message]).partition(_REPLY)[2]
        if self.tokens[-1] in self.tokenizer.added_tokens_decoder:
            # The reply has ended its own turn, unless it was cut off.
            text = text.removeprefix(self.tokenizer.decode(self.tokens[-1:]))
        tokens, inputs = await asyncio.to_thread(self._encode, text, images_in(message))
        if len(tokens) > most:
            return False
        self._sample.append_response_tokens(self._args, tokens=tokens, trainable=False, text=text)
        self._keep(screenshot, inputs)
        return True

    def image_inputs(self) -> Json | None:
        names = self._inputs[0] if self._inputs else ()
        return {name: torch.cat([each[name] for each in self._inputs]) for name in names} or None

    def _keep(self, screenshot: bytes, inputs: Json) -> None:
        if screenshot:
            self._urls.append(data_url(screenshot))
            self._inputs.append(inputs)

    def _render(self, messages: list[Json]) -> str:
        keywords = self._args.apply_chat_template_kwargs or {}
        text: str = self._processor.apply_chat_template(
            messages, tokenize=False, add_generation_prompt=True, **keywords
        )
        return text

    def _encode(self, text: str, images: list[Any]) -> tuple[list[int], Json]:
        keywords = build_processor_kwargs({"images": images or None})
        keywords["text_kwargs"]["add_special_tokens"] = False
        inputs = dict(self._processor(text=text, **keywords))
        inputs.pop("attention_mask", None)
        return [int(token) for token in inputs.pop("input_ids")[0]], inputs


@click.command()
@click.argument("source")
@click.argument("out", type=click.File("w", encoding="utf-8"))
def main(source: str, out: IO[str]) -> None:
    """Write a prompt for each task at SOURCE, a path with an optional #split, to the file OUT."""
    try:
        tasks = training.runnable_tasks(source)
    except HubError as error:
        raise click.ClickException(str(error)) from None
    for task in tasks:
        prompt = [{"role": "user", "content": task.instruction}]
        print(
            json.dumps({"input": prompt, "metadata": {"path": source, "task": task.id}}), file=out
        )


if __name__ == "__main__":
    main()
