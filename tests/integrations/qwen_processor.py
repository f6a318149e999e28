"""Qwen2-VL's processor and ChatML around a real tokenizer, for the trainers' tests."""

import os
import types

from transformers import (
    AutoTokenizer,
    ProcessorMixin,
    Qwen2VLConfig,
    Qwen2VLModel,
    Qwen2VLProcessor,
)
from transformers.models.qwen2_vl.image_processing_pil_qwen2_vl import Qwen2VLImageProcessorPil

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


def qwen_processor():
    """A screenshot is under a hundred tokens."""
    tokenizer = AutoTokenizer.from_pretrained(
        FOLDER, chat_template=TEMPLATE, eos_token="<|im_end|>"
    )
    tokenizer.add_tokens([START, IMAGE, VIDEO, END], special_tokens=True)
    tiles = Qwen2VLImageProcessorPil(min_pixels=28 * 28, max_pixels=80 * 28 * 28)
    return StillsProcessor(tiles, tokenizer, TEMPLATE)
