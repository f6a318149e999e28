"""The page on which a person plays a rollout: it shows the screen, and sends their actions.

They get the screenshots that a policy would, and act by the same actions, so that what they do can
be replayed and trained on. Only they decide when the next rollout begins, and which it is.
"""

import asyncio
import base64
import json
import secrets
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import msgspec
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from hub.reports.explanations import shortcomings
from hub.reports.results import Row
from hub.status import is_solved
from hub.tasks.engine.rollout import Rollout
from hub.tasks.engine.screen import Observation

_PAGE = Path(__file__).with_name("page")


class _Order(msgspec.Struct):
    """From the page. It is for what that showed under this `number`, and nothing later."""

    number: int
    action: dict[str, Any] | None = None
    #: A place in the plan, to record in place of any rollout that is under way.
    record: int | None = None
    finish: bool = False


class Desk:
    def __init__(self, plan: Sequence[tuple[str, int]], earlier: Iterable[Row]) -> None:
        """`plan` has each rollout's task and number. Rollouts go by their place in it."""
        #: The page's path. It is a secret, since anyone who has it can act.
        self.path = f"/{secrets.token_urlsafe(16)}"
        routes = [
            Route("/view", self._view),
            Route("/act", self._act, methods=["POST"]),
            Mount("/", StaticFiles(directory=_PAGE, html=True)),
        ]
        self.app = Starlette(routes=[Mount(self.path, routes=routes)])
        self._plan, rows = plan, {(row.task, row.rollout): row for row in earlier}
        #: By place, the row that the results have.
        self.rows = {place: rows[each] for place, each in enumerate(plan) if each in rows}
        self._number = 0
        #: The rollout that is shown. It stays, with its `_result`, once it has ended.
        self._place: int | None = None
        self._rollout: Rollout | None = None
        self._result: Row | None = None
        self._seen = Observation()
        self._is_over = False
        #: Set while the person is waited for, and at the end.
        self._ready = asyncio.Event()
        self._chosen: asyncio.Queue[int | None] = asyncio.Queue()
        self._one_at_a_time = asyncio.Lock()

    @property
    def next_place(self) -> int | None:
        return next((place for place in range(len(self._plan)) if place not in self.rows), None)

    async def play(self, rollout: Rollout, place: int) -> int | None:
        """Returns None when the rollout is done, or the place to record instead of it."""
        self._seen = await rollout.observe()
        self._place, self._rollout, self._result = place, rollout, None
        return None if rollout.done else await self.choose()

    def clear(self) -> None:
        self._rollout = None

    def show(self, place: int, result: Row, *, is_kept: bool) -> None:
        self._place, self._result = place, result
        if is_kept:
            self.rows[place] = result

    async def choose(self) -> int | None:
        """Waits for the person. Returns the place that they want next, or None for an end."""
        self._number += 1
        self._ready.set()
        return await self._chosen.get()

    def close(self) -> None:
        self._is_over = True
        self._ready.set()

    @property
    def _playing(self) -> Rollout | None:
        return None if self._result or self._is_over else self._rollout

    async def _act(self, request: Request) -> Response:
        try:
            order = msgspec.json.decode(await request.body(), type=_Order)
        except msgspec.DecodeError as error:
            return Response(f"this is no action: {error}", 400)
        if order.record is not None and not 0 <= order.record < len(self._plan):
            return Response(f"there is no rollout at place {order.record}", 400)
        async with self._one_at_a_time:
            if self._ready.is_set() and not self._is_over and order.number == self._number:
                await self._obey(order)
        return await self._view(request)

    async def _obey(self, order: _Order) -> None:
        rollout = self._playing
        if rollout and order.action is not None:
            self._seen = await rollout.step(order.action)
        has_ended = self._seen.done if rollout else order.finish
        if (has_ended or order.record is not None) and not self._is_over:
            self._ready.clear()
            self._chosen.put_nowait(order.record)

    async def _view(self, request: Request) -> Response:
        await self._ready.wait()
        place, result = self._place, self._result
        view: dict[str, Any] = {
            "number": self._number,
            "over": self._is_over,
            "playing": bool(self._playing),
            "place": place,
            "title": None if place is None else self._title(place),
            "result": result and _told(result) | {"kept": result in self.rows.values()},
            "next": self.next_place,
            "recorded": [
                {"place": at, "name": self._name(at), **_told(row)}
                for at, row in sorted(self.rows.items())
            ],
        }
        if rollout := self._rollout:
            seen, kind = self._seen, rollout.options.image
            picture = base64.b64encode(seen.screenshot).decode()
            view |= {
                "instruction": rollout.instruction,
                "steps": rollout.steps_taken,
                "limit": rollout.max_steps,
                "screenshot": picture and f"data:image/{kind};base64,{picture}",
                "tabs": seen.tabs,
                "tab": seen.tab,
                "error": seen.action_error,
            }
        headers = {"Cache-Control": "no-store"}
        return Response(json.dumps(view), media_type="application/json", headers=headers)

    def _name(self, place: int) -> str:
        task, number = self._plan[place]
        return f"{task} #{number}" if number else task

    def _title(self, place: int) -> str:
        return f"{self._name(place)} ({place + 1} of {len(self._plan)})"


def _told(row: Row) -> dict[str, Any]:
    score = row.status if row.reward is None else f"{row.status} {row.reward:g}"
    why = list(filter(None, [row.reason, *shortcomings(row)]))
    return {"score": score, "solved": is_solved(row.reward), "why": why}
