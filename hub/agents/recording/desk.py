"""The page on which a person plays a rollout: it shows the screen, and sends their actions.

They get the screenshots that a policy would, and act by the same actions, so that what they do can
be replayed and trained on.
"""

import asyncio
import base64
import json
import secrets
from pathlib import Path
from typing import Any

import msgspec
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from hub.tasks.engine.rollout import Rollout
from hub.tasks.engine.screen import Observation
from hub.tasks.model import Outcome

_PAGE = Path(__file__).with_name("page")


class _Order(msgspec.Struct):
    """From the page. It is for the rollout with this `number`, and no later one."""

    number: int
    action: dict[str, Any] | None = None
    restart: bool = False


class Desk:
    def __init__(self) -> None:
        #: The page's path. It is a secret, since anyone who has it can act.
        self.path = f"/{secrets.token_urlsafe(16)}"
        routes = [
            Route("/view", self._view),
            Route("/act", self._act, methods=["POST"]),
            Mount("/", StaticFiles(directory=_PAGE, html=True)),
        ]
        self.app = Starlette(routes=[Mount(self.path, routes=routes)])
        self._number = 0
        self._rollout: Rollout | None = None
        self._seen = Observation()
        self._place = ""
        self._outcomes: list[dict[str, Any]] = []
        self._is_over = False
        #: Set while there is something to show: a rollout to play, or the end.
        self._ready = asyncio.Event()
        self._ended: asyncio.Queue[bool] = asyncio.Queue()
        self._one_at_a_time = asyncio.Lock()

    async def play(self, rollout: Rollout, place: str) -> bool:
        """Returns when the rollout is done. False if the person would rather start over."""
        self._seen, self._place = await rollout.observe(), place
        if rollout.done:
            return True
        self._rollout, self._number = rollout, self._number + 1
        self._ready.set()
        return await self._ended.get()

    def show(self, task: str, outcome: Outcome) -> None:
        self._outcomes.append({"task": task, **outcome.as_json()})

    def close(self) -> None:
        self._rollout, self._is_over = None, True
        self._ready.set()

    async def _act(self, request: Request) -> Response:
        try:
            order = msgspec.json.decode(await request.body(), type=_Order)
        except msgspec.DecodeError as error:
            return Response(f"this is no action: {error}", 400)
        async with self._one_at_a_time:
            if self._rollout and order.number == self._number:
                if not order.restart:
                    self._seen = await self._rollout.step(order.action)
                if order.restart or self._seen.done:
                    self._rollout = None
                    self._ready.clear()
                    self._ended.put_nowait(not order.restart)
        return await self._view(request)

    async def _view(self, request: Request) -> Response:
        await self._ready.wait()
        view: dict[str, Any] = {"over": self._is_over, "outcomes": self._outcomes}
        if rollout := self._rollout:
            seen, kind = self._seen, rollout.options.image
            picture = base64.b64encode(seen.screenshot).decode()
            view |= {
                "number": self._number,
                "title": f"{rollout.task.id} ({self._place})",
                "instruction": rollout.instruction,
                "steps": rollout.steps_taken,
                "screenshot": f"data:image/{kind};base64,{picture}",
                "tabs": seen.tabs,
                "tab": seen.tab,
                "error": seen.action_error,
            }
        return _json(view)


def _json(view: dict[str, Any]) -> Response:
    headers = {"Cache-Control": "no-store"}
    return Response(json.dumps(view), media_type="application/json", headers=headers)
