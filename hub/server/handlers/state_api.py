"""The state API as a harness sees it: /post, /go, /state and /history."""

from typing import Any
from urllib.parse import urlencode

from starlette.responses import Response

from hub.errors import NotFound
from hub.server.access import PUBLIC_SID
from hub.server.bodies import read_body
from hub.server.call import Call
from hub.server.diffs import cached_diff
from hub.server.handlers.shapes import go_reply, state_reply
from hub.server.replies import JsonReply, json_reply, list_reply, written
from hub.server.validation import validate_seed
from hub.sessions import history
from hub.sessions.service import QUIET_SECONDS
from hub.state import codec
from hub.state.flags import Flag
from hub.state.report import diff_text
from hub.state.session import Session

_UNKNOWN = {"X-Hub-Session": "unknown"}
_TOKEN = b"x-cua-admin-token"
_MESSAGES = {
    "set": "The state is set.",
    "set_current": "The current state is set.",
    "set_initial": "The initial state is set.",
    "reset": "The state is reset.",
    "delete": "The session is deleted.",
    "patch": "The current state is patched.",
    "restore": "The revision is restored.",
}


async def post(call: Call) -> Response:
    hub = call.hub
    command = await hub.sessions.read_write(call.key, await read_body(call))
    extra: dict[str, Any] = {}
    if (strictness := call.param("validate")) not in (None, "", "0", "false"):
        warnings = await validate_seed(call, command, strictness)
        if warnings and strictness == "strict":
            error = f"the state has likely mistakes, such as {warnings[0]['path']}: "
            return json_reply({"error": error + warnings[0]["message"], "warnings": warnings}, 422)
        extra["warnings"] = warnings
    private = hub.settings.hardened and call.is_admin and not call.episode
    private = private and command.action == "set"
    session = await call.write(command, private=private)
    hub.diffs.drop(call.key)
    if call.is_admin and hub.settings.hardened:
        extra["status"] = "ok"
    if private:
        token = await hub.tickets.issue("launch", call.key)
        extra |= {"public_sid": PUBLIC_SID, "launch_url": f"/_cua_session?token={token}"}
    elif call.episode and command.action == "set" and call.headers.get(_TOKEN) == b"episode":
        # The task runner gives hardened setups this token, and opens the path at the page URL.
        extra |= {"status": "ok", "launch_url": f"/?{urlencode({'sid': call.key.sid})}"}
    facts = {"success": True, "sid": call.key.sid or None, "message": _MESSAGES[command.action]}
    opening = written({**facts, **extra})[:-1]
    return JsonReply(opening + b',"state":', session.current or b"null", b"}")


async def go(call: Call) -> Response:
    kind = call.diff_kind
    session, headers = await _read(call)
    if session is None or session.baseline is None:
        state = await _unseeded(call)
        return go_reply(state, state, diff_text(kind, state, state, call.site.app), headers)
    diff = await cached_diff(call.hub, call.key, session, kind)
    return go_reply(session.baseline, session.state or codec.EMPTY, diff, headers)


async def state(call: Call) -> Response:
    shape = call.site.app.state_reply if call.legacy else "envelope"
    if shape == "same_as_go":
        return await go(call)
    session, headers = await _read(call)
    session = session or Session()
    return state_reply(shape, call.key.sid, session.baseline, session.current, headers)


async def revisions(call: Call) -> Response:
    session = await call.session()
    headers = {} if session and session.rev else dict(_UNKNOWN)
    if call.legacy and call.site.app.legacy.reset == "deletes":
        headers["X-Hub-Reset"] = "deletes"
    after, limit = call.number("after") or 0, call.number("limit")
    listed = await history.described(call.hub.store, call.key, after, limit)
    return await list_reply("revisions", listed, headers)


async def _read(call: Call) -> tuple[Session | None, dict[str, str]]:
    """The session once its pages have saved, and the headers that describe it."""
    hub, key = call.hub, call.key
    rev = call.number("rev")
    is_final = rev is not None or (call.episode is not None and call.episode.sealed)
    quiet = call.is_watching or is_final or await hub.sessions.quiet(key)
    session = await call.session()
    if rev is not None:
        if session is None:
            raise NotFound(f"there is no {key}, so it has no revisions")
        session = await history.revision(hub.store, key, rev)

    headers = {}
    flags = session.flags if session else ()
    if not quiet:
        flags = tuple({*flags, Flag.NOT_QUIET})
        detail = f"a page was still busy {QUIET_SECONDS} s after its state was asked for"
        await hub.audit.record(key, Flag.NOT_QUIET, detail)
    if flags:
        headers["X-Hub-Flags"] = ", ".join(sorted(flags))
    if session and session.baseline is not None:
        headers["X-Hub-Rev"] = str(session.rev)
    else:
        headers |= _UNKNOWN
        if call.episode and not call.is_watching:
            await hub.audit.record(key, "unknown_sid", "a harness read a sid that was never set")
    return session, headers


async def _unseeded(call: Call) -> bytes:
    if call.legacy and call.site.app.fresh_go != "default":
        return codec.EMPTY
    return await call.default() or codec.EMPTY
