"""The agent loop under verl's own config, dataset loader, worker, queue and advantages.

Only the generator is scripted. The processor is Qwen2-VL's, around a real tokenizer.
"""

import asyncio
import json
import os
import types
from itertools import groupby

import numpy as np
import pytest
import ray
import torch
import transfer_queue
from hydra import compose, initialize_config_module
from transformers import (
    AutoTokenizer,
    ProcessorMixin,
    Qwen2VLConfig,
    Qwen2VLModel,
    Qwen2VLProcessor,
)
from transformers.models.qwen2_vl.image_processing_pil_qwen2_vl import Qwen2VLImageProcessorPil
from verl import DataProto
from verl.trainer.ppo.utils import create_rl_dataset
from verl.trainer.ppo.v1.agent_loop_tq import AgentLoopWorkerTQ
from verl.trainer.ppo.v1.replay_buffer import ReplayBuffer
from verl.trainer.ppo.v1.utils import compute_advantage_for_multi_trajectories
from verl.utils import tensordict_utils
from verl.utils.dataset.rl_dataset import collate_fn
from verl.workers.rollout.replica import TokenOutput

from hub.integrations import verl as ours
from tests.tasks.kit import APPS, LAUNCH, bundle
from tests.tasks.model_server import CLICK_ADD, STOP, qwen

FOLDER = os.environ["SMALL_MODEL_FOLDER"]
START, IMAGE, VIDEO, END = (
    f"<|{n}|>" for n in ("vision_start", "image_pad", "video_pad", "vision_end")
)
TEMPLATE = (
    "{% for m in messages %}<|im_start|>{{ m.role }}\n"
    "{% if m.content is string %}{{ m.content }}{% else %}{% for part in m.content %}"
    f"{{{{ part.text if part.type == 'text' else '{START}{IMAGE}{END}' }}}}"
    "{% endfor %}{% endif %}<|im_end|>\n{% endfor %}"
    "{% if add_generation_prompt %}<|im_start|>assistant\n{% endif %}"
)
RESPONSE_LENGTH = 600
SCRIPTS = {
    "solves": [CLICK_ADD, STOP],
    "gives up": [qwen(action="<|im_" + "start|>"), STOP],
    # The model server aborts its second request.
    "errs": [CLICK_ADD, None],
    "runs long": [CLICK_ADD, *[qwen(action="wait", time=1)] * 20],
}


class StillsProcessor(Qwen2VLProcessor):
    """Without the video processor, which needs torchvision."""

    def __init__(self, image_processor, tokenizer, chat_template):
        self.image_token, self.video_token = IMAGE, VIDEO
        self.image_token_id, self.video_token_id = tokenizer.convert_tokens_to_ids([IMAGE, VIDEO])
        ProcessorMixin.__init__(self, image_processor, tokenizer, chat_template=chat_template)
        self.config = Qwen2VLConfig(image_token_id=self.image_token_id)
        # As verl's hf_processor does.
        for name in ("get_rope_index", "get_vision_position_ids"):
            setattr(self, name, types.MethodType(getattr(Qwen2VLModel, name), self))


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


def configure(folder):
    (folder / "loop.yaml").write_text(
        "- name: cua_hub\n"
        "  _target_: hub.integrations.verl.TaskAgentLoop\n"
        "  dialect: qwen\n"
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
        "data.max_prompt_length": 2000,
        "data.max_response_length": RESPONSE_LENGTH,
    }
    with initialize_config_module("verl.trainer.config", version_base=None):
        return compose("ppo_trainer", [f"{name}={value}" for name, value in settings.items()])


@pytest.fixture(scope="module")
def step(tmp_path_factory):
    """One group, as verl's trainer makes it and takes it from the queue."""
    folder = tmp_path_factory.mktemp("verl")
    bundle(folder / "tasks", "a", setup=f"print(os.urandom(8).hex())\n{LAUNCH}")
    bundle(folder / "tasks", "desktop", app_type="gimp")
    config = configure(folder)
    tokenizer = AutoTokenizer.from_pretrained(FOLDER, chat_template=TEMPLATE)
    tokenizer.add_tokens([START, IMAGE, VIDEO, END], special_tokens=True)
    tiles = Qwen2VLImageProcessorPil(min_pixels=28 * 28, max_pixels=80 * 28 * 28)
    processor, generator = StillsProcessor(tiles, tokenizer, TEMPLATE), Generator(tokenizer)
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
        for engine in ours._ENGINES.values():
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
