"""The connection to Redis or Valkey, one server or a cluster, whose failures are `HubError`s."""

import asyncio
import hashlib
import logging
import re
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from typing import Any

from redis import exceptions
from redis.asyncio import Redis, RedisCluster
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff

from hub.errors import BadInput, Damaged, DiskFull, Unavailable
from hub.store.redis_keys import FORMAT, FORMAT_KEY, PROBE_KEYS

logger = logging.getLogger("hub")

Argument = str | bytes | int

#: How many seconds a command may take, its wait for a connection included.
PATIENCE = 10.0
_CONNECTIONS = 32


class Link:
    """No command is sent twice: one whose reply was lost may have been carried out."""

    def __init__(self, url: str) -> None:
        self._url = url = re.sub("^valkey", "redis", url)
        self._turns = asyncio.Semaphore(_CONNECTIONS)
        self._options: dict[str, Any] = {
            "retry": Retry(NoBackoff(), 0),
            "socket_timeout": None,
            "socket_keepalive": True,
            "protocol": 2,
        }
        try:
            self._client: Any = Redis.from_url(url, **self._options)
        except ValueError:
            # The library's message can quote the password.
            raise BadInput(
                "--store is not a Redis URL: write it like redis://:password@host:6379/0, "
                "with any of / ? # @ in the password percent-encoded"
            ) from None

    async def open(self, *, fsync: bool) -> None:
        try:
            if await self._inspect(fsync=fsync):
                await self.close()
                # The nodes may all move, and then only the given address leads to them.
                options = self._options | {"dynamic_startup_nodes": False}
                self._client = RedisCluster.from_url(self._url, **options)
            if await self.call("GET", FORMAT_KEY) is None:
                await self.call("SETNX", FORMAT_KEY, FORMAT)
            if await self.call("GET", FORMAT_KEY) != FORMAT:
                raise Damaged("this Redis holds the data of a newer release: upgrade cua-hub")
        except TypeError as error:
            raise BadInput(f"--store has an unknown option: {error}") from None
        except BaseException:
            await self.close()
            raise

    async def close(self) -> None:
        await self._client.aclose()

    async def check(self) -> None:
        """Deleting nothing is refused wherever a write would be, except by a Redis that is full."""
        await self.call("DEL", PROBE_KEYS[0])
        if isinstance(self._client, RedisCluster):
            await asyncio.gather(*(self.call("DEL", key) for key in PROBE_KEYS[1:]))

    async def call(self, *command: Argument) -> Any:
        try:
            async with asyncio.timeout(PATIENCE), self._turns:
                return await self._client.execute_command(*command)
        except exceptions.NoScriptError:
            raise
        except exceptions.OutOfMemoryError as error:
            raise DiskFull("Redis is full: raise its maxmemory, or lower --ttl") from error
        except exceptions.AuthenticationError as error:
            raise Unavailable("Redis refused the user or password in --store") from error
        except TimeoutError as error:
            await self._drop_idle_connections()
            raise Unavailable(f"Redis did not answer within {PATIENCE:g} s: try again") from error
        except (exceptions.RedisError, exceptions.RedisClusterException, OSError) as error:
            await self._drop_idle_connections()
            raise Unavailable(f"Redis is unavailable: {error}") from error

    async def run(self, script: str, keys: Sequence[str], *arguments: Argument) -> Any:
        try:
            return await self.call("EVALSHA", _digest(script), len(keys), *keys, *arguments)
        except exceptions.NoScriptError:
            return await self.call("EVAL", script, len(keys), *keys, *arguments)

    async def _drop_idle_connections(self) -> None:
        """They lead to the same dead server or former primary. A cluster client sees to it."""
        if isinstance(self._client, Redis):
            with suppress(exceptions.RedisError, OSError):
                await self._client.connection_pool.disconnect(inuse_connections=False)

    async def _inspect(self, *, fsync: bool) -> bool:
        """Check the server's settings, if this user may. Returns whether it is a cluster."""
        try:
            info = await self.call("INFO")
        except Unavailable as error:
            if not isinstance(error.__cause__, exceptions.NoPermissionError):
                raise
            logger.warning("this Redis user may not run INFO: its durability cannot be checked")
            facts = await self.call("HELLO")
            return bool(facts[facts.index(b"mode") + 1] == b"cluster")
        await self._check_durability(info, fsync=fsync)
        return bool(info.get("cluster_enabled"))

    async def _check_durability(self, info: dict[str, Any], *, fsync: bool) -> None:
        if fsync:
            policy = "always"
            with suppress(Unavailable):  # Hosted services often switch CONFIG off.
                policy = (await self.call("CONFIG GET", "appendfsync"))["appendfsync"]
            if not info.get("aof_enabled") or policy != "always":
                raise BadInput("with --fsync, Redis needs appendonly yes and appendfsync always")
        if not info.get("aof_enabled"):
            logger.warning("a restart of this Redis loses writes: set appendonly yes")
        if info.get("maxmemory") and info.get("maxmemory_policy") != "noeviction":
            logger.warning("this Redis drops data when full: set maxmemory-policy noeviction")


@cache
def _digest(script: str) -> str:
    return hashlib.sha1(script.encode(), usedforsecurity=False).hexdigest()
