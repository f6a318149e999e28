"""What a harness's write does to a session."""

from difflib import get_close_matches
from typing import Any

import msgspec
from msgspec.structs import replace

from hub.catalog import Legacy
from hub.errors import BadInput
from hub.settings import Settings
from hub.state import codec
from hub.state.limits import Measured, check_depth, check_growth
from hub.state.patching import merged, patched
from hub.state.session import Session

ACTIONS = ("set", "set_current", "set_initial", "reset", "delete", "patch", "restore")

POST_KEYS = {"action", "state", "merge", "initial_state", "initialState", "patch", "rev"}
_LONGEST_NEAR_MISS = 20

# Loads after a reset draw from streams of their own: the baseline may hold ids from earlier ones.
_LOADS_AT_RESET = 1_000_000


class HarnessWrite(msgspec.Struct, frozen=True, gc=False):
    action: str
    state: bytes = codec.EMPTY
    merge: bool = False
    initial: bytes | None = None
    patch: bytes = b"[]"
    rev: int = 0
    #: `state` nests no deeper than this.
    depth: int = 0


def read_command(body: bytes, max_depth: int, like: Measured | None = None) -> HarnessWrite:
    """`like` is an earlier state of the session, which makes this one's depth quick to check."""
    fields = codec.split_object(body, "the body")
    depths = {
        name: check_depth(text, max_depth, "the body", like if name == "state" else None).depth
        for name, text in fields.items()
        if len(text) > 2 * max_depth
    }
    if not fields.keys() <= POST_KEYS:
        _refuse_near_misses(fields)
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
            depth = depths.get("state", len(state) // 2)
            return HarnessWrite(action, state, bool(merge), initial, depth=depth)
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
    max_size: int = Settings.max_body,
) -> Session:
    """The session after any action but `delete` and `restore`, which need the store."""
    baseline, state = session.baseline, command.state
    shown = session.state or default or codec.EMPTY
    if command.merge and command.action != "set_initial":
        state = check_growth(shown, merged(shown, state), max_size)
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
            state = patched(shown, command.patch, max_depth, max_size)
            return new_epoch(session, baseline or shown, state)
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


def _refuse_near_misses(fields: dict[str, bytes]) -> None:
    """Ignoring `"Action": "set_current"` would make it a `set`, which overwrites the baseline."""
    missing = POST_KEYS - fields.keys() - {"initialState"}
    if "initialState" in fields:
        missing.discard("initial_state")
    meanings = {_plain(name): name for name in missing}
    for key, text in fields.items():
        if key in POST_KEYS or len(key) > _LONGEST_NEAR_MISS:
            continue
        # A word such as "section" is only a misspelling if its value is one for the missing key.
        likely = [plain for plain, name in meanings.items() if _suits(name, text, fields)]
        if near := likely and get_close_matches(_plain(key), likely, 1, 0.8):
            raise BadInput(f'the body has the key {_shown(key)}: write it "{meanings[near[0]]}"')


def _plain(key: str) -> str:
    return "".join(filter(str.isalnum, key)).lower()


def _suits(name: str, text: bytes, fields: dict[str, bytes]) -> bool:
    """Whether the write would be another one, had it this value under the key `name`."""
    action = fields.get("action", b'"set"')
    match name:
        case "action":
            return _plain(text[:_LONGEST_NEAR_MISS].decode("latin-1")) in map(_plain, ACTIONS)
        case "merge":
            return text in (b"true", b"false", b"1") and action.startswith(b'"set')
        case "state":
            return text[:1] == b"{" and action.startswith(b'"set')
        case "initial_state":
            return text[:1] == b"{" and action == b'"set_current"'
        case "patch":
            return action == b'"patch"'
        case _:
            return action == b'"restore"'


def _value(fields: dict[str, bytes], name: str) -> Any:
    try:
        return codec.loads(fields[name]) if name in fields else None
    except ValueError as error:
        raise BadInput(f'"{name}" cannot be read: {error}') from None


def _shown(value: Any) -> str:
    return codec.dumps(value)[:80].decode(errors="replace")
