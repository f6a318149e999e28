"""Secrets that a state may embed, and what a guarded page sees in their place."""

from urllib.parse import quote

from hub.server.access import PUBLIC_SID
from hub.server.call import Call
from hub.sessions.episodes import EPISODE_KEY


def masked(call: Call, text: bytes) -> bytes:
    if call.by_cookie:
        return text.replace(files_path(call.key.sid).encode(), files_path(PUBLIC_SID).encode())
    if call.guarded and call.episode:
        # Any episode's key: a fork's uploads hold those of its ancestors.
        return EPISODE_KEY.sub(call.episode.page_key.encode(), text)
    return text


async def as_stored(call: Call, text: bytes) -> bytes:
    """What a page sent, with the secrets put back. No error may quote the result."""
    if call.by_cookie:
        return text.replace(files_path(PUBLIC_SID).encode(), files_path(call.key.sid).encode())
    if not (call.guarded and call.episode):
        return text
    page_key, harness_key = call.episode.page_key.encode(), call.episode.harness_key.encode()
    if page_key not in text:
        return text
    # A seed that embeds the page URL itself must get it back unchanged.
    session = await call.session()
    seed = (session and session.baseline) or b""
    keeps = page_key in seed and harness_key not in seed
    return text if keeps else text.replace(page_key, harness_key)


def shown_sid(call: Call) -> str:
    return PUBLIC_SID if call.by_cookie else call.key.sid


def files_path(sid: str) -> str:
    return f"/files/{quote(sid, safe='') or '_default'}/"
