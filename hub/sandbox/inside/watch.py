"""Tells the runner what became of a script's calls, and keeps them from any host but the hub.

The dataset's rewards catch every exception and print 0.0, and a call that never arrives leaves no
mark at the hub. So the only place to see it fail is here. Uses nothing but the standard library.
"""

from __future__ import annotations

import errno
import http.client
import json
import os
import socket
import sys
from collections.abc import Callable
from functools import cache
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder

from . import leavings, paths, prints, stepped
from .events import CONFIG, Judge, note, wrap

# Every script would pay for importing typing.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_resolve = socket.getaddrinfo
# What the machine ran out of, or lacks, whatever state the script was given.
_MACHINE_ERRORS = ("ENOSPC", "EDQUOT", "EMFILE", "ENFILE", "ENOMEM", "EAGAIN", "EIO", "EROFS")


class _Importing:
    """Wraps a module's functions when it is imported, since most rewards never import it."""

    def __init__(self, name: str, prepare: Callable[[Any], None]) -> None:
        self._name, self._prepare = name, prepare

    def find_spec(self, name: str, path: Any = None, *_: object, **__: object) -> ModuleSpec | None:
        def execute(original: Callable[[Any], None], module: Any) -> None:
            original(module)
            self._prepare(module)

        spec = PathFinder.find_spec(name, path) if name == self._name else None
        if spec:
            wrap(spec.loader, "exec_module", execute)
        return spec


def install() -> None:
    wrap(socket, "getaddrinfo", _look_up)
    wrap(socket.socket, "connect", _connect)
    wrap(socket.socket, "connect_ex", _connect)
    wrap(http.client.HTTPConnection, "putrequest", _begin_request)
    wrap(http.client.HTTPConnection, "getresponse", _get_response)
    wrap(http.client.HTTPConnection, "send", _watched)
    for name in ("read", "read1", "readinto"):
        wrap(http.client.HTTPResponse, name, _watched)
    for name, prepare in ("subprocess", _watch_programs), ("hub.client", _watch_changes):
        if name in sys.modules:
            prepare(sys.modules[name])
        else:
            sys.meta_path.insert(0, _Importing(name, prepare))
    wrap(os, "system", _run_shell)
    wrap(sys, "excepthook", _crash)
    if CONFIG["paths"]:
        paths.redirect(CONFIG["paths"], CONFIG["keep"])
    if sys.stdout:
        prints.install()
    if CONFIG.get("answer"):
        leavings.install(CONFIG["answer"])
    if "desktop" in CONFIG:
        import_module(".desktop", __package__).install()
    if "seed" in CONFIG:
        stepped.seed_chance(CONFIG["seed"])
    if "now" in CONFIG:
        stepped.stop_clock(CONFIG["now"])
    elif "shift" in CONFIG:
        stepped.shift_clock(CONFIG["shift"])


def _watch_programs(subprocess: Any) -> None:
    wrap(subprocess.Popen, "__init__", _start_program)


def _watch_changes(client: Any) -> None:
    wrap(client.Changes, "others", _find_other_changes)
    wrap(client.asynchronous, "outside", _find_other_changes)


def _find_other_changes(original: Callable[..., Any], *args: Any, **options: Any) -> Any:
    """A reward makes only a bool of these, and then its 0 could not say what changed."""

    def verb(sides: Any) -> str:
        return "added" if "old" not in sides else "edited" if "new" in sides else "removed"

    if diff := original(*args, **options):
        note("other_changes", json.dumps([(verb(sides), path) for path, sides in diff.items()]))
    return diff


def _crash(original: Callable[..., None], kind: type, error: BaseException, trace: Any) -> None:
    note("crashed", _cause_of(error))
    original(kind, error, trace)


def _cause_of(error: BaseException) -> str:
    """The `machine`, something `absent` that the agent was to make, or else `unknown`."""
    code = errno.errorcode.get(getattr(error, "errno", None) or 0)
    if isinstance(error, ImportError) or code in _MACHINE_ERRORS or hasattr(error, "cua_program"):
        return "machine"
    if isinstance(error, FileNotFoundError) and "/Downloads" in str(error.filename):
        return "absent"
    # urllib's error is itself the response. That of requests has one.
    response = getattr(error, "response", error)
    status = getattr(response, "status_code", None) or getattr(response, "code", None)
    return (
        "absent" if status == 404 and "/files/" in str(getattr(response, "url", "")) else "unknown"
    )


@cache
def _hub_hosts() -> set[object]:
    addresses = _watched(_resolve, CONFIG["host"], CONFIG["port"])
    return {CONFIG["host"], *(entry[4][0] for entry in addresses)}


def _admit(host: str | bytes, port: object) -> bool:
    """Whether it is the hub. Raises for any other host, unless a judge is asking."""
    name = os.fsdecode(host)
    if str(port) == str(CONFIG["port"]) and name in _hub_hosts():
        return True
    if not Judge.active:
        note("refused", f"{name}:{port}")
        raise PermissionError(f"a task's scripts may only reach the hub, not {name}:{port}")
    return False


def _check_judges_host(address: str) -> None:
    """The sandbox has no way to any other. This only says so."""
    if CONFIG["judge_hosts"] is not None and address not in CONFIG["judge_hosts"]:
        remedy = "write that URL in its file, or in a variable that --pass-env names"
        note("judge_failed", cause := f"it may not reach {address}: {remedy}")
        raise PermissionError(cause)


def _watched(original: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    try:
        return original(*args, **kwargs)
    except BlockingIOError:
        raise
    except (OSError, http.client.HTTPException) as error:
        if not isinstance(error, PermissionError):
            if Judge.active:
                Judge.trouble = f"{type(error).__name__}: {error}"
            else:
                note("failed", f"{type(error).__name__}: {error}")
        raise


def _look_up(original: Callable[..., Any], host: Any, port: Any, *args: Any, **kwargs: Any) -> Any:
    if host and port and not _admit(host, port):
        _check_judges_host(f"{os.fsdecode(host).lower()}:{port}")
    return _watched(original, host, port, *args, **kwargs)


def _connect(original: Callable[..., Any], sock: socket.socket, address: Any) -> Any:
    if sock.family not in (socket.AF_INET, socket.AF_INET6):
        return original(sock, address)
    if not _admit(*address[:2]):
        Judge.trouble = None
        return _watched(original, sock, address)
    note("called")
    # A name with several addresses is tried at each, so one refusal is not yet a failure.
    try:
        result = original(sock, address)
    except BlockingIOError:
        raise
    except OSError as error:
        note("unreachable", f"{type(error).__name__}: {error}")
        raise
    note("connected", "again" if len(_hub_hosts()) > 2 else "")
    return result


def _begin_request(
    original: Callable[..., Any], connection: Any, method: str, url: str, *args: Any, **kwargs: Any
) -> Any:
    connection.cua_request = (method, url.removeprefix(CONFIG["prefix"]))
    return original(connection, method, url, *args, **kwargs)


def _get_response(original: Callable[..., Any], connection: Any) -> Any:
    response = _watched(original, connection)
    method, path = getattr(connection, "cua_request", ("?", "?"))
    if Judge.active:
        failed = response.status >= 400
        Judge.trouble = f"{method} {path} was answered {response.status}" if failed else None
    elif response.status >= 400:
        note("answered", json.dumps([method, path, response.status]))
    elif response.getheader("X-Hub-Session") == "unknown":
        note("unknown_sid", f"{method} {path}")
    return response


def _start_program(
    original: Callable[..., Any], process: Any, args: Any, *more: Any, **options: Any
) -> None:
    """Scripts name the browser by its full path too, or start it in an environment of their own."""
    note("spawned")
    if (env := options.get("env")) is not None:
        kept = {name: os.environ[name] for name in CONFIG["variables"] if name in os.environ}
        search = f"{CONFIG['bin']}:{env.get('PATH', os.defpath)}"
        options["env"] = {**kept, **env, "PATH": search}
        if "HOME" in env:
            options["env"]["HOME"] = paths.moved(env["HOME"])
    if options.get("cwd") is not None:
        options["cwd"] = paths.moved(options["cwd"])
    words = [args] if isinstance(args, str | bytes | os.PathLike) else args
    commands = [paths.in_command(os.fsdecode(word), CONFIG) for word in words]
    try:
        original(process, commands, *more, **options)
    except FileNotFoundError as error:
        error.cua_program = commands[0]  # type: ignore[attr-defined]
        raise
    if commands[0] in CONFIG["browsers"]:
        # Its shim only notes the call. Two at once would leave the order of the tabs to chance.
        process.wait()


def _run_shell(original: Callable[[str], int], command: str) -> int:
    note("spawned")
    return original(paths.in_command(os.fsdecode(command), CONFIG))
