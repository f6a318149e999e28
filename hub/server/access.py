"""Who may call what. A page URL and a hardened session's cookie follow the same rules."""

import hmac
from typing import Literal
from urllib.parse import quote, urlsplit

from starlette.requests import cookie_parser

from hub.errors import BadInput, Forbidden, Unauthorized
from hub.server.call import Call
from hub.state.session import Session
from hub.store.base import Key

Access = Literal[
    "public",  # Anyone.
    "admin",  # The admin token.
    "session",  # Whoever reaches the session, a guarded page included.
    "read",  # As `session`, but a guarded page only through its runtime.
    "write",  # The same, for writes.
    "harness",  # Never a guarded page.
]

#: What a hardened session's page knows in place of its sid.
PUBLIC_SID = "__cua_session__"

_TOKEN_ADVICE = "send the admin token as a Bearer or in X-CUA-Admin-Token"


async def admit(call: Call, access: Access, sid: str | None = None) -> None:
    """Identify the caller, set `call.key` for a session's route, and raise to refuse."""
    if access == "public":
        return
    call.is_admin = _has_token(call)
    if access == "admin":
        if not call.is_admin:
            raise Unauthorized(f"this is an admin route: {_TOKEN_ADVICE}")
        return
    await _find_session(call, call.param("sid") or "" if sid is None else sid)
    if call.guarded and access != "session" and not (call.from_page and access != "harness"):
        await _refuse(call, access)


def check_private(call: Call, session: Session | None) -> None:
    """A hardened session stays guarded even if the hub is restarted without the setting."""
    if session and session.private and not (call.is_admin or call.by_cookie):
        raise Forbidden(f"this session is hardened: {_TOKEN_ADVICE}")


def cookie_name(app: str) -> str:
    """Browsers share cookies between ports, and open several apps at once: each has its own."""
    return f"{quote(app, safe='')}.cua_mock_session"


def _has_token(call: Call) -> bool:
    if not (sent := call.headers.get(b"x-cua-admin-token")):
        scheme, _, sent = call.headers.get(b"authorization", b"").partition(b" ")
        if scheme.lower() != b"bearer":
            return False
    return hmac.compare_digest(sent.strip(), call.hub.token.encode())


async def _find_session(call: Call, sid: str) -> None:
    settings = call.hub.settings
    if len(sid) > settings.max_sid:
        raise BadInput(f"the sid is over {settings.max_sid} characters: shorten it (--max-sid)")
    call.key = Key(call.episode.id if call.episode else "", call.site.name, sid)
    if call.episode:
        return
    # A URL typed into a hardened session's browser may well have no sid.
    by_cookie = sid == PUBLIC_SID or not (sid or call.is_admin)
    if by_cookie and (key := await _cookie_holder(call)):
        call.key, call.guarded, call.by_cookie = key, True, True
    elif sid == PUBLIC_SID:
        raise Forbidden("this browser has no hardened session: open its launch URL")
    elif not call.is_admin:
        if settings.hardened and not settings.legacy_compat:
            raise Forbidden(f"this hub takes no calls without a token: {_TOKEN_ADVICE}")
        # Other callers of a write are checked as it is made, which saves them a look-up.
        if settings.hardened or call.from_page or call.scope["method"] != "POST":
            check_private(call, await call.session())


async def _cookie_holder(call: Call) -> Key | None:
    secret = cookie_parser(call.header(b"cookie")).get(cookie_name(call.site.name))
    key = await call.hub.tickets.holder("cookie", secret) if secret else None
    return key if key and key.app == call.site.name else None


async def _refuse(call: Call, access: Access) -> None:
    path = call.scope["path"].rstrip("/").rpartition("/")[2]
    message = "this page is not available during a task: go back to the app"
    if access == "write":
        kind, detail = "forged_write", f"refused a write to /{path} from outside the app"
        message = "only the app itself can save here"
    elif _followed_link(call):
        kind, detail = "link_blocked", f"blocked a link to /{path}"
    else:
        kind, detail = "graded_read", f"refused an attempt to open /{path}"
    # By epoch, so that the next rollout on this sid gets an event of its own.
    session = await call.session() or Session()
    await call.hub.audit.record(call.key, kind, detail, cause=f"{path} {session.epoch}")
    raise Forbidden(message)


def _followed_link(call: Call) -> bool:
    """A URL typed into the address bar has no Referer."""
    try:
        referer = urlsplit(call.header(b"referer"))
    except ValueError:
        return False
    return call.is_document and bool(referer.netloc) and f"{call.prefix}/" in referer.path
