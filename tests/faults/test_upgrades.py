"""A client may offer HTTP/2 in a request, as Java's does. The hub answers in HTTP/1.1."""

import pytest

from tests.faults.kit import begin_write, call, current, read_answer

OFFER = {"Connection": "Upgrade, HTTP2-Settings", "Upgrade": "h2c", "HTTP2-Settings": "AAEAAEAA"}
LINES = [f"{name}: {value}" for name, value in OFFER.items()]
BODY = b'{"state": {"n": 1}}'


@pytest.mark.parametrize("size", [1, 1_000_000])
@pytest.mark.parametrize("connection", ["Upgrade", "close, Upgrade"])
def test_the_body_is_kept(hub, sid, size, connection):
    state, headers = {"text": "x" * size}, OFFER | {"Connection": connection}
    call(f"{hub.url}/drive/post?sid={sid}", {"state": state}, headers=headers).ok()
    assert current(hub.url, sid) == state


def test_a_chunked_body_is_kept_and_the_connection_goes_on(hub, sid):
    with begin_write(hub.url, sid, None, *LINES) as connection:
        connection.sendall(b"%x\r\n%b\r\n0\r\n\r\n" % (len(BODY), BODY))
        read_answer(connection).ok()
        request = [f"GET /drive/go?sid={sid} HTTP/1.1", "Host: localhost", *LINES, "", ""]
        connection.sendall("\r\n".join(request).encode())
        assert read_answer(connection).ok()["current_state"] == {"n": 1}
