"""The hub's public pages: its apps, its health, its metrics and the dashboard's files."""

from functools import cache
from itertools import groupby
from urllib.parse import quote

from starlette.responses import FileResponse, Response

from hub.bundles.assets import media_type
from hub.bundles.digests import digest_of
from hub.bundles.sites import Site
from hub.catalog import RESOURCES
from hub.errors import NotFound
from hub.server.call import HubCall
from hub.server.replies import json_reply, plain_page, redirect

_DASHBOARD = RESOURCES / "static" / "dashboard"
_DASHBOARD_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "img-src 'self'; connect-src 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Cache-Control": "no-cache",
    "Referrer-Policy": "no-referrer",
}


async def index(call: HubCall) -> Response:
    sites = sorted(call.hub.sites.all(), key=lambda s: (s.kind != "built_in", s.app.category))
    return plain_page(
        "apps.html", title="cua-hub", root=call.place.root, groups=groupby(sites, _heading)
    )


async def apps(call: HubCall) -> Response:
    listed = [
        {
            "name": site.name,
            "category": site.app.category,
            "dataset": site.app.dataset,
            "aliases": site.app.aliases,
            "kind": site.kind,
            "built_in": site.built_in,
            "build": site.bundle and site.bundle.hash + digest_of(site.bundle),
            "url": f"{call.hub_url}/{quote(site.name)}",
            "has_default": await call.hub.has_default(site),
            "logic": site.has_logic,
            "blank_on_load": site.page.blank_on_load,
            "volatile": site.app.volatile,
        }
        for site in call.hub.sites.all()
    ]
    settings = call.hub.settings
    return json_reply({"apps": listed, "clock": settings.clock, "timezone": settings.timezone})


async def health(call: HubCall) -> Response:
    await call.hub.store.check()
    return json_reply({"status": "ok", "version": _version()})


async def metrics(call: HubCall) -> Response:
    content, content_type = call.hub.metrics.render()
    return Response(content, headers={"Content-Type": content_type})


async def dashboard(call: HubCall) -> Response:
    if not call.scope["path"].endswith("/"):
        return redirect(f"{call.place.root}/_hub/{call.search}")
    return _dashboard_file("index.html")


async def dashboard_file(call: HubCall) -> Response:
    return _dashboard_file(call.arguments[0])


async def icon(call: HubCall) -> Response:
    return Response(status_code=204)


def _dashboard_file(name: str) -> Response:
    if name not in (path.name for path in _DASHBOARD.iterdir()):
        raise NotFound(f"the dashboard has no file {name[:100]!r}")
    return FileResponse(_DASHBOARD / name, headers=_DASHBOARD_HEADERS, media_type=media_type(name))


def _heading(site: Site) -> str:
    return "Built in" if site.kind == "built_in" else site.app.category


@cache
def _version() -> str:
    # Imported late, for a quick start.
    from importlib.metadata import PackageNotFoundError, version

    try:
        return version("cua-hub")
    except PackageNotFoundError:
        return "unknown"
