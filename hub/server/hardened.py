"""Opening a hardened session: a one-time token buys a cookie."""

from starlette.responses import Response

from hub.errors import Forbidden
from hub.server.access import COOKIE, PUBLIC_SID, cookie_entries
from hub.server.call import Call
from hub.server.replies import redirect

# A cookie holds 4 KB.
_APPS_PER_COOKIE = 40


async def launch(call: Call) -> Response:
    """The token names its app, so this works at the hub's origin as well as under any app."""
    hub = call.hub
    key = await hub.tickets.redeem(call.param("token") or "")
    if key is None:
        raise Forbidden("this launch URL is unknown or has been used: set the state again")
    site = hub.sites.get(key.app)
    at_own_address = not call.episode and getattr(call, "site", None) is site
    base = call.base if at_own_address else f"{call.root}/{site.name}"

    entries = {} if base else cookie_entries(call)
    entries.pop(site.name, None)
    entries[site.name] = await hub.tickets.issue("cookie", key)
    value = "|".join(f"{app}:{secret}" for app, secret in list(entries.items())[-_APPS_PER_COOKIE:])
    response = redirect(f"{base}/?sid={PUBLIC_SID}", 302)
    secure = call.scheme == "https"
    response.set_cookie(COOKIE, value, path=base or "/", httponly=True, secure=secure)
    return response
