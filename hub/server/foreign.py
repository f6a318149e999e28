"""Keeping other sites' pages out. The state API has no login, and any page may call a local port.

Such a page can post to the hub's own address, though it cannot read the reply. Or it can point its
own name at this machine, and then read too. Browsers state both, in headers that no page can set.
"""

import ipaddress
import socket
from functools import lru_cache
from urllib.parse import urlsplit

from hub.server.request import Request
from hub.settings import Settings

#: Nobody can register a name under these, nor one with no dot.
_PRIVATE_DOMAINS = ("localhost", "local", "internal", "localdomain", "svc", "home.arpa")


class OwnAddresses:
    def __init__(self, settings: Settings) -> None:
        public = urlsplit((settings.public_url or "").lower())
        self._public = public.netloc.encode()
        self._takes_any = "*" in settings.allow_host
        names = (*settings.allow_host, public.hostname or "", settings.host, socket.gethostname())
        self._names = {name.lower().rstrip(".") for name in names}
        domains = [name[2:] for name in self._names if name.startswith("*.")]
        domains += [*_PRIVATE_DOMAINS, *filter(None, [settings.domain])]
        self._endings = tuple(f".{domain.lower()}" for domain in domains)
        self._is_own = lru_cache(maxsize=256)(self._is_own_host)

    def objection(self, request: Request) -> str | None:
        """Why this request may be another site's doing, if it may."""
        if not self._is_own(request.headers.get(b"host", b"")):
            name = _name(request.headers[b"host"])[:100]
            return (
                f"this hub does not answer to the name {name!r}, which could be another site's: "
                "use its IP address, or start it with --allow-host and that name"
            )
        if request.scope["method"] not in ("GET", "HEAD") and self._is_cross_origin(request):
            return "another site's page may not write here: send this from a script"
        return None

    def _is_own_host(self, host: bytes) -> bool:
        name = _name(host)
        if self._takes_any or "." not in name or name in self._names:
            return True
        try:
            ipaddress.ip_address(name)
        except ValueError:
            return f".{name}".endswith(self._endings)
        return True

    def _is_cross_origin(self, request: Request) -> bool:
        headers = request.headers
        # Browsers send this only to https and localhost.
        if site := headers.get(b"sec-fetch-site"):
            return site not in (b"same-origin", b"none")
        # A proxy may change Host. But to add the runtime's header, another origin needs consent.
        if b"origin" not in headers or request.from_page:
            return False
        origin = headers[b"origin"].lower().partition(b"://")[2]
        return not origin or origin not in (headers.get(b"host", b"").lower(), self._public)


def _name(host: bytes) -> str:
    """Without its port, or an IPv6 address's brackets."""
    text = host.decode("latin-1").lower()
    return text[1:].partition("]")[0] if text[:1] == "[" else text.partition(":")[0].rstrip(".")
