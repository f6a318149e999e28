"""`?validate=` on /post: the likely mistakes in a seed."""

import asyncio

from hub.bundles.sites import Site
from hub.catalog import RESOURCES
from hub.errors import BadInput, NotFound
from hub.server.call import Call
from hub.state import codec
from hub.state.actions import Command
from hub.state.schema import Schema, infer_schema, seed_warnings


def site_schema(site: Site, default: bytes | None) -> Schema:
    """A built-in app's own schema, else one inferred from the app's default."""
    if site.built_in:
        path = RESOURCES / "schemas" / f"{site.built_in}.schema.json"
        return dict(codec.loads(path.read_bytes()))
    if default is None:
        advice = "run `cua-hub defaults capture`" if site.bundle else "mount it with --apps"
        raise NotFound(f"{site.name} has no default state to infer a schema from: {advice}")
    return infer_schema(codec.loads(default))


async def validate_seed(call: Call, command: Command, strictness: str) -> list[dict[str, str]]:
    if strictness not in ("1", "true", "strict"):
        raise BadInput(f"validate is {strictness[:50]!r}: use 1 or strict")
    if not command.action.startswith("set"):
        return []
    default = await call.hub.default(call.site)
    try:
        return await asyncio.to_thread(
            lambda: seed_warnings(codec.loads(command.state), site_schema(call.site, default))
        )
    except NotFound as error:
        raise BadInput(f"cannot validate: {error}") from None
