"""The parts of one running hub, wired together."""

import asyncio
from pathlib import Path

from hub.bundles.assets import Asset
from hub.bundles.logic import load_logic
from hub.bundles.ports import app_ports
from hub.bundles.rewriting import PageTemplate
from hub.bundles.sites import Site, Sites
from hub.errors import Damaged, Forbidden, HubError
from hub.server import logs
from hub.server.metrics import Metrics
from hub.sessions.audit import EVENT_KINDS, Audit
from hub.sessions.defaults import Defaults, read_shipped
from hub.sessions.episodes import Episode, EpisodeOptions, Episodes
from hub.sessions.expiry import Expiry
from hub.sessions.lifecycle import Lifecycle
from hub.sessions.pages import Pages
from hub.sessions.service import Sessions
from hub.sessions.tickets import Tickets
from hub.sessions.tokens import AdminToken
from hub.settings import MIB, Settings
from hub.store.base import Key
from hub.store.cache import Cache
from hub.store.locks import Locks
from hub.store.opening import open_store


class Services:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.sites = Sites(settings)
        if settings.allow_logic:
            # Now, so that a mistake in one stops the start and not a rollout.
            for site in self.sites.all():
                if site.kind == "mounted" and (path := self.logic_file(site)):
                    load_logic(path)
        self.ports = app_ports(settings, self.sites)
        self.store = store = open_store(settings)
        self.metrics = Metrics(EVENT_KINDS)
        self.episodes = Episodes(store)
        self.audit = Audit(store, self.metrics.event, self.episodes)
        self.sessions = Sessions(store, settings, self.episodes)
        self.defaults = Defaults(store, settings)
        self.tickets = Tickets(store)
        self.pages = Pages(self.sessions, self.episodes, self.audit, settings)
        self.lifecycle = Lifecycle(self.sessions, self.episodes, self.audit)
        self.expiry = Expiry(
            self.sessions, self.episodes, self.tickets, self.defaults, settings.ttl
        )

        #: A session's stamp, and its diffs by kind. The store has the other three quarters.
        self.diffs = Cache[Key, tuple[str, dict[str, bytes]]](settings.cache_bytes // 4)
        self.assets = Cache[tuple[object, ...], Asset](48 * MIB)
        self.templates = Cache[tuple[object, ...], PageTemplate](4 * MIB)
        #: Turns at work that takes much memory or time.
        self.turns = Locks()
        shared = settings.store is not None
        self.admin_token = AdminToken(store, settings.admin_token, shared=shared)
        self._chores: list[asyncio.Task[None]] = []

    @property
    def token(self) -> str:
        return self.admin_token.value

    async def start(self) -> None:
        await self.store.open()
        try:
            await self.admin_token.open()
        except HubError:
            await self.store.close()
            raise
        logs.hide(self.token)
        chores = (self.expiry.run(), self.admin_token.keep_stored())
        self._chores = [asyncio.create_task(chore) for chore in chores]

    async def stop(self) -> None:
        chores, self._chores = self._chores, []
        if not chores:
            return
        for chore in chores:
            chore.cancel()
        await asyncio.wait(chores)
        await self.store.close()

    def logic_file(self, site: Site) -> Path | None:
        """The app's logic.py, if it has one. Raises if this hub may not run it."""
        path = site.bundle.logic_file if site.bundle else None
        if path and site.kind == "mounted" and not self.settings.allow_logic:
            raise Forbidden(
                f"{site.name} has a logic.py, which is code that the hub would run: "
                "if you trust it, start the hub with --allow-logic"
            )
        return path

    def is_legacy(self, episode: Episode | None) -> bool:
        return ((episode and episode.options.compat) or self.settings.compat) == "legacy"

    async def default(
        self, site: Site, options: EpisodeOptions | None = None, *, exact: bool = False
    ) -> bytes | None:
        """For pages with these options; see `Defaults.get`."""
        if site.shipped_default:
            return read_shipped(site.shipped_default)
        if site.build is None:
            return None
        return await self.defaults.get(site.build, options or EpisodeOptions(), exact=exact)

    async def has_default(self, site: Site) -> bool:
        """False if one is to be captured, as for a damaged one. An app with logic needs none."""
        try:
            return site.has_logic or await self.default(site, exact=True) is not None
        except Damaged:
            return False
