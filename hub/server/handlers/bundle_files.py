"""Serving an app's page, its bundle's files, the runtime, and stand-ins for outside hosts."""

import asyncio
import html
import json
import os
import stat
from collections.abc import Callable
from fnmatch import fnmatchcase
from pathlib import Path
from urllib.parse import quote

from starlette.responses import FileResponse, HTMLResponse, Response

from hub.bundles import assets, pictures
from hub.bundles.assets import Asset
from hub.bundles.outside import stand_in
from hub.bundles.sites import is_inside
from hub.errors import NotFound, Unavailable
from hub.runtime import runtime_script, runtime_version
from hub.server.access import admit
from hub.server.call import HubCall
from hub.server.replies import notice, redirect

_INDEX = ("index.html",)
_FOR_AN_HOUR = "public, max-age=3600"


async def bundle_file(call: HubCall) -> Response:
    site, steps = call.site, call.arguments
    if site.bundle is None:
        raise Unavailable(
            f"{site.name} has no bundle here, only its state API: "
            "build it, then start the hub with --apps and the folder that holds it"
        )
    if not steps and not call.scope["path"].endswith("/"):
        return redirect(f"{call.base}/{call.search}")
    if call.hub.logic_file(site) and call.episode and not call.place.is_page_url:
        # A page at the harness URL could read the world from there.
        inside = "/".join(quote(step, safe="") for step in (site.name, *steps))
        return redirect(f"{call.place.root}/_hub/e/{call.episode.page_key}/{inside}{call.search}")

    path, version = _look_up(site.bundle.dist, steps)
    if version is None:
        url_path = "/" + "/".join(steps)
        if any(fnmatchcase(url_path, pattern) for pattern in site.page.generated_paths):
            return Response(pictures.scene(600, 300, url_path), media_type="image/svg+xml")
        if steps and assets.media_type(steps[-1]) and not call.is_document:
            raise NotFound(f"the bundle of {site.name} has no file {url_path[:200]!r}")
        if call.place.is_page_url and url_path.strip().lower() in ("/go", "/state"):
            # The app's own router takes /GO for /go.
            await admit(call, "harness")
        steps = _INDEX
        path, version = _look_up(site.bundle.dist, steps)
        if version is None:
            raise Unavailable(
                f"cannot read the bundle of {site.name}: "
                "its index.html is gone, or is a link that leads out of dist"
            )
    try:
        return await _serve(call, path, steps, version)
    except OSError as error:
        raise Unavailable(f"cannot read the bundle of {site.name}: {error.strerror}") from None


async def runtime(call: HubCall) -> Response:
    def make(encoding: str) -> Asset:
        return assets.encoded(runtime_script(), "text/javascript", encoding)

    return await _cached(call, ("runtime",), make, _FOR_AN_HOUR)


async def outside(call: HubCall) -> Response:
    scheme, host, *steps = call.arguments
    url = f"{scheme}://{host}/{'/'.join(steps)}{call.search}"
    if call.is_document:
        return notice("This link leads outside", f"{url} cannot be reached from here.")
    content, content_type = stand_in(url)
    headers = {"Cache-Control": _FOR_AN_HOUR, "Content-Security-Policy": "sandbox"}
    return Response(content, headers=headers, media_type=content_type)


def _look_up(dist: Path, steps: tuple[str, ...]) -> tuple[str, tuple[int, int] | None]:
    """A file's path, and what changes when it does; None if there is no such file."""
    path = "/".join((str(dist), *steps))
    if not steps or any("/" in step or "\\" in step or step[0] == "." for step in steps):
        return path, None
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return path, None
    is_served = stat.S_ISREG(status.st_mode) and is_inside(path, dist)
    return path, (status.st_mtime_ns, status.st_size) if is_served else None


async def _serve(call: HubCall, path: str, steps: tuple[str, ...], version: object) -> Response:
    block = call.hub.settings.outside == "block"
    if path.endswith(".html"):
        if (template := call.hub.templates.get((path, version))) is None:
            template = assets.load_page(Path(path), "/" + "/".join(steps), block_outside=block)
            call.hub.templates.put((path, version), template, len(template.text))
        page = template.fill(call.base, _runtime_tag(call))
        if call.site.bundle and (script := call.site.bundle.lone_script):
            own, shared = (f' src="{at}/{script}"' for at in (call.base, call.shared_base))
            page = page.replace(own.encode(), shared.encode())
        headers = {"Cache-Control": "no-store", "Referrer-Policy": "same-origin"}
        if policy := _policy(call, block_outside=block):
            headers["Content-Security-Policy"] = policy
        return HTMLResponse(page, headers=headers)

    # Vite names the files in assets/ by their content.
    caching = _FOR_AN_HOUR if steps[0] == "assets" else "no-cache"
    if not path.endswith(assets.TEXT_SUFFIXES):
        content_type = assets.media_type(path) or "application/octet-stream"
        return FileResponse(path, headers={"Cache-Control": caching}, media_type=content_type)

    def make(encoding: str) -> Asset:
        return assets.load_asset(Path(path), len(steps) - 1, encoding, block_outside=block)

    return await _cached(call, (path, version), make, caching)


async def _cached(
    call: HubCall, name: tuple[object, ...], make: Callable[[str], Asset], caching: str
) -> Response:
    encoding = _encoding(call.header(b"accept-encoding"))
    key = (*name, encoding)
    if (asset := call.hub.assets.get(key)) is None:
        async with call.hub.turns(key):
            asset = call.hub.assets.get(key) or await asyncio.to_thread(make, encoding)
            call.hub.assets.put(key, asset, len(asset.content))
    headers = {"ETag": asset.etag, "Cache-Control": caching, "Vary": "Accept-Encoding"}
    if asset.etag in call.header(b"if-none-match"):
        return Response(status_code=304, headers=headers)
    if encoding:
        headers["Content-Encoding"] = encoding
    return Response(asset.content, headers=headers, media_type=asset.content_type)


def _encoding(accepted: str) -> str:
    offers = [offer.partition(";") for offer in accepted.replace(" ", "").lower().split(",")]
    names = {name for name, _, weight in offers if weight.rstrip("0.") != "q="}
    return next((name for name in ("br", "gzip") if name in names), "")


def _runtime_tag(call: HubCall) -> str:
    app, settings = call.site.page, call.hub.settings
    config = {
        "root": call.place.root,
        "prefix": call.place.prefix,
        "blockOutside": settings.outside == "block",
        "domain": settings.domain,
        "preseedKeys": app.preseed_keys,
        "preseedWrapper": app.preseed_wrapper,
        "mirrorKey": app.mirror_key,
    }
    source = f"{call.shared_base}/_hub/runtime.js?v={runtime_version()}"
    tag = f'<script src="{source}" data-hub="{html.escape(json.dumps(config))}"></script>'
    return tag + ("<script>cuaStandIn = true</script>" if call.site.kind == "stand_in" else "")


def _policy(call: HubCall, *, block_outside: bool) -> str:
    """Other apps of this hub may be on other ports or hosts. A policy cannot name an IPv6 host."""
    hosts = [] if call.host.startswith("[") else [call.host.partition(":")[0]]
    if domain := call.hub.settings.domain:
        hosts += [domain, f"*.{domain}"]
    near = "".join(f" {host}:*" for host in hosts if "_" not in host)
    # A page saves as it loads, even in another site's hidden frame. No site knows an episode's URL.
    rules = [] if call.episode else [f"frame-ancestors 'self'{near}"]
    if block_outside:
        sources = f"'self' data: blob: 'unsafe-inline' 'unsafe-eval'{near}"
        rules += [f"default-src {sources}", "form-action 'self'"]
    return "; ".join(rules)
