"""Plain requests for the fault tests, each on a new connection so that any worker may get it."""

import http.client
import json
import socket
from typing import NamedTuple
from urllib.parse import urlsplit

from prometheus_client.parser import text_string_to_metric_families

PATIENCE = 60


class Answer(NamedTuple):
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    def json(self):
        return json.loads(self.body)

    def ok(self):
        assert self.status in (200, 201), self.body
        return self.json()


def call(url, body=None, *, method=None, headers=None, token=None):
    parts = urlsplit(url)
    body = json.dumps(body).encode() if isinstance(body, dict) else body
    headers = (headers or {}) | ({"Authorization": f"Bearer {token}"} if token else {})
    connection = http.client.HTTPConnection(parts.netloc, timeout=PATIENCE)
    try:
        method = method or ("GET" if body is None else "POST")
        connection.request(method, f"{parts.path}?{parts.query}", body, headers)
        reply = connection.getresponse()
        return Answer(reply.status, reply.headers, reply.read())
    finally:
        connection.close()


def post(base, sid, action, state=None, **fields):
    return call(f"{base}/drive/post?sid={sid}", {"action": action, "state": state, **fields})


def go(base, sid):
    return call(f"{base}/drive/go?sid={sid}")


def current(base, sid):
    return go(base, sid).ok()["current_state"]


def upload(base, sid, content):
    part = b'--x\r\nContent-Disposition: form-data; name="file"; filename="a.bin"\r\n\r\n'
    headers = {"Content-Type": "multipart/form-data; boundary=x"}
    return call(
        f"{base}/drive/upload?sid={sid}", part + content + b"\r\n--x--\r\n", headers=headers
    )


def dial(url):
    parts = urlsplit(url)
    return socket.create_connection((parts.hostname, parts.port), PATIENCE)


def begin_write(url, sid, length, *headers):
    """A socket on which the head of a write has been sent, and none of its body."""
    lines = [f"POST /drive/post?sid={sid} HTTP/1.1", "Host: localhost", *headers]
    lines.append("Transfer-Encoding: chunked" if length is None else f"Content-Length: {length}")
    connection = dial(url)
    connection.sendall("\r\n".join([*lines, "", ""]).encode())
    return connection


def read_answer(connection):
    with http.client.HTTPResponse(connection) as reply:
        reply.begin()
        return Answer(reply.status, reply.headers, reply.read())


def is_listening(url):
    try:
        dial(url).close()
    except ConnectionError:
        return False
    return True


def metric(base, name, **labels):
    """The sum of the samples that have these labels."""
    families = text_string_to_metric_families(call(f"{base}/_hub/metrics").body.decode())
    return sum(
        sample.value
        for family in families
        for sample in family.samples
        if sample.name == name and labels.items() <= sample.labels.items()
    )
