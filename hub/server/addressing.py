"""From a request's port, host and path to an episode, an app and the path inside it."""

import re
from functools import lru_cache
from urllib.parse import quote, urlsplit

from hub.bundles.sites import Site
from hub.errors import BadInput
from hub.server.call import Place
from hub.server.request import Request, unescape
from hub.server.services import Services

# A base path goes into HTML, CSS and cookies unescaped.
_PLAIN_PATH = re.compile(r"(/[\w.~%@+-]+)*", re.ASCII)


class Addressing:
    def __init__(self, hub: Services) -> None:
        self._hub = hub
        self._public_root = urlsplit(hub.settings.public_url or "").path.rstrip("/")
        self._domain = hub.settings.domain and "." + hub.settings.domain.strip(".").lower()
        if not _PLAIN_PATH.fullmatch(self._public_root):
            raise BadInput(f"the public URL's path is {self._public_root!r}: percent-encode it")

    async def locate(self, call: Request) -> tuple[Place, list[str]]:
        """The place, and the steps of the path below it. With no app, they are the hub's own."""
        scope = call.scope
        path: bytes = scope.get("raw_path") or scope["path"].encode()
        site = self._own_address(call)
        root = "" if site else self._root(call)
        raw = _below(path, root)
        steps = [unescape(step, "the path") for step in raw]
        if ".." in steps:
            raise BadInput("the path has a '..' in it: write it out in full")

        episode, is_page_url, prefix, start = None, False, "", 0
        if len(steps) > 2 and steps[0] == "_hub" and steps[1] == "e":
            episode = await self._hub.episodes.unlock(steps[2])
            is_page_url = steps[2] == episode.page_key
            prefix, start = f"/_hub/e/{steps[2]}", 3
        elif site is not None:
            return Place(root, site=site), steps
        shared, is_own_address = None, site is not None
        if site := self._hub.sites.find(steps[start]) if len(steps) > start else None:
            name = f"/{_spelling(raw[start])}"
            prefix, shared, start = prefix + name, None if is_own_address else name, start + 1
        return Place(root, prefix, site, episode, is_page_url, shared), steps[start:]

    def escaped_from(self, call: Request, root: str = "") -> str | None:
        """The base path of the app whose page made this request, going by its Referer."""
        try:
            referer = urlsplit(call.header(b"referer"))
        except ValueError:
            return None
        public = urlsplit(self._hub.settings.public_url or "")
        if not referer.netloc or referer.netloc.lower() not in (call.host, public.netloc.lower()):
            return None
        steps = [step.decode("latin-1") for step in _below(referer.path.encode(), root)]
        end = 4 if steps[:2] == ["_hub", "e"] else 1
        if len(steps) < end or not self._hub.sites.find(steps[end - 1]):
            return None
        base = "/".join([root, *steps[:end]])
        return base if _PLAIN_PATH.fullmatch(base) else None

    def _root(self, call: Request) -> str:
        if self._public_root:
            return self._public_root
        root: str = call.header(b"x-forwarded-prefix") or call.scope.get("root_path", "")
        return root if root and _PLAIN_PATH.fullmatch(root := root.rstrip("/")) else ""

    def _own_address(self, call: Request) -> Site | None:
        """The app whose own port or host this is."""
        if (server := call.scope.get("server")) and (site := self._hub.ports.get(server[1])):
            return site
        if self._domain and (host := call.host.partition(":")[0]).endswith(self._domain):
            return self._hub.sites.find(host.removesuffix(self._domain))
        return None


@lru_cache(maxsize=1024)
def _spelling(step: bytes) -> str:
    """An app's name as the request wrote it, made safe for a base path."""
    return quote(step, safe="%@+")


def _below(path: bytes, root: str) -> list[bytes]:
    """A proxy may or may not have taken the root off. Empty steps come from careless joins."""
    if root and (path + b"/").startswith(root.encode() + b"/"):
        path = path[len(root) :]
    return [step for step in path.split(b"/") if step]
