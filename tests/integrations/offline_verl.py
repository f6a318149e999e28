"""The agent loop under verl's own config, dataset loader, worker, queue and advantages.

Only the generator is scripted. The processor is Qwen2-VL's, around a real tokenizer.
"""

import asyncio
import json
import re
import types
from itertools import groupby

import numpy as np
import pytest
import ray
import torch
import transfer_queue
from hydra import compose, initialize_config_module
from verl import DataProto
from verl.trainer.ppo.utils import create_rl_dataset
from verl.trainer.ppo.v1.agent_loop_tq import AgentLoopWorkerTQ
from verl.trainer.ppo.v1.replay_buffer import ReplayBuffer
from verl.trainer.ppo.v1.utils import compute_advantage_for_multi_trajectories
from verl.utils import tensordict_utils
from verl.utils.dataset.rl_dataset import collate_fn
from verl.workers.rollout.replica import TokenOutput

from hub.errors import BadInput
from hub.integrations import verl as ours
from hub.integrations.training import ENGINES
from tests.integrations.qwen_processor import FOLDER, qwen_processor
from tests.tasks.kit import APPS, LAUNCH, bundle
from tests.tasks.model_server import CLICK_ADD, STOP, qwen

RESPONSE_LENGTH = 600
SCRIPTS = {
    "solves": [CLICK_ADD, STOP],
    "gives up": [qwen(action="<|im_" + "start|>"), STOP],
    # The model server aborts its second request.
    "errs": [CLICK_ADD, None],
    "runs long": [CLICK_ADD, *[qwen(action="wait", time=1)] * 20],
}


class Generator:
    """Gives each rollout the next script, and keeps what it was asked and what it said."""

    def __init__(self, tokenizer):
        self.tokenizer, self.calls = tokenizer, {}

    async def generate(self, request_id, *, prompt_ids, sampling_params, image_data, **_):
        calls = self.calls.setdefault(request_id, [])
        script = list(SCRIPTS.values())[list(self.calls).index(request_id)]
        if script[len(calls)] is None:
            return TokenOutput(token_ids=[], stop_reason="aborted")
        tokens = self.tokenizer.encode(script[len(calls)] + "<|im_end|>", add_special_tokens=False)
        tokens = tokens[: sampling_params["max_tokens"]]
        calls.append((list(prompt_ids), tokens, len(image_data)))
        versions = {"min_global_steps": len(calls), "max_global_steps": len(calls)}
        return TokenOutput(token_ids=tokens, log_probs=[-0.5] * len(tokens), extra_fields=versions)


def configure(folder, allow_truncation=True, lengths=(2000, RESPONSE_LENGTH)):
    (folder / "loop.yaml").write_text(
        "- name: cua_hub\n"
        "  _target_: hub.integrations.verl.TaskAgentLoop\n"
        "  dialect: qwen\n"
        f"  allow_truncation: {allow_truncation}\n"
        f"  engine: {{apps: {APPS}, traces: {folder / 'traces'}}}\n"
    )
    rollout = {
        "name": "vllm",
        "n": len(SCRIPTS),
        "calculate_log_probs": True,
        "agent.agent_loop_config_path": folder / "loop.yaml",
        "agent.default_agent_loop": "cua_hub",
    }
    settings = {f"actor_rollout_ref.rollout.{name}": value for name, value in rollout.items()} | {
        "actor_rollout_ref.model.path": FOLDER,
        "algorithm.adv_estimator": "grpo",
        "data.custom_cls.path": "pkg://hub.integrations.verl",
        "data.custom_cls.name": "TaskDataset",
        "data.train_files": folder / "tasks",
        "data.max_prompt_length": lengths[0],
        "data.max_response_length": lengths[1],
    }
    with initialize_config_module("verl.trainer.config", version_base=None):
        return compose("ppo_trainer", [f"{name}={value}" for name, value in settings.items()])


@pytest.fixture(scope="module")
def step(tmp_path_factory):
    """One group, as verl's trainer makes it and takes it from the queue."""
    folder = tmp_path_factory.mktemp("verl")
    bundle(folder / "tasks", "a", setup=f"print(os.urandom(8).hex())\n{LAUNCH}")
    bundle(folder / "tasks", "desktop", app_type="blender")
    config = configure(folder)
    processor = qwen_processor()
    tokenizer, generator = processor.tokenizer, Generator(processor.tokenizer)
    [row] = create_rl_dataset(config.data.train_files, config.data, tokenizer, processor)
    batch = tensordict_utils.get_tensordict(collate_fn([row]) | {"uid": np.array(["u"], object)})
    tensordict_utils.assign_non_tensor_data(batch, "global_steps", 1)

    async def roll_out():
        # The actor's class, in this process, so that the generator's notes can be read.
        worker = AgentLoopWorkerTQ.__ray_actor_class__(config, generator)
        worker.tokenizer, worker.processor, worker.hf_model_type = tokenizer, processor, "qwen2_vl"
        tag = {"is_prompt": True, "status": "pending", "global_steps": 1}
        await transfer_queue.async_kv_put(key="u", partition_id="train", tag=tag)
        await worker.generate_sequences(batch)
        await asyncio.gather(*worker.background_tasks)
        for engine in ENGINES.values():
            await engine.close()

    ray.init(num_cpus=8, include_dashboard=False, object_store_memory=100 << 20)
    try:
        config.transfer_queue.backend.SimpleStorage.num_data_storage_units = 1
        transfer_queue.init(config.transfer_queue)
        asyncio.run(roll_out())
        sampled, _ = ReplayBuffer("sync", {}, None, "drop", {}).sample(1, "train", 1)
        data = transfer_queue.kv_batch_get(keys=sampled.keys, partition_id="train")
        calls = dict(zip(SCRIPTS, generator.calls.values(), strict=True))
        yield types.SimpleNamespace(
            keys=sampled.keys,
            tags=sampled.tags,
            data=data,
            calls=calls,
            names=[name_of(data["input_ids"][n].tolist(), calls) for n in range(len(sampled.keys))],
            image_token=processor.image_token_id,
            folder=folder,
        )
    finally:
        ray.shutdown()


def name_of(tokens, calls):
    """The script whose last prompt and reply are exactly these tokens."""
    [name] = [name for name, each in calls.items() if each[-1][0] + each[-1][1] == tokens]
    return name


def test_the_mask_has_exactly_the_generated_tokens(step):
    for n, name in enumerate(step.names):
        tokens, mask = step.data["responses"][n], step.data["response_mask"][n]
        marked = zip(tokens.tolist(), mask.tolist(), strict=True)
        runs = [[token for token, _ in run] for on, run in groupby(marked, lambda m: m[1]) if on]
        assert runs == [reply for _, reply, _ in step.calls[name]]
        assert torch.equal(step.data["rollout_log_probs"][n], -0.5 * mask)
        assert (step.tags[n]["min_global_steps"], step.tags[n]["max_global_steps"]) == (
            1,
            len(runs),
        )


def test_each_screenshot_has_its_pixels_and_its_tokens(step):
    for n, name in enumerate(step.names):
        turns = len(step.calls[name])
        assert [images for _, _, images in step.calls[name]] == list(range(1, turns + 1))
        grids = step.data["multi_modal_inputs"][n]["image_grid_thw"]
        assert len(grids) == turns
        assert grids.prod(1).sum() / 4 == (step.data["input_ids"][n] == step.image_token).sum()


def test_a_rollout_that_fills_its_length_is_scored_where_it_stands(step):
    n = step.names.index("runs long")
    assert 2 < len(step.calls["runs long"]) < len(SCRIPTS["runs long"])
    assert len(step.data["responses"][n]) <= RESPONSE_LENGTH
    assert step.data["rm_scores"][n].sum() == 1
    reported = [each["reward_extra_info"]["truncated"] for each in step.data["extra_fields"]]
    assert reported == [name == "runs long" for name in step.names]


def test_lengths_that_cannot_hold_the_screenshots_stop_the_trainer_at_its_start(tmp_path):
    bundle(tmp_path / "tasks", "a")
    processor = qwen_processor()

    def load(*lengths):
        data = configure(tmp_path, allow_truncation=False, lengths=lengths).data
        return create_rl_dataset(data.train_files, data, processor.tokenizer, processor)

    with pytest.raises(BadInput, match=r"prompt_length from 512 .*response_length from") as refusal:
        load(512, 512)
    assert len(load(*re.findall(r"at least (\d+)", str(refusal.value)))) == 1


def test_an_error_is_not_in_the_groups_advantage(step):
    assert sorted(step.names) == ["gives up", "runs long", "solves"]
    padded = {
        name: torch.nn.utils.rnn.pad_sequence(list(step.data[field].unbind()), batch_first=True)
        for name, field in (("token_level_rewards", "rm_scores"), ("response_mask",) * 2)
    }
    data = DataProto.from_dict(padded, {"uid": np.array(["u"] * 3, object)})
    data = compute_advantage_for_multi_trajectories(
        data, step.keys, "grpo", norm_adv_by_std_in_grpo=False
    )
    found = dict(zip(step.names, data.batch["advantages"][:, 0].tolist(), strict=True))
    assert found == pytest.approx({"solves": 1 / 3, "runs long": 1 / 3, "gives up": -2 / 3})


def test_a_group_shares_one_setup(step):
    traces = [json.loads(path.read_text()) for path in step.folder.rglob("trace.json")]
    assert sorted(trace["status"] for trace in traces) == ["error", *["scored"] * 3]
    assert len({trace["scripts"][0]["stdout"] for trace in traces}) == 1


def test_a_file_may_be_a_split_of_a_built_in_set():
    with initialize_config_module("verl.trainer.config", version_base=None):
        data = compose("ppo_trainer", ['data.train_files="builtin:latent#train"']).data
    rows = ours.TaskDataset(data.train_files, max_samples=6)
    assert [rows[n]["extra_info"]["task"][:6] for n in range(len(rows))] == ["train/"] * 6
