"""Runs one job: enters its sandbox, starts its program, and says how that ended.

On the job's socket the runner sends a line of JSON. The answer is `+` with the listeners that it
asked for, and at last a report. The program ends when the runner closes the socket or dies.
"""

from __future__ import annotations

import fcntl
import json
import os
import resource
import select
import signal
import socket
import sys
import time
from contextlib import suppress

from . import namespaces
from .usage import Usage

# Every launcher would pay for importing typing.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_LINUX = sys.platform == "linux"


def supervise(descriptors: list[int], warm: Any) -> None:
    """`descriptors` are the job's socket, the program's own, and last the sandbox's, if any."""
    runner = socket.socket(fileno=descriptors[0])
    with runner.makefile("rb") as lines:
        job = json.loads(lines.readline())
    given = dict(zip(job["descriptors"], descriptors[1:], strict=False))
    ended, wake = os.pipe()
    os.set_blocking(wake, False)
    signal.signal(signal.SIGCHLD, lambda *_: None)
    signal.set_wakeup_fd(wake, warn_on_full_buffer=False)
    try:
        usage, users, listeners = Usage(job), None, []
        if job["holder"]:
            users = namespaces.enter(descriptors[-1])
            listeners = [namespaces.listen(*address) for address in job["listen"]]
        elif _LINUX:
            namespaces.adopt_orphans()
        if not (program := os.fork()):
            _become_program(job, given, users, warm)
    except OSError as error:
        runner.sendall(f"!{error}".encode())
        return
    report: dict[str, object] = {}
    try:
        socket.send_fds(runner, [b"+"], listeners)
        for descriptor in (*given.values(), *listeners):
            os.close(descriptor)
        report = _watch(program, job, usage, runner, ended)
    finally:
        # What a program leaves in a sandbox lasts as long as the sandbox.
        if "code" not in report or not job["holder"]:
            _kill(program, usage.processes() if not job["holder"] else [])
        if "code" not in report:
            report |= {"code": _code(os.waitpid(program, 0)[1]), "stopped": True}
    runner.sendall(json.dumps(report).encode())


def _watch(
    program: int, job: dict[str, Any], usage: Usage, runner: socket.socket, ended: int
) -> dict[str, object]:
    """Has no `code` if the program is still running."""
    report: dict[str, object] = {}
    leave, pause = None, 0.001
    while True:
        ready = select.select([runner.fileno(), ended], [], [], pause if leave else usage.PERIOD)[0]
        if ended in ready:
            os.read(ended, 4096)
        with suppress(ChildProcessError):
            while (child := os.waitpid(-1, os.WNOHANG))[0]:
                if child[0] == program:
                    report["code"], leave = _code(child[1]), time.monotonic() + job["linger"]
        is_over = runner.fileno() in ready or bool(
            leave and (time.monotonic() >= leave or not _has_survivors(program, job, usage))
        )
        if limit := usage.passed_limit(last_look=is_over):
            return report | {"passed": limit}
        if is_over:
            return report
        pause = min(2 * pause, 0.02) if leave else pause


def _has_survivors(group: int, job: dict[str, Any], usage: Usage) -> bool:
    if _LINUX:
        # The sandbox's first process has one child of its own.
        return len(usage.processes()) > bool(job["holder"])
    with suppress(OSError):
        os.killpg(group, 0)
        return True
    return False


def _kill(program: int, others: list[int]) -> None:
    with suppress(OSError):
        os.killpg(program, signal.SIGKILL)
    # It may not have made its group yet.
    for process in (program, *others):
        with suppress(OSError):
            os.kill(process, signal.SIGKILL)


def _code(status: int) -> int:
    """As a shell gives it."""
    code = os.waitstatus_to_exitcode(status)
    return code if code >= 0 else 128 - code


def _become_program(
    job: dict[str, Any], given: dict[int, int], users: int | None, warm: Any
) -> None:
    argv = job["argv"]
    try:
        os.setsid()
        signal.set_wakeup_fd(-1)
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        if job["holder"]:
            namespaces.give_up_powers(users)
        _keep_only(given if 0 in given else given | {0: os.open(os.devnull, os.O_RDONLY)})
        os.chdir(job["cwd"])
        _limit(job)
        if warm:
            warm.run_if_able(argv, job["env"])
        for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
            signal.signal(ignored_by_python, signal.SIG_DFL)
        os.execvpe(argv[0], argv, job["env"])
    except BaseException as error:
        os.write(2, f"{argv[0]}: {getattr(error, 'strerror', None) or repr(error)}\n".encode())
    finally:
        os._exit(127)


def _keep_only(descriptors: dict[int, int]) -> None:
    """Each takes the number that is its key."""
    top = max(descriptors) + 1
    aside = {to: fcntl.fcntl(now, fcntl.F_DUPFD, top) for to, now in descriptors.items()}
    for to, now in aside.items():
        os.dup2(now, to)
    kept = sorted(descriptors)
    # Above `top` lie only this process's own, which are few.
    for low, high in zip(kept, [*kept[1:], top + 256], strict=True):
        os.closerange(low + 1, high)


def _limit(job: dict[str, Any]) -> None:
    limits = {
        resource.RLIMIT_DATA: job["memory"],
        resource.RLIMIT_FSIZE: job["file_size"],
        resource.RLIMIT_CORE: 0,
    }
    if job["holder"] and namespaces.COUNT_THEIR_OWN_PROCESSES:
        # Holds a fork bomb until the supervisor next looks.
        limits[resource.RLIMIT_NPROC] = 2 * job["processes"]
    for kind, most in limits.items():
        # The user's own limit may be lower already.
        with suppress(ValueError, OSError):
            resource.setrlimit(kind, (most, most))
    # Should the machine run out of memory, the kernel ends this rather than the browser or the hub.
    with suppress(OSError):
        score = os.open("/proc/self/oom_score_adj", os.O_WRONLY)
        try:
            os.write(score, b"1000")
        finally:
            os.close(score)
