"""Secrets that a state may embed, and what a guarded page sees in their place."""

from urllib.parse import quote

from hub.server.access import PUBLIC_SID
from hub.server.call import Call
from hub.sessions.episodes import HARNESS_KEY


def masked(call: Call, text: bytes) -> bytes:
    if not call.guarded:
        return text
    if call.episode:
        # Any episode's key: a fork's uploads hold those of its ancestors.
        return HARNESS_KEY.sub(call.episode.page_key.encode(), text)
    return text.replace(files_path(call.key.sid).encode(), files_path(PUBLIC_SID).encode())


def unmasked(call: Call, text: bytes) -> bytes:
    if not call.guarded:
        return text
    if call.episode:
        return text.replace(call.episode.page_key.encode(), call.episode.harness_key.encode())
    return text.replace(files_path(PUBLIC_SID).encode(), files_path(call.key.sid).encode())


def shown_sid(call: Call) -> str:
    return PUBLIC_SID if call.by_cookie else call.key.sid


def files_path(sid: str) -> str:
    return f"/files/{quote(sid, safe='') or '_default'}/"
