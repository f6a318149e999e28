"""Who may call what. A page URL and a hardened session's cookie follow the same rules."""

from typing import Literal
from urllib.parse import quote, urlsplit

from msgspec.structs import astuple
from starlette.requests import cookie_parser

from hub.errors import BadInput, Forbidden, Unauthorized
from hub.server.call import TOKEN_ADVICE, Call, HubCall, Place
from hub.server.request import Request
from hub.state.session import Session
from hub.store.base import Key

Access = Literal[
    "public",  # Anyone.
    "admin",  # The admin token.
    "session",  # Whoever reaches the session, a guarded page included.
    "runtime",  # As `session`, but a guarded page only through its runtime.
    "read",  # As `runtime`, but never the page of an app with logic.
    "write",  # The same, for writes.
    "command",  # As `write`, for a handler that touches the session only by `Call.write`.
    "harness",  # Never a guarded page.
]

#: What a hardened session's page knows in place of its sid.
PUBLIC_SID = "__cua_session__"

_NOT_AVAILABLE = "this page is not available during a task: go back to the app"


async def require_admin(request: Request) -> None:
    if not await has_token(request):
        raise Unauthorized(f"this is an admin route: {TOKEN_ADVICE}")


async def admit(call: HubCall, access: Access, sid: str | None = None) -> Call:
    """The call to the session that `sid`, or else the query, names. Raises to refuse."""
    admitted = await _identify(call, call.param("sid") or "" if sid is None else sid)
    if not (admitted.is_admin or admitted.by_cookie or call.place.episode):
        settings = call.hub.settings
        if settings.hardened and not settings.legacy_compat:
            raise Forbidden(f"this hub takes no calls without a token: {TOKEN_ADVICE}")
        # A command's caller is checked as it is carried out, which saves it a look-up.
        if access != "command" or settings.hardened or call.from_page:
            await admitted.session()
    if admitted.guarded and not _is_for_guarded_pages(call, access):
        await _refuse(admitted, access)
    return admitted


def _is_for_guarded_pages(call: HubCall, access: Access) -> bool:
    if access == "session":
        return True
    if not call.from_page or access == "harness":
        return False
    return access == "runtime" or not call.site.has_logic


def cookie_name(app: str) -> str:
    """Browsers share cookies between ports, and open several apps at once: each has its own."""
    return f"{quote(app, safe='')}.cua_mock_session"


async def has_token(request: Request) -> bool:
    if not (sent := request.headers.get(b"x-cua-admin-token")):
        scheme, _, sent = request.headers.get(b"authorization", b"").partition(b" ")
        if scheme.lower() != b"bearer":
            return False
    return await request.hub.admin_token.accepts(sent.strip())


async def _identify(call: HubCall, sid: str) -> Call:
    if len(sid) > (longest := call.hub.settings.max_sid):
        raise BadInput(f"the sid is over {longest} characters: shorten it (--max-sid)")
    episode, is_admin, held = call.place.episode, await has_token(call), None
    # A URL typed into a hardened session's browser may well have no sid.
    if not episode and (sid == PUBLIC_SID or not (sid or is_admin)):
        held = await _cookie_holder(call)
        if held is None and sid:
            raise Forbidden("this browser has no hardened session: open its launch URL")
    key = held or Key(episode.id if episode else "", call.site.name, sid)
    by_cookie = held is not None
    # With a bare sid, a harness cannot be told from a page, which must not see a world.
    may_be_a_page = call.place.is_page_url if episode else not is_admin and call.site.has_logic
    guarded = by_cookie or may_be_a_page
    return Call(*astuple(call), key, is_admin, guarded, by_cookie)  # type: ignore[call-arg]


async def _cookie_holder(call: HubCall) -> Key | None:
    secret = cookie_parser(call.header(b"cookie")).get(cookie_name(call.site.name))
    key = await call.hub.tickets.holder("cookie", secret) if secret else None
    return key if key and key.app == call.site.name else None


async def _refuse(call: Call, access: Access) -> None:
    path = call.scope["path"].rstrip("/").rpartition("/")[2]
    message = _NOT_AVAILABLE
    if access in ("write", "command", "runtime"):
        kind, detail = "forged_write", f"refused a write to /{path} from outside the app"
        message = "only the app itself can save here"
    else:
        kind, detail = _refused_read(call, call.place, path)
    key = await _session_meant(call)
    # By epoch, so that the next rollout on this sid gets an event of its own.
    session = await call.hub.store.load(key) or Session()
    await call.hub.audit.record(key, kind, detail, cause=f"{path} {session.epoch}")
    if not (call.episode or call.by_cookie or call.is_document):
        message = f"{call.site.name} hides its state from pages: use an episode, or {TOKEN_ADVICE}"
    raise Forbidden(message)


async def refuse_without_app(request: Request, place: Place, steps: list[str]) -> None:
    """Under a page URL, /go with no app is the same attempt, and gets no hint of the right URL."""
    path = steps[0].lower() if steps else ""
    if place.episode and place.is_page_url and path in ("go", "state", "history"):
        # The app's own request went astray, which is not the agent's doing.
        if not request.from_page:
            kind, detail = _refused_read(request, place, path)
            await request.hub.audit.record(Key(place.episode.id, "", ""), kind, detail, cause=path)
        raise Forbidden(_NOT_AVAILABLE)


async def _session_meant(call: Call) -> Key:
    """A URL typed in an episode may well have no sid: then, the app's session last in use."""
    if call.episode and not call.key.sid:
        listed = await call.hub.store.sessions(call.episode.id)
        own = [(used, key) for key, used in listed if key.app == call.key.app]
        return max(own, default=(0, call.key))[1]
    return call.key


def _refused_read(request: Request, place: Place, path: str) -> tuple[str, str]:
    """The kind and the detail of its event."""
    if _followed_link(request, place):
        return "link_blocked", f"blocked a link to /{path}"
    return "graded_read", f"refused an attempt to open /{path}"


def _followed_link(call: Request, place: Place) -> bool:
    """A URL typed into the address bar has no Referer."""
    try:
        referer = urlsplit(call.header(b"referer"))
    except ValueError:
        return False
    return call.is_document and bool(referer.netloc) and f"{place.prefix}/" in referer.path
