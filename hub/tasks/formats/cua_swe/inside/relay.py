"""Runs a command, and joins ports of its sandbox to Unix sockets that lead out of it.

relay.py '{"offers": [[LISTENING_FD, PORT]], "uses": [[PORT, SOCKET_PATH]]}' COMMAND...
"""

import json
import socket
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from threading import Thread


def main(links: str, *argv: str) -> int:
    wanted = json.loads(links)
    for fd, port in wanted["offers"]:
        connect = partial(socket.create_connection, ("localhost", port))
        Thread(target=_accept, args=(socket.socket(fileno=fd), connect), daemon=True).start()
    for port, path in wanted["uses"]:
        listener = socket.create_server(("127.0.0.1", port))
        Thread(target=_accept, args=(listener, partial(_connect, path)), daemon=True).start()
    code = subprocess.call(argv)
    return code if code >= 0 else 128 - code


def _connect(path: str) -> socket.socket:
    connection = socket.socket(socket.AF_UNIX)
    connection.connect(path)
    return connection


def _accept(listener: socket.socket, connect: Callable[[], socket.socket]) -> None:
    while True:
        Thread(target=_join, args=(listener.accept()[0], connect), daemon=True).start()


def _join(near: socket.socket, connect: Callable[[], socket.socket]) -> None:
    with near, suppress(OSError), connect() as far:
        for side in (near, far):
            if side.family != socket.AF_UNIX:
                side.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        back = Thread(target=_copy, args=(far, near), daemon=True)
        back.start()
        _copy(near, far)
        back.join()


def _copy(source: socket.socket, target: socket.socket) -> None:
    with suppress(OSError):
        while data := source.recv(65536):
            target.sendall(data)
    with suppress(OSError):
        target.shutdown(socket.SHUT_WR)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
