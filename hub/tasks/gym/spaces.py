"""A Gymnasium space for any text. Its own `Text` needs a list of the characters allowed."""

import multiprocessing
import string
from collections.abc import Sequence
from typing import Any

from gymnasium import Space
from gymnasium.vector import utils

_SAMPLED = list(string.ascii_lowercase)
_LENGTH_BYTES = 4


class Unicode(Space[str]):
    def __init__(self, max_length: int) -> None:
        super().__init__()
        self.max_length = max_length

    @property
    def is_np_flattenable(self) -> bool:
        return False

    def sample(self, mask: Any = None, probability: Any = None) -> str:
        length = self.np_random.integers(min(8, self.max_length) + 1)
        return "".join(self.np_random.choice(_SAMPLED, length))

    def contains(self, x: Any) -> bool:
        return isinstance(x, str) and len(x) <= self.max_length

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Unicode) and other.max_length == self.max_length

    def __repr__(self) -> str:
        return f"Unicode({self.max_length})"


class _SharedTexts(Sequence[str]):
    """`AsyncVectorEnv` reads its shared memory once, and expects what it got to stay current."""

    def __init__(self, slots: list[Any]) -> None:
        self._slots = slots

    def __len__(self) -> int:
        return len(self._slots)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return tuple(self)[index]
        slot = self._slots[index]
        end = _LENGTH_BYTES + int.from_bytes(slot[:_LENGTH_BYTES])
        return slot[_LENGTH_BYTES:end].decode(errors="surrogatepass")

    def __deepcopy__(self, memo: object) -> tuple[str, ...]:
        return tuple(self)


@utils.create_shared_memory.register(Unicode)
def _create(space: Unicode, n: int = 1, ctx: Any = multiprocessing) -> list[Any]:
    return [ctx.RawArray("c", _LENGTH_BYTES + 4 * space.max_length) for _ in range(n)]


@utils.read_from_shared_memory.register(Unicode)
def _read(space: Unicode, shared_memory: list[Any], n: int = 1) -> _SharedTexts:
    return _SharedTexts(shared_memory)


@utils.write_to_shared_memory.register(Unicode)
def _write(space: Unicode, index: int, value: str, shared_memory: list[Any]) -> None:
    data = value.encode(errors="surrogatepass")
    data = len(data).to_bytes(_LENGTH_BYTES) + data
    shared_memory[index][: len(data)] = data
