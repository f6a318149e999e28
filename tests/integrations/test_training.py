"""What the trainers refuse before any rollout is scored."""

import pytest

from hub.errors import BadInput
from hub.integrations.training import Limits, Settings


def test_lengths_have_to_hold_every_screenshot_unless_truncation_is_allowed():
    short = Limits(prompt={"prompt": 512}, response={"response": 512}, both={"context": 10**6})
    with pytest.raises(BadInput, match=r"prompt from 512 to at least 1500 and response from 512"):
        short.check(Settings(), 1500, 900, 15)
    one_raised = Limits(prompt={"prompt": 2048}, response={"response": 512})
    with pytest.raises(BadInput, match="at least 13560, or lower max_steps"):
        one_raised.check(Settings(), 1500, 900, 15)
    one_raised.check(Settings(allow_truncation=True), 1500, 900, 15)
    assert Limits(response={"response": 900}, both={"context": 2000}).room(1500) == 500


@pytest.mark.parametrize(
    ("given", "said"),
    [
        ({"dialekt": "qwen"}, "unknown field `dialekt`"),
        ({"allow_truncation": "no"}, "Expected `bool`"),
        ({"dialect": "anthropic"}, "a vendor's API"),
        ({"max_reply_tokens": 0}, "1 or more"),
    ],
)
def test_a_bad_setting_is_named(given, said):
    with pytest.raises(BadInput, match=said):
        Settings.read(given)
