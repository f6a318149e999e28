"""One request from start to end: find its route, admit it, answer it, count it."""

import logging
import re
import time
from contextlib import suppress
from http import HTTPStatus

from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send

from hub.errors import Forbidden, HubError, NotFound, TooSlow, Unauthorized
from hub.server.access import admit, has_token, refuse_without_app, require_admin
from hub.server.addressing import Addressing
from hub.server.call import Call, HubCall
from hub.server.foreign import OwnAddresses
from hub.server.handlers.downloads import is_demo_file
from hub.server.replies import json_reply, notice, redirect
from hub.server.request import Request, read_request
from hub.server.routes import APP_PAGE, DEMO_FILE, DOWNLOAD, Match, Route, Table
from hub.server.services import Services

logger = logging.getLogger("hub")

# Apps have pages of their own at these paths, and a browser that opens one means that.
_ALSO_PAGES = ("/post", "/history", "/upload", "/files", "/files/{sid}/{name}")
# They say nothing of any session, and monitors call them by whatever name they have.
_FOR_MONITORS = ("/_hub/health", "/_hub/metrics")
_FILE_NAME = re.compile(r"\.|^[0-9a-f]{8}_")


class Dispatcher:
    """Takes the place of Starlette's router, which knows nothing of ports or episodes."""

    def __init__(self, app: ASGIApp, hub: Services, addressing: Addressing) -> None:
        self._app = app
        self._hub = hub
        self._addressing = addressing
        self._own = OwnAddresses(hub.settings)
        self._app_routes, self._hub_routes = Table("app"), Table("hub")

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        start = time.perf_counter()
        call = read_request(self._hub, scope, receive)
        route = None
        try:
            found = await self._find(call)
            if isinstance(found, Response):
                response = found
            else:
                route, routed = found
                if objection := self._own.objection(routed):
                    await _refuse_foreign(routed, route, objection)
                call = await _admitted(routed, route)
                handler = route.for_page if route.for_page and call.from_page else route.handler
                response = await handler(call)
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

    async def _find(self, request: Request) -> tuple[Route, HubCall] | Response:
        place, steps = await self._addressing.locate(request)
        site, scope = place.site, request.scope
        method = "GET" if scope["method"] == "HEAD" else scope["method"]
        match = None
        if site is not None:
            # At an app's own port or host, /_hub/ also holds the hub's routes.
            if steps and steps[0] == "_hub" and not place.prefix:
                match = self._hub_routes.match(steps)
            match = match or self._app_routes.match(steps)
        elif not place.episode or steps == ["_cua_session"]:
            is_hubs = steps[:1] == ["_hub"]
            if not is_hubs and (base := self._addressing.escaped_from(request, place.root)):
                return _back_inside(request, place.root, base)
            match = self._hub_routes.match(steps)
        if match is None:
            await refuse_without_app(request, place, steps)
            raise _no_route(steps)

        routes, arguments = match
        route = routes.get(method)
        if site is not None and method == "GET":
            if site.bundle and _means_a_page(request, match):
                route, arguments = APP_PAGE, tuple(steps)
            elif route is DOWNLOAD and is_demo_file(site, *arguments):
                route = DEMO_FILE
        if route is None:
            allowed = ", ".join(routes)
            error = f"this route takes {allowed}, not {method[:20]}: see the API's documentation"
            return json_reply({"error": error}, 405, {"Allow": allowed})
        headers, query = request.headers, request.query
        return route, HubCall(self._hub, scope, request.receive, headers, query, place, arguments)

    async def _failure(self, call: Request, error: HubError) -> Response:
        message = str(error)
        if error.status >= 500:
            logger.error(message, extra={"fields": {"status": error.status}})
        if isinstance(call, Call) and _is_an_episodes_harness(call):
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


async def _refuse_foreign(call: HubCall, route: Route, objection: str) -> None:
    """Another site knows neither an episode's URL nor the admin token."""
    if not (call.episode or route.path in _FOR_MONITORS or await has_token(call)):
        raise Forbidden(objection)


async def _admitted(call: HubCall, route: Route) -> HubCall:
    if route.access == "public":
        return call
    if route.access == "admin":
        await require_admin(call)
        return call
    return await admit(call, route.access, call.arguments[0] if route is DOWNLOAD else None)


def _is_an_episodes_harness(call: Call) -> bool:
    return bool(call.episode) and not (call.guarded or call.from_page or call.is_watching)


def _means_a_page(request: Request, match: Match) -> bool:
    routes, arguments = match
    if next(iter(routes.values())).path not in _ALSO_PAGES or not request.is_document:
        return False
    # A link to an upload is followed as a document too.
    return not (arguments and _FILE_NAME.search(arguments[1]))


def _back_inside(request: Request, root: str, base: str) -> Response:
    path = (request.scope.get("raw_path") or b"/").decode("latin-1")
    if root and f"{path}/".startswith(f"{root}/"):
        path = path[len(root) :]
    return redirect(base + path + request.search)


def _no_route(steps: list[str]) -> NotFound:
    if not steps:
        return NotFound("this is an episode's URL: add an app's name to it")
    if steps[0] == "_hub":
        return NotFound("the hub has no such route: see the API's documentation")
    if steps[0] in ("go", "post", "state", "upload", "files", "history"):
        return NotFound(f"the app is missing from the URL: write it like /<app>/{steps[0]}")
    return NotFound(f"there is no app named {steps[0][:100]!r}: /_hub/apps lists them")
