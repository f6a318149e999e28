"""Tells the runner what became of a script's calls, and keeps them from any host but the hub.

The dataset's rewards catch every exception and print 0.0, and a call that never arrives leaves no
mark at the hub. So the only place to see it fail is here. Uses nothing but the standard library.
"""

from __future__ import annotations

import http.client
import json
import os
import socket
import sys
from collections.abc import Callable
from functools import cache, wraps
from importlib.machinery import ModuleSpec, PathFinder

from . import paths

# Every script would pay for importing typing.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

CONFIG: dict[str, Any] = json.loads(os.environ.get("CUA_TASK", "{}"))
_append = os.open
_resolve = socket.getaddrinfo


class Judge:
    """While a judge is at work, the script may reach any host."""

    active = 0


class _SubprocessFinder:
    """Wraps `Popen` when it is imported, since most rewards never import it."""

    def find_spec(self, name: str, *_: object, **__: object) -> ModuleSpec | None:
        def execute(original: Callable[[Any], None], module: Any) -> None:
            original(module)
            _wrap(module.Popen, "__init__", _start_program)

        spec = PathFinder.find_spec(name) if name == "subprocess" else None
        if spec:
            _wrap(spec.loader, "exec_module", execute)
        return spec


def note(kind: str, detail: str = "") -> None:
    log = _append(f"{CONFIG['log']}/events", os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600)
    os.write(log, json.dumps([kind, detail]).encode() + b"\n")
    os.close(log)


def install() -> None:
    _wrap(socket, "getaddrinfo", _look_up)
    _wrap(socket.socket, "connect", _connect)
    _wrap(socket.socket, "connect_ex", _connect)
    _wrap(http.client.HTTPConnection, "putrequest", _begin_request)
    _wrap(http.client.HTTPConnection, "getresponse", _get_response)
    _wrap(http.client.HTTPConnection, "send", _watched)
    for name in ("read", "read1", "readinto"):
        _wrap(http.client.HTTPResponse, name, _watched)
    if "subprocess" in sys.modules:
        _wrap(sys.modules["subprocess"].Popen, "__init__", _start_program)
    else:
        sys.meta_path.insert(0, _SubprocessFinder())
    _wrap(os, "system", _run_shell)
    if CONFIG["paths"]:
        paths.redirect(CONFIG["paths"], CONFIG["keep"])


def _wrap(owner: Any, name: str, wrapper: Callable[..., Any]) -> None:
    original = getattr(owner, name)

    @wraps(original)
    def call(*args: Any, **kwargs: Any) -> Any:
        return wrapper(original, *args, **kwargs)

    setattr(owner, name, call)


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


def _watched(original: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    try:
        return original(*args, **kwargs)
    except BlockingIOError:
        raise
    except (OSError, http.client.HTTPException) as error:
        if not isinstance(error, PermissionError):
            note("judge_trouble" if Judge.active else "failed", f"{type(error).__name__}: {error}")
        raise


def _look_up(original: Callable[..., Any], host: Any, port: Any, *args: Any, **kwargs: Any) -> Any:
    if host and port:
        _admit(host, port)
    return _watched(original, host, port, *args, **kwargs)


def _connect(original: Callable[..., Any], sock: socket.socket, address: Any) -> Any:
    if sock.family not in (socket.AF_INET, socket.AF_INET6):
        return original(sock, address)
    if not _admit(*address[:2]):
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
    connection.cua_request = f"{method} {url.removeprefix(CONFIG['prefix'])}"
    return original(connection, method, url, *args, **kwargs)


def _get_response(original: Callable[..., Any], connection: Any) -> Any:
    response = _watched(original, connection)
    request = getattr(connection, "cua_request", "a request")
    if response.status >= 400:
        kind = "judge_trouble" if Judge.active else "answered"
        note(kind, f"{request} was answered {response.status}")
    elif response.getheader("X-Hub-Session") == "unknown":
        note("unknown_sid", request)
    return response


def _start_program(
    original: Callable[..., Any], process: Any, args: Any, *more: Any, **options: Any
) -> Any:
    """Scripts name the browser by its full path too, or start it in an environment of their own."""
    note("spawned")
    if (env := options.get("env")) is not None:
        kept = {name: os.environ[name] for name in CONFIG["variables"] if name in os.environ}
        search = f"{CONFIG['bin']}:{env.get('PATH', os.defpath)}"
        options["env"] = {**kept, **env, "PATH": search}
    if options.get("cwd") is not None:
        options["cwd"] = paths.moved(options["cwd"])
    words = [args] if isinstance(args, str | bytes | os.PathLike) else args
    commands = [paths.in_command(os.fsdecode(word), CONFIG) for word in words]
    return original(process, commands, *more, **options)


def _run_shell(original: Callable[[str], int], command: str) -> int:
    note("spawned")
    return original(paths.in_command(os.fsdecode(command), CONFIG))
