"""Hypothesis strategies for states. Small pools of keys and values make near misses common."""

import json

from hypothesis import settings
from hypothesis import strategies as st

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=200)

any_text = st.text(st.characters(exclude_categories=()) | st.sampled_from('"\\{}[]\ud83d'))
keys = st.sampled_from(["a", "b", "id", "a.b", "", "~/", "[0]", "__proto__", "2", "1"])
plain_leaves = st.sampled_from([None, True, False, 0, 1, 1.0, 2.5, "", "x", "y"])
any_leaves = (
    plain_leaves
    | any_text
    | st.integers(-(10**30), 10**30)
    | st.floats(allow_nan=False, allow_infinity=False)
)


def states(leaves=plain_leaves, names=keys):
    def containers(inner):
        with_ids = st.dictionaries(st.sampled_from(["p", "q", "r", 1, 2]), inner, max_size=4).map(
            lambda items: [{"id": name, "value": value} for name, value in items.items()]
        )
        return st.lists(inner, max_size=4) | st.dictionaries(names, inner, max_size=3) | with_ids

    return st.dictionaries(names, st.recursive(leaves, containers, max_leaves=10), max_size=4)


@st.composite
def edited(draw, value):
    """Mostly `value`, with something added, removed, moved or replaced here and there."""
    if draw(st.integers(0, 9)) == 0:
        return draw(plain_leaves)
    if isinstance(value, dict):
        kept = {k: draw(edited(v)) for k, v in value.items() if draw(st.integers(0, 7))}
        pairs = list((kept | draw(st.dictionaries(keys, plain_leaves, max_size=1))).items())
        return dict(draw(st.permutations(pairs)))
    if isinstance(value, list):
        items = [draw(edited(item)) for item in value if draw(st.integers(0, 5))]
        for item in draw(st.lists(st.sampled_from([0, {"id": "new"}, {"id": 9}]), max_size=2)):
            items.insert(draw(st.integers(0, len(items))), item)
        return draw(st.permutations(items)) if draw(st.integers(0, 3)) == 0 else items
    return value


@st.composite
def state_pairs(draw):
    old = draw(states())
    new = draw(st.just(old) | edited(old).filter(lambda value: isinstance(value, dict)) | states())
    return old, json.loads(json.dumps(new))


def canonical(value):
    """Equal for two values exactly when they are equal as JSON: true is not 1, but 1.0 is."""
    if isinstance(value, dict):
        return {key: canonical(item) for key, item in value.items()}
    if isinstance(value, list):
        return [canonical(item) for item in value]
    return (isinstance(value, bool), value)
