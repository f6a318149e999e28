"""The asynchronous client's methods, run to their end on a blocking connection."""

from collections.abc import Callable, Coroutine
from functools import wraps
from typing import Any, Concatenate, ParamSpec, Self, TypeVar

from hub.client.asynchronous import AsyncEpisode, AsyncHubClient, AsyncSession
from hub.client.connection import DEFAULT_URL

P = ParamSpec("P")
R = TypeVar("R")
W = TypeVar("W")
Method = Callable[Concatenate[Any, P], Coroutine[Any, Any, R]]


def _finish(coroutine: Coroutine[Any, Any, R]) -> R:
    """Needs no event loop, so it also works inside one: a notebook, or sync Playwright."""
    try:
        coroutine.send(None)
    except StopIteration as done:
        result: R = done.value
        return result
    raise RuntimeError("a call on a blocking connection suspended")


def _converted(method: Method[P, R], convert: Callable[[R], W]) -> Callable[Concatenate[Any, P], W]:
    @wraps(method, assigned=("__name__", "__doc__"))
    def call(self: Any, /, *args: P.args, **kwargs: P.kwargs) -> W:
        return convert(_finish(method(self._inner, *args, **kwargs)))

    return call


def _blocking(method: Method[P, R]) -> Callable[Concatenate[Any, P], R]:
    return _converted(method, lambda result: result)


class Session:
    """One app's state under one sid. Making the object sends nothing."""

    def __init__(self, inner: AsyncSession) -> None:
        self._inner = inner
        self.app, self.sid, self.url = inner.app, inner.sid, inner.url

    def __repr__(self) -> str:
        return repr(self._inner)

    set = _blocking(AsyncSession.set)
    set_current = _blocking(AsyncSession.set_current)
    set_initial = _blocking(AsyncSession.set_initial)
    patch = _blocking(AsyncSession.patch)
    reset = _blocking(AsyncSession.reset)
    restore = _blocking(AsyncSession.restore)
    delete = _blocking(AsyncSession.delete)
    upload = _blocking(AsyncSession.upload)
    read = _blocking(AsyncSession.read)
    changes = _blocking(AsyncSession.changes)
    changes_outside = _blocking(AsyncSession.changes_outside)
    history = _blocking(AsyncSession.history)


def _episodes(forks: list[AsyncEpisode]) -> "list[Episode]":
    return [Episode(fork) for fork in forks]


class Episode:
    """A private set of sessions for one rollout. As a context manager, it deletes itself."""

    def __init__(self, inner: AsyncEpisode) -> None:
        self._inner = inner
        self.id, self.harness_url, self.page_url = inner.id, inner.harness_url, inner.page_url

    def __repr__(self) -> str:
        return repr(self._inner)

    def session(self, app: str, sid: str) -> Session:
        return Session(self._inner.session(app, sid))

    fork = _converted(AsyncEpisode.fork, _episodes)
    seal = _blocking(AsyncEpisode.seal)
    report = _blocking(AsyncEpisode.report)
    delete = _blocking(AsyncEpisode.delete)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        _finish(self._inner.__aexit__(kind, error, trace))


class _NeverSuspending(AsyncHubClient):
    _blocking = True


class HubClient:
    """A hub's client, which threads may share. The token defaults to `CUA_GYM_ADMIN_TOKEN`."""

    def __init__(
        self, url: str = DEFAULT_URL, token: str | None = None, *, timeout: float = 60
    ) -> None:
        self._inner = _NeverSuspending(url, token, timeout=timeout)
        self.url = self._inner.url

    def session(self, app: str, sid: str) -> Session:
        """A session outside any episode."""
        return Session(self._inner.session(app, sid))

    apps = _blocking(AsyncHubClient.apps)
    episode = _converted(AsyncHubClient.episode, Episode)
    find_episode = _converted(AsyncHubClient.find_episode, Episode)
    close = _blocking(AsyncHubClient.close)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *failure: object) -> None:
        self.close()
