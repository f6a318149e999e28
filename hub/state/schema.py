"""A JSON Schema inferred from an app's default state, and a seed's likely mistakes against one.

One state is thin evidence and `validate=strict` refuses a seed over any warning, so where the
default leaves doubt, the schema allows.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import islice
from typing import Any

from hub.errors import BadInput
from hub.state.codec import dumps
from hub.state.places import is_map

MAX_WARNINGS = 100

Schema = dict[str, Any]

_MAX_DEPTH = 32
_TYPES = {
    dict: "object",
    list: "array",
    str: "string",
    bool: "boolean",
    int: "number",
    float: "number",
    type(None): "null",
}


def infer_schema(default: dict[str, Any]) -> Schema:
    """Nothing is required, anything may be null, and further keys are allowed."""
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "type": "object",
        "properties": {key: _infer([value], 1) for key, value in default.items()},
    }


def seed_warnings(seed: Any, schema: Schema) -> list[dict[str, str]]:
    """The first `MAX_WARNINGS` wrong values and misspelt keys, as `{path, message}`."""
    from referencing import Registry
    from referencing.exceptions import Unresolvable

    # With no registry of its own, the validator would fetch a `$ref` that is a URL.
    validator = _validator()(schema, registry=Registry())
    errors = (cause for error in validator.iter_errors(seed) for cause in _causes(error))
    try:
        return [
            {"path": path_of(error.absolute_path), "message": _message(error)}
            for error in islice(errors, MAX_WARNINGS)
        ]
    except Unresolvable as error:
        raise BadInput(f"the app's schema refers to {error.ref}, which is not in it") from None


def _infer(samples: list[Any], depth: int) -> Schema:
    """The schema of one place in a state, from every value that was found there."""
    types = {_TYPES[type(sample)] for sample in samples} - {"null"}
    if not types or depth > _MAX_DEPTH:
        return {}
    schema: Schema = {"type": [*sorted(types), "null"]}
    if items := [item for sample in samples if isinstance(sample, list) for item in sample]:
        schema["items"] = _infer(items, depth + 1)
    fields = defaultdict(list)
    for sample in samples:
        if isinstance(sample, dict):
            for key, value in sample.items():
                fields[key].append(value)
    if is_map({key: found[0] for key, found in fields.items()}):
        values = [value for found in fields.values() for value in found]
        entry = _infer(values, depth + 1)
        # Bare values under free keys are cells or answers, whose type goes with the key.
        schema["additionalProperties"] = entry if entry.keys() - {"type"} else {}
    elif fields:
        schema["properties"] = {key: _infer(found, depth + 1) for key, found in fields.items()}
    return schema


@cache
def _validator() -> Any:
    # Slow to import, and only a request that asks for validation needs it.
    from jsonschema import Draft202012Validator, ValidationError, validators

    check_properties = Draft202012Validator.VALIDATORS["properties"]

    def properties(validator: Any, known: Schema, value: Any, schema: Schema) -> Iterator[Any]:
        yield from check_properties(validator, known, value, schema)
        if not isinstance(value, dict):
            return
        for key in (key for key in value if key not in known):
            meant = next((k for k in known if k not in value and _is_slip(key, k)), None)
            if meant is not None:
                message = f"unknown key {brief(key)}: did you mean {brief(meant)}?"
                yield ValidationError(message, path=[key])

    return validators.extend(Draft202012Validator, {"properties": properties})  # type: ignore[no-untyped-call]


def _is_slip(written: str, known: str) -> bool:
    """Whether the keys differ only in case and separators, or by one slip of the fingers."""
    if written.startswith("_") != known.startswith("_"):
        return False
    a, b = sorted((re.sub(r"[-_ ]", "", key.lower()) for key in (written, known)), key=len)
    if a == b:
        return True
    # Short words one letter apart are mostly different words, and so are numbered ones.
    if len(b) < 5 or len(b) - len(a) > 1 or re.findall(r"\d", a) != re.findall(r"\d", b):
        return False
    at = next((i for i, letter in enumerate(a) if letter != b[i]), len(a))
    if len(a) < len(b):
        return a[at:] == b[at + 1 :]
    swapped = a[at : at + 2] == b[at : at + 2][::-1] and a[at + 2 :] == b[at + 2 :]
    return swapped or (len(a) > 5 and at < len(a) - 1 and a[at + 1 :] == b[at + 1 :])


def _causes(error: Any) -> Iterator[Any]:
    """What to report for an error: for a choice of schemas, the faults of the nearest."""
    if error.validator == "required":
        # A seed may be partial, but an array's elements are never merged with anything.
        if any(isinstance(step, int) for step in error.absolute_path):
            yield error
        return
    choices = defaultdict(list)
    for cause in error.context:
        choices[cause.relative_schema_path[0]].append(cause)
    fitting = [
        [found for cause in causes for found in _causes(cause)]
        for causes in choices.values()
        if not any(cause.validator == "type" and not cause.relative_path for cause in causes)
    ]
    yield from min(fitting, key=len) if fitting else [error]


def _message(error: Any) -> str:
    value, rule = error.instance, error.validator_value
    if error.validator == "type":
        wanted = " or ".join([rule] if isinstance(rule, str) else rule)
        return f"expected {wanted}, not the {_TYPES[type(value)]} {brief(value)}"
    if error.validator == "enum":
        return f"expected one of {', '.join(map(brief, rule))}, not {brief(value)}"
    return str(error.message).replace(repr(value), brief(value))


def brief(value: Any) -> str:
    """A value as a message shows it."""
    text = dumps(value).decode()
    return text if len(text) <= 60 else text[:59] + "…"


def path_of(steps: Any) -> str:
    text = ""
    for step in steps:
        if isinstance(step, int) or not step or "." in step or "[" in step:
            text += f"[{dumps(step).decode()}]"
        else:
            text += f".{step}" if text else step
    return text
