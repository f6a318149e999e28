"""The generate function under slime's own data source, rollout loop, samples and training data.

Only SGLang is scripted, as a server on loopback. The processor is Qwen2-VL's, around a real
tokenizer.
"""

import base64
import io
import json
import math
import sys
from argparse import Namespace
from copy import deepcopy
from itertools import groupby
from types import SimpleNamespace
from unittest.mock import MagicMock

import pytest
import torch
from click.testing import CliRunner
from PIL import Image
from slime.observability.rollout_metrics import log_eval_rollout_data
from slime.rollout import data_source, sglang_rollout
from slime.utils.async_utils import run
from slime.utils.eval_config import EvalDatasetConfig
from slime.utils.http_utils import init_http_client
from slime.utils.types import Sample

from hub.errors import BadInput
from hub.integrations import slime as ours
from hub.integrations.training import ENGINES
from tests.integrations.qwen_processor import FOLDER, qwen_processor
from tests.tasks.kit import APPS, LAUNCH, bundle
from tests.tasks.model_server import CLICK_ADD, STOP, model_server, qwen

# slime's trainer imports SGLang, which needs a GPU, but makes its training data without it.
for module in ("", ".srt", ".srt.constants", ".srt.server_args", ".srt.utils"):
    sys.modules[f"sglang{module}"] = MagicMock()
from slime.ray.rollout import RolloutManager  # noqa: E402

END, WAIT = "<|im_end|>", qwen(action="wait", time=1)
RESPONSE_LENGTH = 1000
SCRIPTS = {
    "solves": [CLICK_ADD + END, STOP + END],
    "is cut off": [f"Perhaps {CLICK_ADD}" + ", or not" * 200, STOP + END],
    # The model server has no tokens for its second request.
    "errs": [CLICK_ADD + END, ""],
    "runs long": [CLICK_ADD + END, *["Hm. " * 50 + WAIT + END] * 20],
}


class Sglang:
    """Gives each rollout of a group its script, and keeps what it was asked and what it said."""

    def __init__(self, tokenizer):
        self.tokenizer, self.calls = tokenizer, {}

    def __call__(self, body):
        if "input_ids" not in body:
            return {"workers": []}
        asked, sampling = body["input_ids"], body["sampling_params"]
        dawdles = "dawdle" in self.tokenizer.decode(asked)
        name = "dawdles" if dawdles else list(SCRIPTS)[sampling["sampling_seed"]]
        calls = self.calls.setdefault(name, [])
        said = SCRIPTS[name][len(body["image_data"]) - 1] if name in SCRIPTS else WAIT + END
        whole = self.tokenizer.encode(said, add_special_tokens=False)
        tokens = whole[: sampling["max_new_tokens"]]
        calls.append(SimpleNamespace(asked=asked, tokens=tokens, body=body))
        facts = {
            "finish_reason": {"type": "stop" if tokens == whole else "length"},
            "output_token_logprobs": [[-0.5, token, None] for token in tokens],
        }
        return {"text": said, "meta_info": facts}


class Flags(Namespace):
    def __getattr__(self, name):
        """slime has hundreds of flags, most of them off by default."""
        if name.startswith("__"):
            raise AttributeError(name)


def prompts(folder, *names):
    for name in names:
        setup = f"print(os.urandom(8).hex())\n{LAUNCH}"
        bundle(folder / "tasks", name, instruction=f"Add one, {name}.", setup=setup)
    file = folder / "prompts.jsonl"
    CliRunner().invoke(ours.main, [str(folder / "tasks"), str(file)], catch_exceptions=False)
    return str(file)


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    folder, processor = tmp_path_factory.mktemp("slime"), qwen_processor()
    sglang = Sglang(processor.tokenizer)
    engine = {"apps": str(APPS), "traces": str(folder / "traces"), "capacity": 5, "max_steps": 500}
    with model_server(sglang) as server, pytest.MonkeyPatch.context() as patch:
        for module in (sglang_rollout, data_source):
            patch.setattr(module, "load_tokenizer", lambda *_, **__: processor.tokenizer)
            patch.setattr(module, "load_processor", lambda *_, **__: processor)
        args = Flags(
            custom_generate_function_path="hub.integrations.slime.generate",
            cua_hub={"max_reply_tokens": 200, "allow_truncation": True, "engine": engine},
            hf_checkpoint=FOLDER,
            prompt_data=prompts(folder, "a"),
            input_key="input",
            metadata_key="metadata",
            rollout_global_dataset=True,
            rollout_batch_size=1,
            over_sampling_batch_size=1,
            n_samples_per_prompt=len(SCRIPTS),
            rollout_max_response_len=RESPONSE_LENGTH,
            rollout_top_p=1.0,
            # This numbers a group's rollouts, by which the server tells them apart.
            sglang_enable_deterministic_inference=True,
            rollout_seed=0,
            rollout_num_engines=1,
            sglang_server_concurrency=64,
            sglang_router_ip="127.0.0.1",
            sglang_router_port=server.url.rpartition(":")[2],
            advantage_estimator="grpo",
            rewards_normalization=True,
        )
        init_http_client(args)
        source = data_source.RolloutDataSourceWithBuffer(args)
        [group] = sglang_rollout.generate_rollout(args, 0, source).samples
        yield SimpleNamespace(
            args=args,
            samples=dict(zip(SCRIPTS, group, strict=True)),
            calls=deepcopy(sglang.calls),
            traces=[json.loads(path.read_text()) for path in folder.rglob("trace.json")],
            processor=processor,
            source=source,
        )
        for each in ENGINES.values():
            run(each.close())


def scored(lab):
    return [(lab.samples[name], lab.calls[name]) for name in SCRIPTS if name != "errs"]


def training_data(lab, post_process=None, **flags):
    manager = object.__new__(RolloutManager.__ray_actor_class__)
    manager.args = Flags(**vars(lab.args) | flags)
    manager.custom_reward_post_process_func = post_process
    manager.custom_convert_samples_to_train_data_func = None
    return manager._convert_samples_to_train_data(list(lab.samples.values()))


def test_the_mask_has_exactly_the_generated_tokens(lab):
    for sample, calls in scored(lab):
        assert sample.tokens == calls[-1].asked + calls[-1].tokens
        assert sample.tokens[: -sample.response_length] == calls[0].asked
        marked = zip(sample.tokens[-sample.response_length :], sample.loss_mask, strict=True)
        runs = [[token for token, _ in run] for on, run in groupby(marked, lambda m: m[1]) if on]
        assert runs == [call.tokens for call in calls]
        assert sample.rollout_log_probs == [-0.5 * on for on in sample.loss_mask]


@pytest.mark.parametrize("name", ["solves", "is cut off"])
def test_the_tokens_and_pixels_are_those_of_the_whole_conversation(lab, name):
    sample, calls, processor = lab.samples[name], lab.calls[name], lab.processor
    data = (url.partition(",")[2] for url in calls[-1].body["image_data"])
    images = [Image.open(io.BytesIO(base64.b64decode(each))).convert("RGB") for each in data]
    note = "Your action was refused: the reply was cut short by the limit on its tokens"
    second = [{"type": "text", "text": note}] * (name == "is cut off") + [{"type": "image"}]
    turn = processor.apply_chat_template(
        [{"role": "user", "content": second}], add_generation_prompt=True
    )
    reply = processor.decode(calls[0].tokens).removesuffix(END)
    whole = processor(text=f"{sample.prompt}{reply}{END}\n{turn}{STOP}{END}", images=images)
    assert processor.decode(sample.tokens) == processor.decode(whole["input_ids"][0])
    assert sample.multimodal_train_inputs.keys() == {"pixel_values", "image_grid_thw"}
    for key, value in sample.multimodal_train_inputs.items():
        assert torch.equal(value, torch.as_tensor(whole[key]))
    assert str(processor.image_token_id) in calls[0].body["sampling_params"]["logit_bias"]


def test_a_rollout_that_fills_its_length_is_scored_and_reported(lab):
    sample = lab.samples["runs long"]
    assert (sample.status, sample.reward) == (Sample.Status.TRUNCATED, 1)
    assert sample.response_length <= RESPONSE_LENGTH
    assert sample.metadata["reason"].startswith("truncated after")
    assert training_data(lab)["truncated"] == [0, 0, 0, 1]
    grids = sample.multimodal_train_inputs["image_grid_thw"]
    assert grids.prod(1).sum() / 4 == sample.tokens.count(lab.processor.image_token_id)


def test_an_error_is_not_in_the_groups_advantage(lab):
    assert lab.samples["errs"].status == Sample.Status.FAILED
    data = training_data(lab)
    assert data["rewards"] == pytest.approx([1 / 3, -2 / 3, 0, 1 / 3], abs=1e-6)
    assert data["loss_masks"][2] == [0]
    scaled = training_data(lab, ours.advantages, grpo_std_normalization=True)["rewards"]
    assert scaled == pytest.approx([n / math.sqrt(3) for n in (1, -2, 0, 1)], abs=1e-5)


def test_a_group_shares_one_setup(lab):
    assert sorted(trace["status"] for trace in lab.traces) == ["error", *["scored"] * 3]
    assert len({trace["scripts"][0]["stdout"] for trace in lab.traces}) == 1


def test_cancelled_rollouts_are_freed_and_start_again(lab, tmp_path):
    """slime asks for two groups, takes the first that ends, and cancels the other."""
    flags = {"over_sampling_batch_size": 2, "partial_rollout": True}
    args = Flags(**vars(lab.args) | flags | {"prompt_data": prompts(tmp_path, "a", "dawdle")})
    state = sglang_rollout.GenerateState(args)
    source = data_source.RolloutDataSourceWithBuffer(args)
    source.sample_group_index = 10
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(state.sampling_params, "max_new_tokens", 10**6)
        patch.setitem(SCRIPTS, "runs long", SCRIPTS["solves"])
        sglang_rollout.generate_rollout(args, 1, source)
    [cancelled] = source.buffer
    assert {(each.status, each.metadata["task"]) for each in cancelled} == {
        (Sample.Status.ABORTED, "dawdle")
    }
    engine = list(ENGINES.values())[-1]
    assert not run(engine._running()).rollouts
    again = run(sglang_rollout.generate_and_rm(args, cancelled[0], dict(state.sampling_params)))
    assert (again.status, again.remove_sample) == (Sample.Status.TRUNCATED, False)
    assert again.loss_mask[0] == 1


def test_an_error_is_not_in_an_evaluations_mean(lab):
    dataset = EvalDatasetConfig(
        name="held-out",
        path=lab.args.prompt_data,
        input_key="input",
        metadata_key="metadata",
        n_samples_per_eval_prompt=3,
        max_response_len=RESPONSE_LENGTH,
    )
    flags = {
        "eval_datasets": [dataset],
        "custom_eval_rollout_log_function_path": "hub.integrations.slime.without_errors",
    }
    args = Flags(**vars(lab.args) | flags)
    data = sglang_rollout.generate_rollout(args, 0, lab.source, evaluation=True).data
    assert data["held-out"]["rewards"] == pytest.approx([1, 0, math.nan], nan_ok=True)
    assert log_eval_rollout_data(0, args, data)["eval/held-out"] == 0.5


def test_a_length_that_cannot_hold_the_screenshots_is_refused(lab):
    args = Flags(**vars(lab.args) | {"cua_hub": lab.args.cua_hub | {"allow_truncation": False}})
    with pytest.raises(BadInput, match="raise --rollout-max-response-len from 1000 to at least"):
        run(ours.generate(args, lab.source.get_samples(1)[0][0], {"max_new_tokens": 1000}))
