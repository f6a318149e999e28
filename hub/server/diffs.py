"""A session's diff, made off the event loop when it is large, and kept until the next write."""

import asyncio

from msgspec.structs import replace

from hub.errors import BadInput
from hub.server.services import Services
from hub.state import codec
from hub.state.report import diff_text
from hub.state.session import Session
from hub.store.base import Key
from hub.store.offload import sized_call


async def cached_diff(hub: Services, key: Key, session: Session, kind: str) -> bytes:
    """Only diffs are cached: states are at hand."""
    cached = hub.diffs.get(key)
    known = cached[1] if cached and cached[0] == session.stamp else {}
    if kind in known:
        return known[kind]
    app = hub.sites.get(key.app).app
    if kind == "legacy" and session.source == "harness":
        # An app's own server reports a volatile path, and a harness changes one on purpose.
        app = replace(app, volatile=())
    baseline = session.baseline or codec.EMPTY
    current = session.state or codec.EMPTY
    try:
        if kind == "deep":
            # Each thread that runs Python takes a share of the interpreter from the event loop.
            async with hub.turns("deep"):
                diff = await asyncio.to_thread(diff_text, kind, baseline, current, app)
        else:
            size = len(baseline) + len(current)
            diff = await sized_call(size // 2, lambda: diff_text(kind, baseline, current, app))
    except (RecursionError, ValueError) as error:
        raise BadInput(
            f"cannot make a {kind} diff of this state ({error}): use diff=none"
        ) from None
    known = known | {kind: diff}
    hub.diffs.put(key, (session.stamp, known), sum(map(len, known.values())))
    return diff
