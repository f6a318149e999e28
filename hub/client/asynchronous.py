"""The client's one implementation. `blocking` runs these same coroutines without a loop."""

from collections.abc import Iterable
from contextlib import suppress
from os import PathLike
from pathlib import Path
from typing import Any, Literal, Self
from urllib.parse import quote, urlencode

from hub.client.changes import Changes
from hub.client.connection import DEFAULT_URL, Connection, Reply, present
from hub.client.flags import Accepted, check_flags
from hub.client.paths import outside
from hub.client.replies import Event, Report, Revision, SessionReport, Snapshot, State, build
from hub.errors import BadInput, NotFound, Unavailable
from hub.settings import Compat

DiffFormat = Literal["flat", "items", "patch", "deep", "legacy", "none"]


class AsyncSession:
    """One app's state under one sid. Making the object sends nothing."""

    def __init__(
        self, connection: Connection, app: str, sid: str, episode: "AsyncEpisode | None" = None
    ) -> None:
        if not app or not isinstance(sid, str):
            raise BadInput(f"a session needs an app's name and a sid, not {app!r} and {sid!r}")
        self.app, self.sid = app, sid
        self._connection = connection
        # A harness URL is its own credential.
        self._admin = episode is None
        name = quote(app, safe="")
        self._api = f"{episode.harness_url if episode else connection.url}/{name}"
        self._page = f"{episode.page_url if episode else connection.url}/{name}"
        #: Where the agent's browser opens the session.
        self.url = f"{self._page}/?{urlencode({'sid': sid})}" if sid else f"{self._page}/"

    def __repr__(self) -> str:
        return f"<session {self.sid!r} of {self.app}>"

    async def set(self, state: State, *, merge: bool = False, strict: bool = False) -> str:
        """Set the baseline and the current state, and return the URL for the agent's browser.

        That is `url`, except on a hardened hub, where it is a link that opens once.
        With `strict`, a state with a likely mistake is refused.
        """
        body = {"action": "set", "state": state, "merge": merge}
        params = {"validate": "strict" if strict else None}
        reply = await self._call("POST", "post", "success", params, body=body)
        launch = reply.body.get("launch_url")
        return self._page + launch if launch else self.url

    async def set_current(self, state: State, *, merge: bool = False) -> None:
        """Set the current state and keep the baseline, as a golden patch does."""
        await self._post("set_current", state=state, merge=merge)

    async def set_initial(self, state: State) -> None:
        """Set the baseline and keep the current state."""
        await self._post("set_initial", state=state)

    async def patch(self, patch: list[dict[str, Any]]) -> None:
        """Apply an RFC 6902 patch to the current state, all or nothing."""
        await self._post("patch", patch=patch)

    async def reset(self) -> None:
        """Return the current state to the baseline."""
        # The hub would take an unknown sid as a no-op.
        await self._get("go", expect="current_state", diff="none", wait=0)
        await self._post("reset")

    async def restore(self, rev: int) -> None:
        """Return to a revision from `history`."""
        await self._post("restore", rev=rev)

    async def delete(self) -> None:
        """Remove the session and its uploads, if there are any."""
        await self._post("delete")

    async def upload(self, file: str | PathLike[str], content: bytes | None = None) -> str:
        """Upload the file, or `content` under its name. Returns the URL to put in a state."""
        path = Path(file)
        try:
            content = path.read_bytes() if content is None else content
        except OSError as error:
            raise BadInput(f"cannot read {path}: {error.strerror}") from None
        reply = await self._call("POST", "upload", "files", files={"file": (path.name, content)})
        return str(reply.body["files"][0]["url"])

    async def read(
        self, *, diff: DiffFormat = "flat", rev: int | None = None, accept_flags: Accepted = ()
    ) -> Snapshot:
        """Both states and their diff, once the session's pages have saved.

        Raises `NotFound` for an unknown sid and `Untrustworthy` for a flagged session.
        """
        body, headers = await self._get("go", expect="current_state", diff=diff, rev=rev)
        flags = tuple(headers.get("X-Hub-Flags", "").replace(",", " ").split())
        check_flags(f"session {self.sid!r} of {self.app}", flags, accept_flags)
        revision = int(headers.get("X-Hub-Rev", 0))
        return build(Snapshot, {"state_diff": None} | body, rev=revision, flags=flags)

    async def changes(self, *, accept_flags: Accepted = ()) -> Changes:
        """What has changed since the baseline, to ask a reward's questions of."""
        return Changes.of(await self.read(diff="items", accept_flags=accept_flags))

    async def changes_outside(
        self, allowed: Iterable[str], *, accept_flags: Accepted = ()
    ) -> dict[str, Any]:
        """The entries of the `items` diff that are not at or under an allowed path.

        In a path, `*` is any one key and `[*]` any one element: `emails[*].read`.
        """
        return outside(await self.read(diff="items", accept_flags=accept_flags), allowed)

    async def history(self, *, after: int | None = None) -> list[Revision]:
        """The revisions that the hub still keeps, oldest first."""
        reply = await self._get("history", expect="revisions", after=after)
        return [build(Revision, revision) for revision in reply.body["revisions"]]

    async def _post(self, action: str, **fields: Any) -> Reply:
        return await self._call("POST", "post", "success", body={"action": action, **fields})

    async def _get(self, route: str, *, expect: str | None, **params: Any) -> Reply:
        reply = await self._call("GET", route, expect, params)
        if reply.headers.get("X-Hub-Session") == "unknown":
            raise NotFound(
                f"{self.app} has no session {self.sid!r}: it was never set, or it has expired"
            )
        return reply

    async def _call(
        self,
        method: str,
        route: str,
        expect: str | None,
        params: dict[str, Any] | None = None,
        **content: Any,
    ) -> Reply:
        url, params = f"{self._api}/{route}", {"sid": self.sid, **(params or {})}
        return await self._connection.call(
            method, url, expect=expect, admin=self._admin, params=params, **content
        )


class AsyncEpisode:
    """A private set of sessions for one rollout. As a context manager, it deletes itself."""

    def __init__(self, connection: Connection, reply: dict[str, Any]) -> None:
        self.id: str = reply["id"]
        #: The base URL for setup and reward scripts. It is a secret: keep it from the agent.
        self.harness_url: str = reply["harness_url"]
        #: The base URL for the agent's browser.
        self.page_url: str = reply["page_url"]
        self._connection = connection
        self._api = f"{connection.url}/_hub/episodes/{self.id}"

    def __repr__(self) -> str:
        return f"<episode {self.id}>"

    def session(self, app: str, sid: str) -> AsyncSession:
        return AsyncSession(self._connection, app, sid, self)

    async def fork(self, count: int = 1) -> "list[AsyncEpisode]":
        """Independent copies of all sessions and uploads, with the same sids."""
        reply = await self._connection.call(
            "POST", f"{self._api}/fork", expect="episodes", body={"count": count}
        )
        return [AsyncEpisode(self._connection, fork) for fork in reply.body["episodes"]]

    async def seal(self, *, accept_flags: Accepted = ()) -> None:
        """Wait for the pages to save, then refuse their writes.

        If they did not finish in time it still seals, and raises `Untrustworthy`.
        """
        reply = await self._connection.call("POST", f"{self._api}/seal", expect="quiet")
        check_flags(
            f"episode {self.id}", [] if reply.body["quiet"] else ["not_quiet"], accept_flags
        )

    async def report(self, *, accept_flags: Accepted = ()) -> Report:
        """Every session's diff, and the audit events. A flagged session raises `Untrustworthy`."""
        body, _ = await self._connection.call(
            "GET", self._api, expect="sessions", params={"diff": "flat"}
        )
        sessions = tuple(
            build(SessionReport, entry, flags=tuple(entry["flags"])) for entry in body["sessions"]
        )
        for session in sessions:
            check_flags(f"session {session.sid!r} of {session.app}", session.flags, accept_flags)
        events = tuple(build(Event, event) for event in body["events"])
        return Report(sealed=body["sealed"], sessions=sessions, events=events)

    async def delete(self) -> None:
        """Remove the episode, if it is still there. Its forks are not affected."""
        with suppress(NotFound):
            await self._connection.call("DELETE", self._api)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        try:
            await self.delete()
        except Unavailable:
            # The episode expires by itself, and the first failure is the one worth seeing.
            if error is None:
                raise


class AsyncHubClient:
    """A hub's client for asyncio. The token defaults to `CUA_GYM_ADMIN_TOKEN`."""

    _blocking = False

    def __init__(
        self, url: str = DEFAULT_URL, token: str | None = None, *, timeout: float = 60
    ) -> None:
        self._connection = Connection(url, token, timeout, blocking=self._blocking)
        self.url = self._connection.url

    def session(self, app: str, sid: str) -> AsyncSession:
        """A session outside any episode."""
        return AsyncSession(self._connection, app, sid)

    async def apps(self) -> list[dict[str, Any]]:
        """Every app, as `GET /_hub/apps` describes it."""
        reply = await self._connection.call("GET", f"{self.url}/_hub/apps", expect="apps")
        return list(reply.body["apps"])

    async def episode(
        self,
        *,
        compat: Compat | None = None,
        clock: str | None = None,
        timezone: str | None = None,
        seed: int | None = None,
        ttl: float | None = None,
    ) -> AsyncEpisode:
        """Create an episode. Options that are left out are the hub's."""
        options = {"compat": compat, "clock": clock, "timezone": timezone, "seed": seed, "ttl": ttl}
        reply = await self._connection.call(
            "POST", f"{self.url}/_hub/episodes", expect="harness_url", body=present(options)
        )
        return AsyncEpisode(self._connection, reply.body)

    async def find_episode(self, id: str) -> AsyncEpisode:
        """An existing episode, such as one that another process forked."""
        url = f"{self.url}/_hub/episodes/{quote(id, safe='')}"
        reply = await self._connection.call(
            "GET", url, expect="harness_url", params={"diff": "none", "wait": 0}
        )
        return AsyncEpisode(self._connection, reply.body)

    async def close(self) -> None:
        await self._connection.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *failure: object) -> None:
        await self.close()
