"""States to measure with, and writes that really change them."""

import itertools
import json
import random
import re
from pathlib import Path
from typing import Any

from benchmarks.wire import Connection, WrongAnswer
from hub.state.codec import read_state

_STRINGS = re.compile(rb'"(?:[^"\\]|\\.)*"(:?)')
_marks = itertools.count()


def make_state(size: int) -> dict[str, Any]:
    """A mailbox whose JSON has about `size` bytes, the same every time."""
    chance = random.Random(0)
    words = ["".join(chance.choices("etaoinshrdlucm", k=chance.randint(2, 9))) for _ in range(800)]
    messages: list[dict[str, Any]] = []
    while size > 0:
        messages.append(
            {
                "id": f"m{len(messages)}",
                "sender": {"id": f"u{chance.randrange(40)}", "name": chance.choice(words)},
                "text": " ".join(chance.choices(words, k=12)),
                "sent": 1_770_000_000 + chance.randrange(10**7),
                "labels": chance.sample(words, 2),
                "starred": False,
            }
        )
        size -= len(compact(messages[-1])) + 1
    return {"user": {"id": "u0", "theme": "light"}, "drafts": [], "messages": messages}


def compact(value: object) -> bytes:
    return json.dumps(value, separators=(",", ":")).encode()


class Workload:
    """A state in which each write gives the string nearest the middle a new value."""

    def __init__(self, text: bytes) -> None:
        self.size = len(text)
        self.name = f"{self.size // 1000} KB"
        values = [match for match in _STRINGS.finditer(text) if not match[1]]
        if not values:
            raise WrongAnswer("the state needs a string value for the writes to change")
        middle = min(values, key=lambda match: abs(match.start() - self.size // 2))
        self._before = text[: middle.start()]
        self._after = text[middle.end() :] + b"}"

    @classmethod
    def read(cls, path: Path) -> "Workload":
        state = json.loads(read_state(path.read_bytes(), str(path)))
        text = json.dumps(state, separators=(",", ":"), ensure_ascii=False)
        return cls(text.encode(errors="backslashreplace"))

    @classmethod
    def make(cls, size: int) -> "Workload":
        return cls(compact(make_state(size)))

    def body(self, action: str) -> tuple[bytes, tuple[bytes, ...]]:
        """A value that no other write has, and the parts of a request that writes it."""
        mark = b'"mark-%09d"' % next(_marks)
        opening = b'{"action":"%s","state":' % action.encode()
        return mark, (opening, self._before, mark, self._after)

    async def write(self, connection: Connection, sid: str, action: str = "set_current") -> bytes:
        mark, parts = self.body(action)
        await connection.post(sid, *parts)
        return mark


async def confirm(connection: Connection, sid: str, mark: bytes) -> None:
    """Read `/go`, and fail unless both the current state and the diff have the last write."""
    reply = await connection.get(f"/go?sid={sid}", keep=True)
    if reply.find(mark) == reply.rfind(mark):
        raise WrongAnswer(f"{connection.url}/go?sid={sid} does not show the last write")
