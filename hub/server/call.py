"""What a handler is given: a request that has been routed and admitted, and cannot change."""

from contextlib import suppress
from functools import partial

import msgspec
from msgspec.structs import replace

from hub.bundles.sites import Site
from hub.errors import Damaged, Forbidden, NotFound
from hub.server.request import Request
from hub.sessions.episodes import Episode
from hub.sessions.service import SessionRef
from hub.state.actions import HarnessWrite
from hub.state.report import check_kind
from hub.state.session import Session
from hub.store.base import Key

TOKEN_ADVICE = "send the admin token as a Bearer or in X-CUA-Admin-Token"


class Place(msgspec.Struct, frozen=True):
    """Where a request's port, host and path lead."""

    #: The path in front of the hub, and the one from there to the app.
    root: str
    prefix: str = ""
    site: Site | None = None
    episode: Episode | None = None
    #: The episode was named by its page key, not its harness key.
    is_page_url: bool = False
    #: The path from the hub to the same app outside the episode, if this address has one.
    shared_prefix: str | None = None


class HubCall(Request, frozen=True):
    """A call to a route that reaches no session by its sid."""

    place: Place
    #: What the route's wildcards matched.
    arguments: tuple[str, ...]

    @property
    def site(self) -> Site:
        if self.place.site is None:
            raise NotFound("the app is missing from the URL")
        return self.place.site

    @property
    def episode(self) -> Episode | None:
        return self.place.episode

    @property
    def base(self) -> str:
        """The path of the app's root, with no closing slash."""
        return self.place.root + self.place.prefix

    @property
    def shared_base(self) -> str:
        """For a script that all episodes load: a browser keeps compiled code by its address."""
        return self.place.root + (self.place.shared_prefix or self.place.prefix)

    @property
    def hub_url(self) -> str:
        public = self.hub.settings.public_url
        return public.rstrip("/") if public else f"{self.scheme}://{self.host}{self.place.root}"


class Call(HubCall, frozen=True):
    """A call to one session. Only `access.admit` makes one.

    Its methods are a handler's way to the session, and each refuses a hardened one's outsider.
    """

    key: Key
    is_admin: bool
    #: Came from the agent's browser, so it may do only what the app's page needs.
    guarded: bool
    by_cookie: bool

    @property
    def legacy(self) -> bool:
        return self.hub.is_legacy(self.place.episode)

    @property
    def diff_kind(self) -> str:
        return diff_kind(self, self.place.episode)

    @property
    def target(self) -> SessionRef:
        return SessionRef(self.key, self.site.app, self.legacy, self.default)

    async def default(self) -> bytes | None:
        return await self.hub.default(self.site, self.episode.options if self.episode else None)

    async def session(self) -> Session | None:
        session = await self.hub.store.load(self.key, use=not self.is_watching)
        check_private(self, session)
        return session

    async def write(self, command: HarnessWrite, *, private: bool) -> Session:
        if command.action == "delete":
            # Deleting is the way out of a damaged session.
            with suppress(Damaged):
                await self.session()
        admit = partial(check_private, self)
        return await self.hub.sessions.write(self.target, command, admit=admit, private=private)

    async def to_shared_session(self) -> "Call":
        call = replace(self, key=self.key._replace(sid=""))
        await call.session()
        return call


def check_private(call: Call, session: Session | None) -> None:
    """A hardened session stays guarded even if the hub is restarted without the setting."""
    if session and session.private and not (call.is_admin or call.by_cookie):
        raise Forbidden(f"this session is hardened: {TOKEN_ADVICE}")


def diff_kind(request: Request, episode: Episode | None) -> str:
    """The one that is asked for, else the one that the episode or the hub gives by default."""
    usual = "legacy" if request.hub.is_legacy(episode) else "flat"
    return check_kind(request.param("diff") or usual)
