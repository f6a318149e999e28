"""`?validate=` on /post: the likely mistakes in a seed."""

import asyncio
from functools import lru_cache
from pathlib import Path

from hub.bundles.sites import Site
from hub.catalog import RESOURCES
from hub.errors import BadInput, NotFound
from hub.server.call import Call
from hub.state import codec
from hub.state.actions import HarnessWrite
from hub.state.facts import Facts
from hub.state.mistakes import record_warnings
from hub.state.schema import MAX_WARNINGS, Schema, infer_schema, seed_warnings


def site_schema(site: Site, default: bytes | None) -> Schema:
    """The schema that the app ships, else one inferred from its default."""
    if site.built_in and not site.has_logic:
        path = RESOURCES / "schemas" / f"{site.built_in}.schema.json"
        return dict(codec.loads(path.read_bytes()))
    if site.bundle and (path := site.bundle.folder / "mock.schema.json").is_file():
        return _shipped(path)
    if default is None:
        advice = "run `cua-hub defaults capture`" if site.bundle else "mount it with --apps"
        raise NotFound(f"{site.name} has no default state to infer a schema from: {advice}")
    return infer_schema(codec.loads(default))


async def validate_seed(call: Call, command: HarnessWrite, strictness: str) -> list[dict[str, str]]:
    if strictness not in ("1", "true", "strict"):
        raise BadInput(f"validate is {strictness[:50]!r}: use 1 or strict")
    if not command.action.startswith("set"):
        return []
    default = await call.default()
    try:
        return await asyncio.to_thread(_warnings, command, call.site, default)
    except NotFound as error:
        raise BadInput(f"cannot validate: {error}") from None


def _warnings(command: HarnessWrite, site: Site, default: bytes | None) -> list[dict[str, str]]:
    seed, schema = codec.loads(command.state), site_schema(site, default)
    found = seed_warnings(seed, schema)
    named = {warning["path"] for warning in found}
    # What a merge refers to may be in the session already.
    more = record_warnings(seed, _facts(default or codec.EMPTY), schema, whole=not command.merge)
    return [*found, *(warning for warning in more if warning["path"] not in named)][:MAX_WARNINGS]


@lru_cache(maxsize=8)
def _facts(default: bytes) -> Facts:
    return Facts(codec.loads(default))


def _shipped(path: Path) -> Schema:
    from jsonschema import Draft202012Validator, SchemaError  # Slow to import.

    try:
        schema = dict(codec.loads(codec.read_state(path.read_bytes(), str(path))))
        Draft202012Validator.check_schema(schema)
    except OSError as error:
        raise BadInput(f"cannot read {path}: {error.strerror}") from None
    except SchemaError as error:
        raise BadInput(f"{path} is no JSON Schema: {error.json_path}: {error.message}") from None
    return schema
