"""The hub as an ASGI application."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from starlette.applications import Starlette
from starlette.middleware import Middleware

from hub.server.addressing import Addressing
from hub.server.dispatch import Dispatcher
from hub.server.services import Services
from hub.settings import Settings


def create_app(settings: Settings | None = None) -> Starlette:
    """The store opens in the application's lifespan, so whatever serves it must run that."""
    hub = Services(settings or Settings())

    @asynccontextmanager
    async def lifespan(_: Starlette) -> AsyncIterator[None]:
        await hub.start()
        try:
            yield
        finally:
            await hub.stop()

    dispatcher = Middleware(Dispatcher, hub=hub, addressing=Addressing(hub))
    app = Starlette(middleware=[dispatcher], lifespan=lifespan)
    app.state.hub = hub
    return app
