"""A harness's two ways to change part of a state: a merge, and an RFC 6902 patch.

Both split only the objects and arrays that they go into. All else stays text, as `Raw`.
"""

from typing import Any

import jsonpatch
from jsonpointer import EndOfList, JsonPointer, JsonPointerException
from msgspec import Raw

from hub.errors import BadInput, Conflict, TooLarge
from hub.settings import Settings
from hub.state import codec
from hub.state.comparing import same
from hub.state.limits import check_growth

MAX_OPERATIONS = 100_000

_INAPPLICABLE = (
    *(jsonpatch.JsonPatchException, JsonPointerException),
    *(LookupError, TypeError, ValueError, RecursionError),
)


def merged(state: bytes, update: bytes) -> bytes:
    """Objects merge recursively; anything else replaces."""
    return codec.dumps(_merged(Raw(state), Raw(update)))


def patched(state: bytes, patch: bytes, max_depth: int, max_size: int = Settings.max_body) -> bytes:
    operations = codec.opened(Raw(patch))
    if len(operations) > MAX_OPERATIONS:
        raise TooLarge(
            f"the patch has over {MAX_OPERATIONS} operations: split it, or set the state"
        )
    document = _Document(state, max_size)
    for number, operation in enumerate(operations, 1):
        document.apply(_parsed(operation), f"operation {number} of the patch")
    try:
        text = check_growth(state, codec.dumps(document.root), max_size)
    except RecursionError:
        raise BadInput("the patched state is nested too deeply: flatten it") from None
    return codec.read_state(text, "the patched state", max_depth=max_depth)


def _merged(state: Any, update: Any) -> Any:
    if not (codec.is_object(state) and codec.is_object(update)):
        return update
    parts = codec.opened(state)
    for key, value in codec.opened(update).items():
        parts[key] = _merged(parts.get(key), value)
    return parts


def _parsed(value: Any) -> Any:
    return codec.loads(codec.dumps(value))


class _Document:
    """A state under a patch. jsonpatch adds, removes and replaces; copies are counted here."""

    def __init__(self, state: bytes, max_size: int) -> None:
        self.root: Any = Raw(state)
        self._max_size = max_size
        self._copied = 0

    def apply(self, operation: Any, what: str) -> None:
        if type(operation) is not dict or not {"op", "path"} <= operation.keys():
            raise BadInput(f'{what} must be an object with "op" and "path"')
        path = str(operation["path"])[:200]
        try:
            match operation:
                case {"op": "test", "value": value}:
                    if not self._holds(operation["path"], value):
                        raise Conflict(f"{what} failed: {path!r} has another value")
                case {"op": "copy", "from": source}:
                    self._add(operation["path"], self._copy(source))
                case {"op": "move", "from": source}:
                    self._move(source, operation["path"])
                case _:
                    self._edit(operation)
        except _INAPPLICABLE as error:
            # The library's message can quote the whole state.
            raise BadInput(f"{what} cannot be applied at {path!r}: {str(error)[:200]}") from None

    def _holds(self, path: str, value: Any) -> bool:
        """jsonpatch's own test takes true for 1."""
        pointer = JsonPointer(path)
        try:
            return same(_parsed(self._find(pointer)), value)
        except JsonPointerException:
            return False

    def _copy(self, source: str) -> Raw:
        """As text, so that its size is known and no values are built."""
        text = codec.dumps(self._find(JsonPointer(source)))
        self._copied += len(text)
        if self._copied > self._max_size:
            raise TooLarge(
                f"the patch copies over {self._max_size} bytes: copy less, or raise --max-body"
            )
        return Raw(text)

    def _move(self, source: str, target: str) -> None:
        value = self._find(JsonPointer(source))
        if source == target:
            return
        if JsonPointer(target).contains(JsonPointer(source)):
            raise ValueError("a value cannot be moved into itself")
        self._edit({"op": "remove", "path": source})
        self._add(target, value)

    def _add(self, path: str, value: Any) -> None:
        """jsonpatch only makes the room, since it would copy the value."""
        if not path:
            self.root = value
            return
        self._edit({"op": "add", "path": path, "value": None})
        parent, part = JsonPointer(path).to_last(self.root)
        parent[-1 if type(parent) is list and part == "-" else part] = value

    def _edit(self, operation: dict[str, Any]) -> None:
        self._open(JsonPointer(operation["path"]))
        self.root = jsonpatch.JsonPatch([operation]).apply(self.root, in_place=True)

    def _find(self, pointer: JsonPointer) -> Any:
        self._open(pointer)
        if isinstance(value := pointer.resolve(self.root), EndOfList):
            raise JsonPointerException("'-' names no element")
        return value

    def _open(self, pointer: JsonPointer) -> None:
        """Split each container on the way to the pointer's value."""
        parent = self.root = codec.opened(self.root)
        for part in pointer.parts[:-1]:
            child = pointer.walk(parent, part)
            if type(child) is Raw:
                child = parent[pointer.get_part(parent, part)] = codec.opened(child)
            parent = child
