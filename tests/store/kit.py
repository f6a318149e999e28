"""What the store tests share."""

import contextlib
import json
import uuid
from pathlib import Path

from hub.settings import Settings
from hub.state.session import Session
from hub.store.base import Key
from hub.store.opening import open_store

KEY = Key("", "drive", "s1")


@contextlib.asynccontextmanager
async def opened(**settings):
    store = open_store(Settings(**settings))
    await store.open()
    try:
        yield store
    finally:
        await store.close()


def version(previous, value, **fields):
    current = json.dumps({"value": value}).encode()
    return Session(
        baseline=previous.baseline if previous else current,
        current=current,
        stamp=uuid.uuid4().hex,
        rev=previous.rev + 1 if previous else 1,
        **fields,
    )


async def write(store, key, value, **fields):
    previous = await store.load(key)
    await store.commit(key, previous, session := version(previous, value, **fields))
    return session


async def upload_bytes(store, key, name):
    found = await store.get_upload(key, name)
    return found.read_bytes() if isinstance(found, Path) else found
