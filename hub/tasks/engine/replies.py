"""Reading a rollout's replies, and noticing when none can be read, as with the wrong dialect."""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from hub.errors import BadInput
from hub.status import UNREAD
from hub.tasks.engine.actions import TYPES
from hub.tasks.engine.dialects import DIALECTS, parse_reply
from hub.tasks.engine.dialects.base import Fields, Viewport
from hub.tasks.model import Outcome

#: How many unread replies are tried in the other dialects.
_SAMPLES = 3


@dataclass
class Replies:
    viewport: Viewport
    _any_read: bool = False
    _unread: tuple[Any, ...] = ()
    _dialect: str = ""
    _mistake: str = ""

    def read(self, reply: Any, dialect: str) -> list[Fields]:
        try:
            actions = parse_reply(reply, dialect, self.viewport)
        except BadInput as mistake:
            self._unread = (*self._unread, reply)[-_SAMPLES:]
            self._dialect, self._mistake = dialect, str(mistake)
            raise
        self._any_read = True
        return actions

    def explain(self, outcome: Outcome) -> Outcome:
        """A score that says nothing of the model's skill must not pass for one that does."""
        if self._any_read or not self._unread or outcome.status != "scored":
            return outcome
        readers = " or ".join(self._readers())
        cause = f", but {readers} would read them" if readers else f": {self._mistake}"
        reasons = (f"{UNREAD} as {self._dialect}{cause}", outcome.reason)
        return replace(outcome, reason="; ".join(filter(None, reasons)))

    def _readers(self) -> list[str]:
        counts: Counter[str] = Counter()
        for name in DIALECTS:
            for reply in self._unread:
                with suppress(BadInput):
                    actions = parse_reply(reply, name, self.viewport)
                    counts[name] += all(action["type"] in TYPES for action in actions)
        return [name for name, count in counts.items() if 0 < count == max(counts.values())]
