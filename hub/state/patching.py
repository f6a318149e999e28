"""A harness's two ways to change part of a state: a merge, and an RFC 6902 patch."""

from typing import Any

from hub.errors import BadInput, Conflict
from hub.state import codec
from hub.state.diff import same


def merged(state: bytes, update: bytes) -> bytes:
    """Objects merge recursively; anything else replaces. Untouched members keep their text."""
    parts = codec.members(state)
    for key, text in codec.members(update).items():
        both_objects = text[:1] == b"{" == parts.get(key, b"")[:1]
        parts[key] = merged(parts[key], text) if both_objects else text
    return codec.join(parts)


def patched(state: bytes, patch: bytes, max_depth: int) -> bytes:
    document = codec.loads(state)
    for number, operation in enumerate(codec.loads(patch), 1):
        document = _apply(document, operation, f"operation {number} of the patch")
    try:
        text = codec.dumps(document)
    except RecursionError:
        raise BadInput("the patched state is nested too deeply: flatten it") from None
    return codec.read_state(text, "the patched state", max_depth=max_depth)


def _apply(document: Any, operation: Any, what: str) -> Any:
    # Imported here to keep start-up short.
    import jsonpatch
    import jsonpointer

    if type(operation) is not dict:
        raise BadInput(f'{what} must be an object with "op" and "path"')
    try:
        document = jsonpatch.apply_patch(document, [operation], in_place=True)
        # jsonpatch's own test takes true for 1.
        if operation["op"] == "test":
            found = jsonpointer.resolve_pointer(document, operation["path"])
            if not same(found, operation["value"]):
                raise jsonpatch.JsonPatchTestFailed
    except jsonpatch.JsonPatchTestFailed:
        raise Conflict(f"{what} failed: {operation['path']!r} has another value") from None
    except (
        jsonpatch.JsonPatchException,
        jsonpointer.JsonPointerException,
        LookupError,
        TypeError,
        ValueError,
        RecursionError,
    ) as error:
        # The library's message can quote the whole state.
        path = str(operation.get("path"))[:200]
        raise BadInput(f"{what} cannot be applied at {path!r}: {str(error)[:200]}") from None
    return document
