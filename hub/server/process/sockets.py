"""The listening sockets, bound before anything starts so that a busy port is a plain error."""

import errno
import socket

from hub.errors import BadInput, Conflict

BACKLOG = 4096

# Clients reach `localhost` over either family.
_BOTH_FAMILIES = {
    "127.0.0.1": ("127.0.0.1", "::1"),
    "localhost": ("127.0.0.1", "::1"),
    "0.0.0.0": ("0.0.0.0", "::"),
    "::": ("0.0.0.0", "::"),
}
_NO_IPV6 = (errno.EADDRNOTAVAIL, errno.EAFNOSUPPORT, errno.EPROTONOSUPPORT)
_FREE_PORT_TRIES = 20


def listen(host: str, port: int) -> list[socket.socket]:
    """All on one port, which the system chooses if `port` is 0."""
    for _ in range(0 if port else _FREE_PORT_TRIES):
        try:
            return _listen(host, 0)
        except Conflict:
            continue  # It was free in only one family.
    return _listen(host, port)


def _listen(host: str, port: int) -> list[socket.socket]:
    sockets: list[socket.socket] = []
    for address in _BOTH_FAMILIES.get(host, (host.strip("[]"),)):
        try:
            sockets.append(_bind(address, port))
            port = sockets[0].getsockname()[1]
        except (OSError, UnicodeError) as error:
            code = getattr(error, "errno", None)
            if sockets and code in _NO_IPV6:
                continue
            for bound in sockets:
                bound.close()
            if code == errno.EADDRINUSE:
                raise Conflict(
                    f"port {port} is in use on {address}: stop what has it, or choose another"
                ) from None
            cause = getattr(error, "strerror", error)
            raise BadInput(f"cannot listen on {address}, port {port}: {cause}") from None
    return sockets


def _bind(host: str, port: int) -> socket.socket:
    family, kind, _, _, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
    # Only for this protocol does asyncio turn off Nagle's algorithm, which costs 40 ms a request.
    listener = socket.socket(family, kind, socket.IPPROTO_TCP)
    try:
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        if family == socket.AF_INET6:
            listener.setsockopt(socket.IPPROTO_IPV6, socket.IPV6_V6ONLY, 1)
        listener.bind(address)
        listener.listen(BACKLOG)
    except OSError:
        listener.close()
        raise
    return listener
