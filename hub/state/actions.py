"""What a harness's write does to a session."""

from typing import Any

import msgspec
from msgspec.structs import replace

from hub.catalog import Legacy
from hub.errors import BadInput
from hub.state import codec
from hub.state.patching import merged, patched
from hub.state.session import Session

ACTIONS = ("set", "set_current", "set_initial", "reset", "delete", "patch", "restore")

# Loads after a reset draw from streams of their own: the baseline may hold ids from earlier ones.
_LOADS_AT_RESET = 1_000_000


class HarnessWrite(msgspec.Struct, frozen=True, gc=False):
    action: str
    state: bytes = codec.EMPTY
    merge: bool = False
    initial: bytes | None = None
    patch: bytes = b"[]"
    rev: int = 0


def read_command(body: bytes, max_depth: int) -> HarnessWrite:
    fields = codec.read_members(body, "the body", max_depth=max_depth + 1)
    action = _value(fields, "action")
    action = "set" if action is None else action
    match action:
        case "set" | "set_current" | "set_initial":
            state = codec.require_object(fields.get("state"), '"state"')
            merge = _value(fields, "merge")
            if merge not in (None, True, False):
                raise BadInput(f'"merge" is {_shown(merge)}: use true or false')
            initial = None
            for name in ("initialState", "initial_state"):
                if fields.get(name, b"null") != b"null":
                    initial = codec.require_object(fields[name], f'"{name}"')
            return HarnessWrite(action, state, bool(merge), initial)
        case "reset" | "delete":
            return HarnessWrite(action)
        case "patch":
            if fields.get("patch", b"")[:1] != b"[":
                raise BadInput('"patch" must be an array of RFC 6902 operations')
            return HarnessWrite(action, patch=fields["patch"])
        case "restore":
            if type(rev := _value(fields, "rev")) is not int:
                raise BadInput('"rev" must be the number of a revision: /history lists them')
            return HarnessWrite(action, rev=rev)
    raise BadInput(f"unknown action {_shown(action)}: use one of {', '.join(ACTIONS)}")


def needs_default(session: Session, command: HarnessWrite) -> bool:
    return session.baseline is None and (command.action != "set" or command.merge)


def apply_command(
    session: Session,
    command: HarnessWrite,
    *,
    default: bytes | None,
    legacy: Legacy | None,
    max_depth: int,
) -> Session:
    """The session after any action but `delete` and `restore`, which need the store."""
    baseline, state = session.baseline, command.state
    shown = session.state or default or codec.EMPTY
    if command.merge and command.action != "set_initial":
        state = merged(shown, state)
    match command.action:
        case "set":
            if not (legacy and legacy.second_set == "keeps_baseline" and session.injected):
                baseline = state
            return replace(
                new_epoch(session, baseline, state), injected=True, loads=0, opened=None, flags=()
            )
        case "set_current":
            return new_epoch(session, baseline or command.initial or default or state, state)
        case "set_initial":
            return new_epoch(session, state, session.current or state)
        case "patch":
            return new_epoch(session, baseline or shown, patched(shown, command.patch, max_depth))
        case _:
            return _reset(session, legacy.reset if legacy else "restores")


def new_epoch(session: Session, baseline: bytes | None, current: bytes | None) -> Session:
    """The service names the epoch; this forgets the pages of the old one."""
    return replace(
        session,
        baseline=baseline,
        current=current,
        source="harness",
        seeded=baseline is not None,
        settling=True,
        landings=(),
        writer="",
        saves=(),
    )


def _reset(session: Session, style: str) -> Session:
    if style == "deletes":
        return replace(new_epoch(session, None, None), injected=False, flags=())
    current = None if style == "deletes_current" else session.baseline
    fresh = new_epoch(session, session.baseline, current)
    return replace(fresh, seeded=session.seeded, loads=_LOADS_AT_RESET, opened=None, flags=())


def _value(fields: dict[str, bytes], name: str) -> Any:
    try:
        return codec.loads(fields[name]) if name in fields else None
    except ValueError as error:
        raise BadInput(f'"{name}" cannot be read: {error}') from None


def _shown(value: Any) -> str:
    return codec.dumps(value)[:80].decode(errors="replace")


#: The name that `HarnessWrite` was released under.
Command = HarnessWrite
