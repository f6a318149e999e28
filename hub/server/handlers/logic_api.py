"""The one route of an app with logic on the server: its page sends input, and gets a view."""

import asyncio
import logging
from collections.abc import Callable
from typing import Annotated

import msgspec
from orjson import Fragment
from starlette.responses import Response

from hub.bundles.logic import Logic, load_logic
from hub.errors import HubError, NotFound, TooLarge
from hub.server.bodies import parse_as, read_body
from hub.server.call import Call
from hub.server.handlers.page_api import marked_page, refusal_reply
from hub.server.masks import masked
from hub.server.replies import json_reply
from hub.sessions.worlds import Input, apply_input, world_of
from hub.state import codec
from hub.state.flags import Flag
from hub.state.session import Session

logger = logging.getLogger("hub")

MAX_INPUTS = 100
_MAX_BODY = 1024 * 1024


class _Inputs(msgspec.Struct):
    inputs: Annotated[list[Input], msgspec.Meta(max_length=MAX_INPUTS)]


async def act(call: Call) -> Response:
    hub, page, target = call.hub, marked_page(call), call.target
    if (path := hub.logic_file(call.site)) is None:
        raise NotFound(f"{call.site.name} has no logic.py: its page saves its state with /post")
    try:
        body = await read_body(call, _MAX_BODY)
    except TooLarge:
        raise TooLarge(f"a page may send at most {_MAX_BODY} bytes of input at once") from None
    sent = await parse_as(call, body, _Inputs)

    async def next_world(world: bytes, value: bytes) -> bytes:
        def step(logic: Logic) -> bytes:
            after, limits = logic.act(world, value), hub.settings
            if len(after) > limits.max_body:
                raise TooLarge(f"the world is over {limits.max_body} bytes (--max-body)")
            return codec.read_state(after, "the world", max_depth=limits.max_depth)

        return await run(step)

    async def run(work: Callable[[Logic], bytes]) -> bytes:
        try:
            return await asyncio.to_thread(lambda: work(load_logic(path)))
        except (Exception, SystemExit):
            logger.exception(f"{path} failed")
            raise _LogicFailed from None

    try:
        session = await call.session() or Session()
        for each in sent.inputs:
            session, refusal = await apply_input(
                hub.sessions, hub.episodes, target, page, each, next_world
            )
            if refusal:
                await hub.pages.refuse(call.key, refusal)
                return refusal_reply(refusal)
        if session.epoch != page.epoch:
            return refusal_reply(Flag.STALE_WRITE)
        world = await world_of(session, target)
        view = await run(lambda logic: logic.view(world))
    except _LogicFailed:
        # The agent's input had no effect, or it saw none, so a score would not be its own.
        await hub.pages.refuse(call.key, Flag.LOST_WRITE)
        raise HubError(f"the logic of {call.site.name} failed: see the hub's log") from None
    return json_reply({"rev": session.rev, "view": Fragment(masked(call, view))})


class _LogicFailed(Exception):
    """Carries no message, because an exception's own may quote the world."""
