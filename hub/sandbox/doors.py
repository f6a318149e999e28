"""The only ways out of a sandbox's network: addresses in it at which the runner listens."""

import ipaddress
import socket
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from threading import BoundedSemaphore, Thread
from typing import NamedTuple, Self

#: Further connections to one door wait, so that a program cannot use up the runner's descriptors.
_MOST_CONNECTIONS = 32
_CONNECT_SECONDS = 30


class Door(NamedTuple):
    """What a program finds at `host:port`. `serve` gets each connection, in a thread of its own."""

    host: str
    port: int
    serve: Callable[[socket.socket], None]

    @classmethod
    def to(cls, host: str, port: int) -> Self:
        """To the server that the machine has at the same address."""
        return cls(host, port, partial(_join, (host, port)))


def place_doors(doors: Sequence[Door]) -> tuple[dict[tuple[str, int], Door], str | None]:
    """The first door at each address, and the /etc/hosts that their names need, if any."""
    names = {"localhost": "127.0.0.1"}
    placed: dict[tuple[str, int], Door] = {}
    for door in doors:
        try:
            address = str(ipaddress.ip_address(door.host))
        except ValueError:
            spare = ipaddress.ip_address("127.1.0.0") + len(names)
            # curl takes such a name for 127.0.0.1, and looks nothing up.
            is_local = door.host.endswith(".localhost")
            address = names.setdefault(door.host, names["localhost"] if is_local else str(spare))
        placed.setdefault(("127.0.0.1" if address == "0.0.0.0" else address, door.port), door)
    hosts = "".join(f"{address} {name}\n" for name, address in names.items())
    return placed, hosts if len(names) > 1 else None


def attend(door: Door, listener: socket.socket) -> Callable[[], None]:
    """Serve the door until the function that is returned is called."""
    places = BoundedSemaphore(_MOST_CONNECTIONS)

    def serve(connection: socket.socket) -> None:
        try:
            with connection, suppress(OSError):
                connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                door.serve(connection)
        finally:
            places.release()

    def accept() -> None:
        with listener, suppress(OSError):
            while places.acquire():
                Thread(target=serve, args=(listener.accept()[0],), daemon=True).start()

    def close() -> None:
        with suppress(OSError):
            listener.shutdown(socket.SHUT_RDWR)

    Thread(target=accept, daemon=True).start()
    return close


def _join(address: tuple[str, int], near: socket.socket) -> None:
    with socket.create_connection(address, _CONNECT_SECONDS) as far:
        far.settimeout(None)
        far.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        back = Thread(target=_copy, args=(far, near), daemon=True)
        back.start()
        _copy(near, far)
        # The program has most likely ended, and its server may never answer.
        back.join(_CONNECT_SECONDS)
        far.shutdown(socket.SHUT_RDWR)


def _copy(source: socket.socket, target: socket.socket) -> None:
    with suppress(OSError):
        while data := source.recv(65536):
            target.sendall(data)
    with suppress(OSError):
        target.shutdown(socket.SHUT_WR)
