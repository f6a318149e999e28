"""The admin routes: episodes, listings, the audit record and defaults."""

from typing import Annotated, Any

import msgspec
from orjson import Fragment
from starlette.responses import Response

from hub.errors import Conflict, Damaged, NotFound
from hub.server.bodies import read_as, read_body
from hub.server.call import HubCall, diff_kind
from hub.server.diffs import cached_diff
from hub.server.replies import JsonReply, json_reply
from hub.server.validation import site_schema
from hub.sessions.episodes import Episode, EpisodeOptions, new_episode
from hub.settings import clock_start
from hub.state import codec
from hub.state.flags import Flag
from hub.state.limits import check_values
from hub.state.saves import flagged
from hub.state.session import Session
from hub.store.base import Key
from hub.store.offload import sized_call

MAX_FORKS = 1024
_PAGE_SIZE = 100
_LARGEST_PAGE = 1000


class _Forks(msgspec.Struct, forbid_unknown_fields=True):
    count: Annotated[int, msgspec.Meta(ge=1, le=MAX_FORKS)] = 1


async def create_episode(call: HubCall) -> Response:
    episode = new_episode(await read_as(call, EpisodeOptions))
    await call.hub.episodes.put(episode)
    call.hub.expiry.expect(episode)
    return json_reply(_addresses(call, episode))


async def list_episodes(call: HubCall) -> Response:
    words = _search_words(call)
    found = [
        episode
        for episode in await call.hub.episodes.all()
        if not episode.hidden and await _mentions(call, episode, words)
    ]
    with_contents = call.param("contents") == "1"
    entries = [
        episode.summary() | (await _contents(call, episode) if with_contents else {})
        for episode in found[_page(call)]
    ]
    return json_reply({"total": len(found), "episodes": entries})


async def show_episode(call: HubCall) -> Response:
    hub = call.hub
    episode = await hub.episodes.get(call.arguments[0])
    kind = diff_kind(call, episode)
    late = [] if call.is_watching else await hub.lifecycle.restless(episode, "a report")
    sessions = []
    for key, _ in sorted(await hub.store.sessions(episode.id)):
        if session := await hub.store.load(key, use=not call.is_watching):
            session = flagged(session, Flag.NOT_QUIET) if key in late else session
            diff = await cached_diff(hub, key, session, kind)
            sessions.append(_entry(key, session) | {"state_diff": Fragment(diff)})
    facts = episode.summary() | _addresses(call, episode)
    return json_reply(facts | {"events": await hub.audit.events(episode.id), "sessions": sessions})


async def fork_episode(call: HubCall) -> Response:
    parent = await call.hub.episodes.get(call.arguments[0])
    forks = await call.hub.lifecycle.fork(parent, (await read_as(call, _Forks)).count)
    call.hub.expiry.expect(parent)
    return json_reply({"episodes": [_addresses(call, fork) for fork in forks]})


async def seal_episode(call: HubCall) -> Response:
    quiet = await call.hub.lifecycle.seal(await call.hub.episodes.get(call.arguments[0]))
    return json_reply({"sealed": True, "quiet": quiet})


async def delete_episode(call: HubCall) -> Response:
    episodes, name = call.hub.episodes, call.arguments[0]
    try:
        episode = await episodes.get(name)
        for key, _ in await call.hub.store.sessions(name):
            call.hub.diffs.drop(key)
        await episodes.delete(episode)
    except Damaged:
        await episodes.erase(name)
    return json_reply({"deleted": True})


async def list_sessions(call: HubCall) -> Response:
    words = _search_words(call)
    episode = call.param("episode") or ""
    if episode == "*":
        owners = ["", *(each.id for each in await call.hub.episodes.all() if not each.hidden)]
    else:
        owners = [episode and (await call.hub.episodes.get(episode)).id]
    found = [
        listing
        for owner in owners
        for listing in await call.hub.store.sessions(owner)
        if all(word in f"{listing.key.app} {listing.key.sid}".lower() for word in words)
    ]
    found.sort(key=lambda listing: (-listing.used, listing.key))
    entries = []
    for key, used in found[_page(call)]:
        try:
            session = await call.hub.store.load(key, use=False) or Session()
        except Damaged:
            session = Session(flags=(Flag.DAMAGED,))
        entries.append(_entry(key, session) | {"used": used, "episode": key.episode or None})
    return json_reply({"total": len(found), "sessions": entries})


async def audit(call: HubCall) -> Response:
    return json_reply({"events": await call.hub.audit.events("")})


async def get_default(call: HubCall) -> Response:
    site = call.hub.sites.get(call.arguments[0])
    options = _clock_options(call)
    if (default := await call.hub.default(site, options, exact=options is not None)) is None:
        raise NotFound(f"{site.name} has no default state: run `cua-hub defaults capture`")
    return JsonReply(default)


async def put_default(call: HubCall) -> Response:
    site = call.hub.sites.get(call.arguments[0])
    if site.build is None:
        raise Conflict(f"{site.name} has no bundle to keep a default for: mount it with --apps")
    if site.shipped_default:
        raise Conflict(f"{site.name} takes its default from its mock.defaults.json: edit that")
    body, settings = await read_body(call), call.hub.settings

    def read() -> bytes:
        check_values(body, settings.max_body, "the body")
        return codec.read_state(body, "the body", max_depth=settings.max_depth)

    state = await sized_call(len(body), read)
    await call.hub.defaults.put(site.build, state, _clock_options(call))
    return json_reply({"success": True})


async def get_schema(call: HubCall) -> Response:
    site = call.hub.sites.get(call.arguments[0])
    return json_reply(site_schema(site, await call.hub.default(site)))


def _clock_options(call: HubCall) -> EpisodeOptions | None:
    """The clock and the timezone that a default is for, if the query has `clock`."""
    if (clock := call.param("clock")) is None:
        return None
    options = EpisodeOptions(clock=clock or None, timezone=call.param("timezone") or None)
    clock_start(options.clock, options.timezone)
    return options


def _addresses(call: HubCall, episode: Episode) -> dict[str, object]:
    base = f"{call.hub_url}/_hub/e"
    urls = {
        "harness_url": f"{base}/{episode.harness_key}",
        "page_url": f"{base}/{episode.page_key}",
    }
    return {"id": episode.id, **urls}


def _entry(key: Key, session: Session) -> dict[str, Any]:
    return {"app": key.app, "sid": key.sid, "rev": session.rev, "flags": session.flags}


async def _mentions(call: HubCall, episode: Episode, words: list[str]) -> bool:
    """Its sessions are listed only if its own ids leave a word unmatched."""
    left = [word for word in words if word not in f"{episode.id} {episode.parent or ''}"]
    sessions = await call.hub.store.sessions(episode.id) if left else []
    names = " ".join(f"{key.app} {key.sid}" for key, _ in sessions).lower()
    return all(word in names for word in left)


async def _contents(call: HubCall, episode: Episode) -> dict[str, object]:
    apps = sorted({key.app for key, _ in await call.hub.store.sessions(episode.id)})
    try:
        offences = sum(event["offence"] for event in await call.hub.audit.events(episode.id))
    except Damaged:
        offences = None
    return {"apps": apps, "offences": offences}


def _search_words(call: HubCall) -> list[str]:
    return (call.param("q") or "").lower().split()


def _page(call: HubCall) -> slice:
    start, limit = call.number("offset") or 0, call.number("limit")
    return slice(start, start + min(_PAGE_SIZE if limit is None else limit, _LARGEST_PAGE))
