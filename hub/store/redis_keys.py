"""The names of the keys in Redis.

The part in braces picks the slot in a cluster. An episode's keys share one, and the hub's own
sessions are spread over `SHARDS` of them, so that one script can change a session and its index.
"""

from functools import lru_cache
from typing import NamedTuple
from urllib.parse import quote, unquote
from zlib import crc32

from hub.store.base import Key

#: Covers these names, the scripts' fields and the log's records.
FORMAT = b"1"
FORMAT_KEY = "cua-hub:format"
SHARDS = 64
#: Never stored. The health check deletes them, which in a cluster reaches each shard's node.
PROBE_KEYS = tuple(f"cua-hub:{{shard:{number}}}:probe" for number in range(SHARDS))


class SessionKeys(NamedTuple):
    #: The session's entry in `used` and `uploaders`.
    member: str
    #: Sorted set: when each session of this shard was last used.
    used: str
    #: Hash: the newest stamp, and how the log stands.
    head: str
    #: List: the records of hub.store.log.
    log: str
    #: Hash: for each upload, its blob, size and time.
    uploads: str
    #: Set: the sessions of this shard that have uploads.
    uploaders: str
    #: Hash: which pages are busy.
    pages: str


@lru_cache(maxsize=4096)
def session_keys(key: Key) -> SessionKeys:
    member = f"{escape(key.app)}/{escape(key.sid)}"
    choices = shards(key.episode)
    shard = choices[crc32(member.encode()) % len(choices)]
    return SessionKeys(
        member=member,
        used=used(shard),
        head=f"{shard}:head:{member}",
        log=f"{shard}:log:{member}",
        uploads=f"{shard}:uploads:{member}",
        uploaders=uploaders(shard),
        pages=f"{shard}:pages:{member}",
    )


def key_of(episode: str, member: bytes) -> Key:
    return Key(episode, *map(unescape, member.split(b"/")))


@lru_cache(maxsize=16)
def shards(episode: str) -> tuple[str, ...]:
    if episode:
        return (f"cua-hub:{{episode:{escape(episode)}}}",)
    return tuple(f"cua-hub:{{shard:{number}}}" for number in range(SHARDS))


def used(shard: str) -> str:
    return f"{shard}:used"


def uploaders(shard: str) -> str:
    return f"{shard}:uploaders"


def events(episode: str) -> str:
    return f"{shards(episode)[0]}:events"


def notes(kind: str) -> str:
    return f"cua-hub:notes:{escape(kind)}"


def blob(name: str) -> str:
    return f"cua-hub:blob:{name}"


def escape(text: str) -> str:
    return quote(text, safe="", errors="surrogatepass")


def unescape(name: bytes) -> str:
    return unquote(name.decode(), errors="surrogatepass")
