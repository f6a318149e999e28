"""What the page runtime calls. A page only ever reads and writes the current state."""

import re
import time
from typing import Literal

import msgspec
from orjson import Fragment
from starlette.responses import Response

from hub.errors import BadInput, TooDeep, TooLarge
from hub.server.bodies import parse_as, read_as, read_body
from hub.server.call import Call
from hub.server.handlers.shapes import go_reply, state_reply
from hub.server.masks import as_stored, masked, shown_sid
from hub.server.replies import json_reply
from hub.sessions.episodes import EpisodeOptions
from hub.sessions.pages import REASONS, PageAnswer
from hub.settings import clock_start
from hub.state import codec
from hub.state.flags import Flag
from hub.state.saves import Page, Save, is_behind
from hub.state.session import Session

_MARK = re.compile(r"([\w-]{1,40}) ([\w-]{1,40}) ([0-9]{1,15})", re.ASCII)
_STATUS = {Flag.STALE_WRITE: 409, Flag.SEALED_WRITE: 403, Flag.SEED_DESTROYED: 409}


class _Opening(msgspec.Struct):
    url: str
    visit: bool


class _Signal(msgspec.Struct):
    kind: Literal["input", "busy", "quiet", "look", "graded_read"]
    turn: int = 0


class _Saves(msgspec.Struct):
    action: Literal["changes"]
    saves: list[Save]
    #: The number of a save that the page has given up on.
    lost: int = 0
    #: The page is closing, and this is its last turn.
    closing: int | None = None
    #: It is closing because the agent's input leads to another page of the app.
    successor: bool = False


async def open_page(call: Call) -> Response:
    opening = await read_as(call, _Opening)
    url = opening.url[:2000].encode("ascii", "backslashreplace").decode()
    session = await call.hub.pages.open(call.key, marked_page(call), url, visit=opening.visit)

    settings = call.hub.settings
    options = call.episode.options if call.episode else EpisodeOptions()
    timezone = options.timezone or settings.timezone
    start = clock_start(options.clock or settings.clock, timezone)
    seed = settings.seed if options.seed is None else options.seed
    if seed is not None and await _shares_a_task_with_logic(call):
        # A setup may have drawn the world from this seed, and a page could then do the same.
        seed = 0
    now = time.time()
    facts = {
        "epoch": session.epoch,
        "rev": session.rev,
        "writer": session.writer,
        "settling": session.settling,
        "private": call.by_cookie,
        "guarded": call.guarded,
        "now": None if start is None else (start + now - (session.opened or now)) * 1000,
        "timezone": timezone,
        # Without the sid, which differs between rollouts.
        "seed": None if seed is None else f"{seed} {call.site.name} {session.loads}",
    }
    stored = None if call.site.has_logic else session.state
    missing, shown = codec.join(await _missing(call, stored)), masked(call, stored or b"null")
    return json_reply({**facts, "missing": Fragment(missing), "state": Fragment(shown)})


async def signal(call: Call) -> Response:
    sent, page, pages = await read_as(call, _Signal), marked_page(call), call.hub.pages
    if sent.kind == "graded_read":
        if call.guarded:
            detail = "refused an attempt to open the app's own /go page"
            await call.hub.audit.record(call.key, "graded_read", detail, cause="go")
        return json_reply({})
    if sent.kind == "input":
        session, refusal = await pages.touch(call.key, page)
    else:
        session, refusal = await call.session() or Session(), None
    if sent.kind == "quiet" or refusal:
        await pages.mark_quiet(call.key, page, sent.turn)
    elif sent.kind != "look":
        await pages.mark_busy(call.key, page, sent.turn, session)
    return _standing(page, session)


async def save(call: Call) -> Response:
    body = await read_body(call)
    # Parsed as sent first: an error quotes the body, and must not quote a secret.
    sent, page, pages = await parse_as(call, body, _Saves), marked_page(call), call.hub.pages
    if (stored := await as_stored(call, body)) != body:
        sent = await parse_as(call, stored, _Saves)
    answer = None
    for each in sent.saves:
        try:
            answer = await pages.save(call.target, page, each, len(body))
        except TooDeep as error:
            # The save is well formed: as with its size, the state has outgrown the hub.
            raise TooLarge(str(error)) from None
        if answer.refusal:
            break
    if sent.lost:
        await pages.lost(call.key, page, sent.lost)
    if sent.closing is not None:
        await pages.close(call.key, page, sent.closing, has_successor=sent.successor)
    answer = answer or PageAnswer(await call.session() or Session())
    if flag := answer.refusal:
        return refusal_reply(flag)
    return _standing(page, answer.session)


async def go(call: Call) -> Response:
    """Some apps load their data from /go, and some of those from its `initial_state`."""
    state = await _view(call) or b"null"
    return go_reply(state, state, codec.EMPTY)


async def state(call: Call) -> Response:
    app = call.site.page
    if app.state_reply == "same_as_go":
        return await go(call)
    view = await _view(call)
    shape = "bare_or_null" if app.page_needs_bare_state else app.state_reply
    return state_reply(shape, shown_sid(call), view, view)


def marked_page(call: Call) -> Page:
    if not (mark := _MARK.fullmatch(call.header(b"x-hub-page"))):
        raise BadInput("this route is for the page runtime, which sends X-Hub-Page")
    return Page(mark[1], mark[2], int(mark[3]))


def refusal_reply(flag: Flag) -> Response:
    return json_reply({"error": f"the hub {REASONS[flag]}", "refused": flag}, _STATUS[flag])


async def _shares_a_task_with_logic(call: Call) -> bool:
    hidden = {site.name for site in call.hub.sites.with_logic}
    if call.site.name in hidden:
        return True
    sessions = await call.hub.store.sessions(call.episode.id) if call.episode and hidden else []
    return any(listing.key.app in hidden for listing in sessions)


def _standing(page: Page, session: Session) -> Response:
    standing = {"stale": session.epoch != page.epoch, "behind": is_behind(session, page)}
    return json_reply({"success": True, "rev": session.rev, **standing})


async def _view(call: Call) -> bytes | None:
    session = await call.session()
    if session is None or (stored := session.state) is None:
        return None
    if missing := await _missing(call, stored):
        stored = codec.join(codec.members(stored) | missing)
    return masked(call, stored)


async def _missing(call: Call, stored: bytes | None) -> dict[str, bytes]:
    """The default's top-level members that the state lacks, for apps that crash without them."""
    app = call.site.page
    # An app takes its own storage as it is, with none of the filling that it gives a seed.
    if stored is None or not (app.fill_defaults or app.preseed_keys):
        return {}
    present = codec.members(stored)
    default = codec.members(await call.default() or codec.EMPTY)
    return {key: text for key, text in default.items() if key not in present}
