"""Whether bubblewrap works on this machine, and the command that holds a program to its view."""

import os
import shutil
import site
import subprocess
import sys
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from hub.sandbox.view import HOME, View

#: This package, which a task module imports.
PACKAGE = Path(__file__).parents[1]

_SYSTEM = ("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/nix/store")
# The rest of /etc may hold the machine's secrets.
_SETTINGS = ("alternatives", "chromium*", "fonts", "group", "hosts", "ld.so.cache", "mime.types",
             "nsswitch.conf", "os-release", "passwd", "protocols", "python3*", "services",
             "ssl/certs", "ssl/openssl.cnf", "ssl/cert.pem", "ca-certificates", "pki/ca-trust",
             "pki/tls/cert*")  # fmt: skip
_NETWORK_SETTINGS = ("gai.conf", "npmrc", "pip.conf", "resolv.conf")


class Bubblewrap(NamedTuple):
    program: str | None = None
    #: The start of the strictest command that works here.
    command: tuple[str, ...] = ()
    #: What it said, if none does.
    failure: str = ""


def find_bubblewrap() -> Bubblewrap:
    program = shutil.which("bwrap")
    return _try(program) if program else Bubblewrap()


@cache
def _try(program: str) -> Bubblewrap:
    system = [word for folder in _SYSTEM for word in ("--ro-bind-try", folder, folder)]
    # Nested namespaces would let a program out of its mounts' hold on their folders. Older
    # releases cannot forbid them, and Docker forbids a new /proc even where it allows the rest.
    for nesting in (("--unshare-user", "--disable-userns"), ()):
        for proc in (("--proc", "/proc"), ()):
            start = (
                program,
                "--unshare-all",
                "--cap-drop",
                "ALL",
                *nesting,
                "--dev",
                "/dev",
                *proc,
            )
            trial = subprocess.run(
                [*start, *system, "/bin/sh", "-c", ""], capture_output=True, errors="replace"
            )
            if trial.returncode == 0:
                return Bubblewrap(program, start)
    last = trial.stderr.strip().rpartition("\n")[2]
    return Bubblewrap(program, failure=last or f"exit code {trial.returncode}")


def arguments_for(view: View, shared: Sequence[str]) -> list[str]:
    """`shared` are folders to show read-only, besides the system's."""
    shown = (*_SYSTEM, *shared)
    # The last word of each is the place that it fills.
    mounts = [("--bind", str(view.tmp), "/tmp"), *_read_only(shown, online=view.online)]
    mounts += [cover for path in view.hidden for cover in _covers(path, shown)]
    for source, seen, writable in view.mounts:
        bind = "--bind" if writable else "--ro-bind"
        mounts.append((bind, str(source), seen) if source else ("--tmpfs", seen))
    # Outer folders go first, since Python is often installed under a home or /tmp.
    mounts.sort(key=lambda mount: mount[-1].count("/"))
    sealed = [seen for source, seen, writable in view.mounts if not (source or writable)]
    mounts += [("--remount-ro", seen) for seen in sealed + ["/"] * (not view.writable_root)]
    return ["--share-net"] * view.online + [word for mount in mounts for word in mount]


def python_folders() -> list[str]:
    """Those that this Python needs and that are not the system's."""
    folders = [sys.prefix, sys.base_prefix, str(PACKAGE), *site.getsitepackages()]
    if site.ENABLE_USER_SITE:
        folders.append(site.getusersitepackages())
    # A virtual environment may reach its interpreter through a link in a third place.
    program = Path(sys.executable)
    while program.is_symlink():
        program = program.parent / program.readlink()
        folders.append(str(program.parent))
    paths = {
        Path(form(folder)) for folder in folders for form in (os.path.abspath, os.path.realpath)
    }
    paths = {path for path in paths if str(path) not in ("/", "/tmp", "/root", HOME)}
    covering = paths | set(map(Path, _SYSTEM))
    return sorted(str(path) for path in paths if covering.isdisjoint(path.parents))


@cache
def _read_only(folders: tuple[str, ...], *, online: bool) -> list[tuple[str, ...]]:
    """Each mount costs more than the one before, so /bin stays a link if it is one."""
    patterns = _SETTINGS + _NETWORK_SETTINGS if online else _SETTINGS
    settings = [str(path) for pattern in patterns for path in Path("/etc").glob(pattern)]
    links = [("--symlink", os.readlink(each), each) for each in folders if _leads_into_usr(each)]
    return [*links, *(("--ro-bind-try", path, path) for path in (*_bound(folders), *settings))]


@cache
def _bound(folders: tuple[str, ...]) -> dict[str, str]:
    """Those that are mounted, each with its real path."""
    return {each: os.path.realpath(each) for each in folders if not _leads_into_usr(each)}


def _leads_into_usr(folder: str) -> bool:
    is_link = folder in _SYSTEM and os.path.islink(folder)
    return is_link and os.path.realpath(folder).startswith("/usr/")


def _covers(path: Path, folders: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
    """At each place where it shows."""
    real = os.path.realpath(path)
    for folder, source in _bound(folders).items():
        if f"{real}/".startswith(f"{source}/") and os.path.exists(real):
            seen = folder + real.removeprefix(source)
            yield ("--tmpfs", seen) if os.path.isdir(real) else ("--ro-bind", "/dev/null", seen)
