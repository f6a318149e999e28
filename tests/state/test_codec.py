"""JSON comes back as it was sent, and what is not JSON is refused."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hub.errors import BadInput
from hub.state import codec
from tests.strategies import any_leaves, any_text, canonical, seeded, states


@seeded
@given(states(any_leaves, any_text), st.sampled_from([None, 2]))
def test_any_state_round_trips(state, indent):
    sent = json.dumps(state, indent=indent).encode()
    expected = canonical(json.loads(sent))
    stored = codec.read_state(sent, "the state")
    assert canonical(json.loads(stored)) == expected
    assert canonical(json.loads(codec.dumps(codec.loads(stored)))) == expected


@seeded
@given(states(any_leaves), st.data())
def test_damaged_text_is_taken_only_if_it_is_still_json(state, data):
    """Splitting a body checks less than parsing it does, so it is held to the standard parser."""
    text = bytearray(json.dumps(state).encode())
    at = data.draw(st.integers(0, len(text) - 1))
    junk = [b"", b'"', b"\\", b"\\u12", b",", b"0", b"-", b".", b"e", b"\x01", b"\xff", b"]", b"\n"]
    text[at : at + data.draw(st.integers(0, 1))] = data.draw(st.sampled_from(junk))
    try:
        is_object = isinstance(json.loads(text.decode()), dict)
    except ValueError:
        is_object = False
    if is_object:
        assert isinstance(codec.loads(codec.read_state(bytes(text), "the state")), dict)
    else:
        with pytest.raises(BadInput, match="the state"):
            codec.read_state(bytes(text), "the state")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
def test_a_state_reads_the_same_however_it_was_saved(encoding):
    text = '\r\n{\r\n  "名": "é"\r\n}\r\n'.encode(encoding)
    assert codec.loads(codec.read_state(text, "the state")) == {"名": "é"}


@pytest.mark.parametrize("filler", ["1", '"]][][]]]"', '"\\"[[[[["'])
def test_the_depth_limit_is_exact_whatever_strings_hold(filler):
    def nested(depth):
        return ('{"a":' + f"[{filler}," * (depth - 1) + "0" + "]" * (depth - 1) + "}").encode()

    assert codec.read_state(nested(20), "the state", max_depth=20) == nested(20)
    with pytest.raises(BadInput, match="nested too deeply"):
        codec.read_state(nested(21), "the state", max_depth=20)


@pytest.mark.parametrize("shift", range(7))
def test_the_depth_limit_is_exact_in_a_body_that_is_measured_in_slices(shift):
    def nested(depth):
        filler = '"[\\"",' * 400_000
        deep = "[" * (depth - 2) + "]" * (depth - 2)
        return f'{{"{"k" * shift}":[{filler}{deep}]}}'.encode()

    assert codec.read_state(nested(20), "the state", max_depth=20) == nested(20)
    with pytest.raises(BadInput, match="nested too deeply"):
        codec.read_state(nested(21), "the state", max_depth=20)
