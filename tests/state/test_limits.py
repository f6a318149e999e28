import json

import pytest
from hypothesis import given

from hub.errors import BadInput, TooLarge
from hub.state import limits
from hub.state.limits import check_depth, check_values
from tests.strategies import any_leaves, any_text, seeded, states


def depth_of(value):
    inner = value.values() if isinstance(value, dict) else value
    return 1 + max(map(depth_of, inner), default=0) if isinstance(value, dict | list) else 0


@seeded
@given(states(any_leaves, any_text))
def test_the_depth_is_exact_wherever_a_slice_ends(state):
    with pytest.MonkeyPatch.context() as patch:
        for size in (1, 2, 5, 1000):
            patch.setattr(limits, "_SLICE_BYTES", size)
            assert check_depth(json.dumps(state).encode(), 50, "it").depth == depth_of(state)


def test_a_state_that_deepens_a_level_at_a_time_is_stopped_at_the_limit():
    def nested(depth):
        padding = '"]] a long text [[",' * 200
        return f"[{padding}{'[' * (depth - 1)}0{']' * (depth - 1)},{padding}0]".encode()

    last = None
    for depth in range(1, 201):
        last = check_depth(nested(depth), 200, "it", like=last)
    with pytest.raises(BadInput, match="nested too deeply"):
        check_depth(nested(201), 200, "it", like=last)


@pytest.mark.parametrize(
    ("old", "new"),
    [(b'"[[[[]]]]"', b"[[[[]]]]"), (rb'"\"[[[[]]]]\""', rb'"",[[[[]]]],""'), (b'[""]', b'[[""]]')],
)
def test_a_change_to_quotes_or_escapes_cannot_hide_levels(old, new):
    padding = b"0," * 2000
    before, after = (b"[%b%b,%b0]" % (padding, middle, padding) for middle in (old, new))
    found = check_depth(after, 200, "it", like=check_depth(before, 200, "it"))
    assert found.depth >= depth_of(json.loads(after))


def test_values_are_counted_outside_strings_against_a_limit_that_grows_with_max_body():
    many = b"0," * limits.MAX_VALUES + b"0"
    check_values(b'["%b"]' % many, 64 * 2**20, "it")
    check_values(b"[%b]" % many, 128 * 2**20, "it")
    with pytest.raises(TooLarge, match="4194304 values"):
        check_values(b"[%b]" % many, 64 * 2**20, "it")
