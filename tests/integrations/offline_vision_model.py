"""A small real vision model, served on loopback, plays a built-in task."""

import base64
import io
import json
import os

import torch
from click.testing import CliRunner
from PIL import Image
from transformers import AutoModelForImageTextToText, AutoTokenizer, Idefics3Processor
from transformers.models.idefics3.image_processing_pil_idefics3 import Idefics3ImageProcessorPil

from hub.cli import main
from tests.tasks.kit import read_rows
from tests.tasks.model_server import completion, model_server

FOLDER = os.environ["SMALL_MODEL_FOLDER"]
TASK = "mail-*"


def test_it_plays_to_a_score(tmp_path):
    # Its threads spin while they wait, which is very slow beside other tests.
    torch.set_num_threads(1)
    # One tile for each screenshot, in place of thirteen, keeps it quick on a CPU.
    tiles = Idefics3ImageProcessorPil.from_pretrained(FOLDER, do_image_splitting=False)
    with open(f"{FOLDER}/chat_template.json") as file:
        template = json.load(file)["chat_template"]
    tokenizer = AutoTokenizer.from_pretrained(FOLDER)
    processor = Idefics3Processor(tiles, tokenizer, image_seq_len=64, chat_template=template)
    model = AutoModelForImageTextToText.from_pretrained(FOLDER, dtype="float32")

    def answer(body):
        images = []
        for message in body["messages"]:
            for part in message["content"] if message["role"] == "user" else ():
                if part["type"] == "image_url":
                    part["type"], data = "image", part["image_url"]["url"].partition(",")[2]
                    images.append(Image.open(io.BytesIO(base64.b64decode(data))))
        text = processor.apply_chat_template(body["messages"], add_generation_prompt=True)
        inputs = processor(text=text, images=images, return_tensors="pt")
        size = inputs["input_ids"].shape[1]
        tokens = model.generate(**inputs, max_new_tokens=body["max_tokens"])[0, size:]
        return completion(tokenizer.decode(tokens, skip_special_tokens=True), size, len(tokens))

    out = tmp_path / "results.jsonl"
    with model_server(answer) as server:
        words = ["tasks", "run", "builtin:examples", "--id", TASK, "--shard", "1/99", "--out", out]
        words += ["--model", "small", "--model-url", server.url, "--dialect", "pyautogui"]
        words += ["--max-steps", 2, "--max-tokens", 24]
        result = CliRunner().invoke(main, list(map(str, words)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    [row] = read_rows(out)
    assert (row["status"], row["reward"] is None) == ("scored", False)
    [trajectory] = tmp_path.rglob("trajectory.json")
    turns = json.loads(trajectory.read_text())["steps"][1:]
    assert len(turns) == len(server.requests) > 0
    assert all(turn["message"] and turn["metrics"]["completion_tokens"] for turn in turns)
