"""Entering a sandbox that bubblewrap has made, as `nsenter` does. Python 3.11 has no `os.setns`."""

import ctypes
import fcntl
import os
import re
import socket
import struct

#: Before Linux 5.14, a limit on processes counts all of the user's.
COUNT_THEIR_OWN_PROCESSES = [*map(int, re.findall(r"\d+", os.uname().release)[:2])] >= [5, 14]

_libc = ctypes.CDLL(None, use_errno=True)
_NS_GET_USERNS, _SIOCSIFADDR = 0xB701, 0x8916
_PR_CAPBSET_DROP, _PR_SET_CHILD_SUBREAPER, _PR_SET_NO_NEW_PRIVS = 24, 36, 38
_CAPABILITY_VERSION = 0x20080522


def enter(holder: int) -> int | None:
    """`holder` is the folder in /proc of a process in the sandbox.

    Bubblewrap may put its programs in a user namespace below the one that owns the rest. That one
    is returned, for `give_up_powers`.
    """
    theirs = {}
    for kind in ("user", "cgroup", "ipc", "uts", "net", "pid", "mnt"):
        if os.path.exists(ours := f"/proc/self/ns/{kind}"):
            space = os.open(f"ns/{kind}", os.O_RDONLY, dir_fd=holder)
            if not os.path.samestat(os.fstat(space), os.stat(ours)):
                theirs[kind] = space
    users = theirs.pop("user", None)
    owner = fcntl.ioctl(theirs["mnt"], _NS_GET_USERNS)
    if not os.path.samestat(os.fstat(owner), os.stat("/proc/self/ns/user")):
        _check(_libc.setns(owner, 0))
    for space in theirs.values():
        _check(_libc.setns(space, 0))
    return None if users is None or os.path.sameopenfile(users, owner) else users


def listen(address: str, port: int) -> int:
    """In the sandbox's network, which is given the address if it is not a loopback one."""
    family = socket.AF_INET6 if ":" in address else socket.AF_INET
    packed = socket.inet_pton(family, address)
    with socket.socket(family) as listener:
        try:
            listener.bind((address, port))
        except OSError:
            if family == socket.AF_INET:
                name = b"lo:" + packed.hex().encode()
                request = struct.pack("16sH2x4s16x", name, family, packed)
            else:
                request = struct.pack("16sIi", packed, 128, socket.if_nametoindex("lo"))
            fcntl.ioctl(listener, _SIOCSIFADDR, request)
            listener.bind((address, port))
        listener.listen(socket.SOMAXCONN)
        return listener.detach()


def give_up_powers(users: int | None) -> None:
    """Leaves this process as bubblewrap leaves its own: with no capability, and no way to one."""
    if users is not None:
        _check(_libc.setns(users, 0))
    _check(_prctl(_PR_SET_NO_NEW_PRIVS, 1))
    _check(_prctl(_PR_CAPBSET_DROP, capability := 0))
    while _prctl(_PR_CAPBSET_DROP, capability := capability + 1) == 0:
        pass
    _check(_libc.capset(struct.pack("Ii", _CAPABILITY_VERSION, 0), bytes(24)))


def adopt_orphans() -> None:
    """With no sandbox to hold them, what a program starts stays among this process's children."""
    _check(_prctl(_PR_SET_CHILD_SUBREAPER, 1))


def _prctl(option: int, value: int) -> int:
    return int(_libc.prctl(option, *map(ctypes.c_ulong, (value, 0, 0, 0))))


def _check(result: int) -> None:
    if result:
        raise OSError(number := ctypes.get_errno(), os.strerror(number))
