"""The shapes in which /go and /state carry states."""

from collections.abc import Mapping

from orjson import Fragment
from starlette.responses import Response

from hub.catalog import StateReply
from hub.server.replies import JsonReply, json_reply
from hub.state import codec


def go_reply(
    baseline: bytes, current: bytes, diff: bytes, headers: Mapping[str, str] | None = None
) -> Response:
    states = (b'{"initial_state":', baseline, b',"current_state":', current)
    return JsonReply(*states, b',"state_diff":', diff, b"}", headers=headers)


def state_reply(
    shape: StateReply,
    sid: str,
    baseline: bytes | None,
    current: bytes | None,
    headers: Mapping[str, str] | None = None,
) -> Response:
    """Any shape but `same_as_go`. Where an app's server has no /state, the standard one."""
    match shape:
        case "bare_or_empty" | "bare_or_empty_keeps_null":
            return JsonReply(current or codec.EMPTY, headers=headers)
        case "bare_or_404" if current is None:
            return json_reply({"error": "this session has no state: set one first"}, 404, headers)
        case "current_initial" if current is not None:
            both = {"current": Fragment(current), "initial": Fragment(baseline or current)}
            return json_reply(both, headers=headers)
        case "bare_or_null" | "bare_or_404" | "current_initial":
            return JsonReply(current or b"null", headers=headers)
    stored, known = Fragment(current or b"null"), current is not None
    envelope = {"stored_state": stored, "has_custom_state": known, "sid": sid or None}
    return json_reply(envelope, headers=headers)
