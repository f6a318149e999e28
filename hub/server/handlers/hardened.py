"""Opening a hardened session: a one-time token buys a cookie."""

from urllib.parse import quote

from starlette.responses import Response

from hub.errors import Forbidden
from hub.server.access import PUBLIC_SID, cookie_name
from hub.server.call import HubCall
from hub.server.replies import redirect

_SPENT = "this launch URL is unknown or has been used: set the state again"


async def launch(call: HubCall) -> Response:
    """The token names its app, so this works at the hub's origin as well as under any app."""
    tickets, token = call.hub.tickets, call.param("token") or ""
    if (key := await tickets.holder("launch", token)) is None:
        raise Forbidden(_SPENT)
    response = redirect(f"{_app_base(call, key.app)}/?sid={PUBLIC_SID}", 302)
    if call.scope["method"] == "HEAD":
        return response
    if not await tickets.redeem(token):
        raise Forbidden(_SPENT)
    # Not the app's path, which has several spellings.
    path, secure = call.place.root or "/", call.scheme == "https"
    secret = await tickets.issue("cookie", key)
    response.set_cookie(cookie_name(key.app), secret, path=path, httponly=True, secure=secure)
    return response


def _app_base(call: HubCall, app: str) -> str:
    here = call.place.site
    if here and not call.episode:
        if here.name == app:
            return call.base
        if not call.place.prefix:
            raise Forbidden(f"this launch URL is for {app}: append it to that app's address")
    return f"{call.place.root}/{quote(app)}"
