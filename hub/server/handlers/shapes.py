"""The shapes in which /go and /state carry states."""

from collections.abc import Mapping

from starlette.responses import Response

from hub.catalog import StateReply
from hub.server.replies import JsonReply, json_reply
from hub.state import codec


def go_parts(baseline: bytes, current: bytes, diff: bytes) -> tuple[bytes, ...]:
    return (
        b'{"initial_state":',
        baseline,
        b',"current_state":',
        current,
        b',"state_diff":',
        diff,
        b"}",
    )


def state_reply(
    shape: StateReply,
    sid: str,
    baseline: bytes | None,
    current: bytes | None,
    headers: Mapping[str, str] | None = None,
) -> Response:
    """Any shape but `same_as_go`. Where an app's server has no /state, the standard one."""
    parts: tuple[bytes, ...]
    match shape:
        case "bare_or_empty" | "bare_or_empty_keeps_null":
            parts = (current or codec.EMPTY,)
        case "bare_or_404" if current is None:
            return json_reply({"error": "this session has no state: set one first"}, 404, headers)
        case "bare_or_null" | "bare_or_404":
            parts = (current or b"null",)
        case "current_initial" if current is not None:
            parts = (b'{"current":', current, b',"initial":', baseline or current, b"}")
        case "current_initial":
            parts = (b"null",)
        case _:
            known = b"false" if current is None else b"true"
            tail = b',"has_custom_state":%b,"sid":%b}' % (known, codec.dumps(sid or None))
            parts = (b'{"stored_state":', current or b"null", tail)
    return JsonReply(*parts, headers=headers)
