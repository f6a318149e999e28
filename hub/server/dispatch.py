"""One request from start to end: find its route, admit it, answer it, count it."""

import logging
import re
import time
from contextlib import suppress
from http import HTTPStatus

from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send

from hub.errors import HubError, NotFound, TooSlow, Unauthorized
from hub.server.access import admit
from hub.server.addressing import Addressing
from hub.server.call import Call
from hub.server.replies import json_reply, notice, redirect
from hub.server.routes import Match, Route, Table
from hub.server.services import Services

logger = logging.getLogger("hub")

# Apps have pages of their own at these paths, and a browser that opens one means that.
_ALSO_PAGES = ("/post", "/history", "/upload", "/files", "/files/{sid}/{name}")
_FILE_NAME = re.compile(r"\.|^[0-9a-f]{8}_")


class Dispatcher:
    """Takes the place of Starlette's router, which knows nothing of ports or episodes."""

    def __init__(self, app: ASGIApp, hub: Services, addressing: Addressing) -> None:
        self._app = app
        self._hub = hub
        self._addressing = addressing
        self._app_routes, self._hub_routes = Table("app"), Table("hub")
        routes, _ = self._app_routes.match([]) or ({}, ())
        self._bundle_route = routes["GET"]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        start = time.perf_counter()
        call = Call(self._hub, scope, receive)
        route = None
        try:
            found = await self._find(call)
            if isinstance(found, Route):
                route = found
                await admit(call, route.access)
                response = await route.handler(call)
            else:
                response = found
        except HubError as error:
            response = await self._failure(call, error)
        except MemoryError:
            response = await self._failure(call, HubError("the hub ran out of memory: send less"))
        except Exception:
            logger.exception("a request failed")
            response = await self._failure(call, HubError("the hub has a bug: see its log"))
        name = route.path if route else "none"
        self._hub.metrics.observe(name, response.status_code, time.perf_counter() - start)
        await response(scope, receive, send)

    async def _find(self, call: Call) -> Route | Response:
        site, steps = await self._addressing.locate(call)
        method = "GET" if call.scope["method"] == "HEAD" else call.scope["method"]
        match = None
        if site is not None:
            call.site = site
            # At an app's own port or host, /_hub/ also holds the hub's routes.
            if steps and steps[0] == "_hub" and not call.prefix:
                match = self._hub_routes.match(steps)
            match = match or self._app_routes.match(steps)
        elif not call.episode or steps == ["_cua_session"]:
            if steps[:1] != ["_hub"] and (base := self._addressing.escaped_from(call)):
                return _back_inside(call, base)
            match = self._hub_routes.match(steps)
        if match is None:
            raise _no_route(steps)

        routes, call.arguments = match
        if site is not None and method == "GET" and _means_a_page(call, match):
            call.arguments = tuple(steps)
            return self._bundle_route
        if method in routes:
            return routes[method]
        allowed = ", ".join(routes)
        error = f"this route takes {allowed}, not {method[:20]}: see the API's documentation"
        return json_reply({"error": error}, 405, {"Allow": allowed})

    async def _failure(self, call: Call, error: HubError) -> Response:
        message = str(error)
        if error.status >= 500:
            logger.error(message, extra={"fields": {"status": error.status}})
        is_harness = not (call.guarded or call.from_page or call.is_watching)
        if call.episode and is_harness and hasattr(call, "key"):
            with suppress(HubError):
                await self._hub.audit.record(call.key, "harness_error", message)
        if call.is_document:
            return notice(HTTPStatus(error.status).phrase, message, error.status)
        headers = {}
        if isinstance(error, Unauthorized):
            headers["WWW-Authenticate"] = "Bearer"
        elif isinstance(error, TooSlow):
            headers["Connection"] = "close"
        return json_reply({"error": message}, error.status, headers)


def _means_a_page(call: Call, match: Match) -> bool:
    routes, arguments = match
    if next(iter(routes.values())).path not in _ALSO_PAGES or not call.is_document:
        return False
    # A link to an upload is followed as a document too.
    return call.site.bundle is not None and not (arguments and _FILE_NAME.search(arguments[1]))


def _back_inside(call: Call, base: str) -> Response:
    path = (call.scope.get("raw_path") or b"/").decode("latin-1")
    if call.root and f"{path}/".startswith(f"{call.root}/"):
        path = path[len(call.root) :]
    return redirect(base + path + call.search)


def _no_route(steps: list[str]) -> NotFound:
    if not steps:
        return NotFound("this is an episode's URL: add an app's name to it")
    if steps[0] == "_hub":
        return NotFound("the hub has no such route: see the API's documentation")
    if steps[0] in ("go", "post", "state", "upload", "files", "history"):
        return NotFound(f"the app is missing from the URL: write it like /<app>/{steps[0]}")
    return NotFound(f"there is no app named {steps[0][:100]!r}: /_hub/apps lists them")
