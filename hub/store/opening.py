"""Choosing the store that the settings name."""

from hub.errors import BadInput
from hub.settings import Settings
from hub.store.base import Store
from hub.store.files import FileStore


def open_store(settings: Settings) -> Store:
    """The caller still has to `await store.open()`."""
    if settings.store is None:
        return FileStore(settings)
    try:
        from hub.store.redis import RedisStore
    except ModuleNotFoundError:
        raise BadInput("--store needs the Redis client: pip install 'cua-hub[redis]'") from None
    return RedisStore(settings)
