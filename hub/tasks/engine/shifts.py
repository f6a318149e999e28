"""Only a few rollouts compute at a time.

Many pages that share a core push each other out of its caches, and draw frames that nobody sees.
"""

import asyncio
import math
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

#: A step spends over half of its time waiting for frames.
_A_CORE = 2.5
#: Work that takes longer goes on beside the others, so a slow or stuck page holds up nobody.
_LONGEST_SECONDS = 1


class Shifts:
    def __init__(self, cores: float) -> None:
        self._places = asyncio.Semaphore(math.ceil(_A_CORE * cores))

    @asynccontextmanager
    async def take(self) -> AsyncIterator[None]:
        await self._places.acquire()

        def end() -> None:
            if not timer.cancelled():
                timer.cancel()
                self._places.release()

        timer = asyncio.get_running_loop().call_later(_LONGEST_SECONDS, end)
        try:
            yield
        finally:
            end()
