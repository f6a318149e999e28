"""Every route, with who may call it. schemas/openapi.json describes the same ones."""

from collections.abc import Awaitable, Callable
from typing import Any, Literal, NamedTuple

from starlette.responses import Response

from hub.server.access import Access
from hub.server.handlers import (
    admin,
    bundle_files,
    downloads,
    hardened,
    logic_api,
    overview,
    page_api,
    state_api,
    uploads,
)

#: Takes a `HubCall` if its route is public or the admin's, and else a `Call`.
Handler = Callable[[Any], Awaitable[Response]]


class Route(NamedTuple):
    #: Whether the path is below the hub's root or an app's.
    scope: Literal["hub", "app"]
    method: str
    #: `{name}` matches one step, and a closing `{path}` all that are left.
    path: str
    handler: Handler
    access: Access
    #: Answers the page runtime, where that differs from what a harness gets.
    for_page: Handler | None = None


ROUTES = (
    Route("app", "POST", "/post", state_api.post, "command", page_api.save),
    Route("app", "GET", "/go", state_api.go, "read", page_api.go),
    Route("app", "GET", "/state", state_api.state, "read", page_api.state),
    Route("app", "GET", "/history", state_api.revisions, "harness"),
    Route("app", "POST", "/upload", uploads.upload, "write", uploads.upload_from_page),
    Route("app", "POST", "/files", uploads.upload, "write", uploads.upload_from_page),
    Route("app", "GET", "/files", uploads.listing, "session"),
    Route("app", "GET", "/files/{sid}/{name}", downloads.download, "session"),
    Route("app", "GET", "/_cua_session", hardened.launch, "public"),
    Route("app", "POST", "/_hub/open", page_api.open_page, "runtime"),
    Route("app", "POST", "/_hub/signal", page_api.signal, "runtime"),
    Route("app", "POST", "/_hub/act", logic_api.act, "runtime"),
    Route("app", "GET", "/_hub/runtime.js", bundle_files.runtime, "public"),
    Route("app", "GET", "/_hub/outside/{scheme}/{host}/{path}", bundle_files.outside, "public"),
    Route("app", "GET", "/{path}", bundle_files.bundle_file, "public"),
    Route("hub", "GET", "/", overview.index, "public"),
    Route("hub", "GET", "/favicon.ico", overview.icon, "public"),
    Route("hub", "GET", "/_cua_session", hardened.launch, "public"),
    Route("hub", "GET", "/_hub", overview.dashboard, "public"),
    Route("hub", "GET", "/_hub/dashboard/{name}", overview.dashboard_file, "public"),
    Route("hub", "GET", "/_hub/health", overview.health, "public"),
    Route("hub", "GET", "/_hub/metrics", overview.metrics, "public"),
    Route("hub", "GET", "/_hub/apps", overview.apps, "public"),
    Route("hub", "GET", "/_hub/apps/{app}/schema", admin.get_schema, "admin"),
    Route("hub", "GET", "/_hub/apps/{app}/default", admin.get_default, "admin"),
    Route("hub", "PUT", "/_hub/apps/{app}/default", admin.put_default, "admin"),
    Route("hub", "GET", "/_hub/sessions", admin.list_sessions, "admin"),
    Route("hub", "GET", "/_hub/audit", admin.audit, "admin"),
    Route("hub", "GET", "/_hub/episodes", admin.list_episodes, "admin"),
    Route("hub", "POST", "/_hub/episodes", admin.create_episode, "admin"),
    Route("hub", "GET", "/_hub/episodes/{id}", admin.show_episode, "admin"),
    Route("hub", "DELETE", "/_hub/episodes/{id}", admin.delete_episode, "admin"),
    Route("hub", "POST", "/_hub/episodes/{id}/fork", admin.fork_episode, "admin"),
    Route("hub", "POST", "/_hub/episodes/{id}/seal", admin.seal_episode, "admin"),
)

#: The routes that take a request from another one with the same path.
APP_PAGE = next(route for route in ROUTES if route.handler is bundle_files.bundle_file)
DOWNLOAD = next(route for route in ROUTES if route.handler is downloads.download)
DEMO_FILE = DOWNLOAD._replace(handler=downloads.demo_file, access="public")

Match = tuple[dict[str, Route], tuple[str, ...]]


class Table:
    """The routes of one scope, by path and then by method."""

    def __init__(self, scope: str) -> None:
        self._paths: dict[tuple[str, ...], dict[str, Route]] = {}
        for route in ROUTES:
            if route.scope == scope:
                steps = tuple(filter(None, route.path.split("/")))
                self._paths.setdefault(steps, {})[route.method] = route
        self._patterns = [path for path in self._paths if "{" in "".join(path)]
        self._exact = {path: self._paths[path] for path in self._paths.keys() - self._patterns}

    def match(self, steps: list[str]) -> Match | None:
        """The routes at this path, and what its wildcards stand for."""
        if routes := self._exact.get(tuple(steps)):
            return routes, ()
        for pattern in self._patterns:
            fixed = pattern[:-1] if pattern[-1] == "{path}" else pattern
            if len(steps) == len(fixed) or (len(steps) > len(fixed) and fixed != pattern):
                pairs = list(zip(fixed, steps, strict=False))
                if all(expected[0] == "{" or expected == step for expected, step in pairs):
                    named = (step for expected, step in pairs if expected[0] == "{")
                    return self._paths[pattern], (*named, *steps[len(fixed) :])
        return None
