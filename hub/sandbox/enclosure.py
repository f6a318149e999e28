"""One sandbox: the namespaces that bubblewrap makes for a view, which programs then enter."""

import json
import os
import signal
import socket
import subprocess
import tempfile
import threading
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress
from typing import Any, NamedTuple

from hub.errors import Abort
from hub.sandbox.doors import attend, place_doors
from hub.sandbox.launcher import Launcher
from hub.sandbox.view import View

# The sandbox's first process. It says that all is ready, and ends everything in it when its input
# closes, as it does if the runner dies. While it waits for its subshell, it reaps orphans.
_HOLD = ("/bin/sh", "-c", "exec 2>&-; echo; until (read -r _; :); do :; done")


class Holder(NamedTuple):
    pid: int
    #: Its folder in /proc, which cannot come to mean another process.
    folder: int


class Enclosure:
    """From `Sandbox.enclose`. Its programs share their files, processes and network.

    It is made when the first of them starts. What they leave running ends when it is closed.
    """

    def __init__(self, view: View, command: Sequence[str] | None) -> None:
        """`command` is bubblewrap's. With None, its programs are not confined."""
        self.view, self._command = view, command
        self._unattended, self._hosts = place_doors(view.doors if command else ())
        self._holder: Holder | None = None
        self._held = ExitStack()
        self._is_closed = False
        self._lock = threading.RLock()

    def open(self) -> Holder | None:
        with self._lock:
            if self._is_closed:
                raise Abort("the run was stopped")
            if self._command and not self._holder:
                self._holder = self._hold(self._command)
            return self._holder

    def admit(
        self, launcher: Launcher, job: Mapping[str, Any], descriptors: Mapping[int, int]
    ) -> socket.socket:
        """Start a program with these descriptors, by number. Returns the line to its supervisor."""
        with self._lock, ExitStack() as on_failure:
            holder, doors = self.open(), self._unattended
            line, theirs = socket.socketpair()
            on_failure.enter_context(line)
            with theirs:
                last = [holder.folder] if holder else []
                launcher.hand([theirs.fileno(), *descriptors.values(), *last])
            more = {
                "holder": holder and holder.pid,
                "listen": [*doors],
                "descriptors": [*descriptors],
            }
            line.sendall(json.dumps({**job, **more}).encode() + b"\n")
            answer, listeners, _, _ = socket.recv_fds(line, 1, len(doors))
            if answer != b"+":
                cause = line.recv(1000).decode(errors="replace") or "its supervisor ended"
                raise Abort(f"a program could not be started in its sandbox: {cause}")
            for door, listener in zip(doors.values(), listeners, strict=True):
                os.set_inheritable(listener, False)
                self._held.callback(attend(door, socket.socket(fileno=listener)))
            self._unattended = {}
            on_failure.pop_all()
        return line

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
            self._held.close()

    def _hold(self, command: Sequence[str]) -> Holder:
        ours, theirs = socket.socketpair()
        facts, told = os.pipe()
        with ExitStack() as passed:
            passed.callback(os.close, told)
            self._held.enter_context(ours)
            self._held.callback(os.close, facts)
            more, descriptors = ["--as-pid-1", "--info-fd", str(told)], [told]
            if uid := self.view.uid:
                more += ["--unshare-user", "--uid", str(uid), "--gid", str(uid)]
            if self._hosts:
                hosts = passed.enter_context(tempfile.TemporaryFile())
                os.pwrite(hosts.fileno(), self._hosts.encode(), 0)
                more += ["--ro-bind-data", str(hosts.fileno()), "/etc/hosts"]
                descriptors.append(hosts.fileno())
            process = subprocess.Popen(
                [*command, *more, "--", *_HOLD],
                env={},
                stdin=passed.enter_context(theirs).fileno(),
                stdout=theirs.fileno(),
                stderr=subprocess.PIPE,
                pass_fds=descriptors,
                start_new_session=True,
            )
        if not ours.recv(1):
            said = process.communicate()[1].decode(errors="replace").strip()
            raise Abort(f"a sandbox could not be made: {said[-300:]}")
        self._held.enter_context(process)
        pid = json.loads(os.read(facts, 4096))["child-pid"]
        self._held.callback(_end, process, pid)
        holder = Holder(pid, os.open(f"/proc/{pid}", os.O_RDONLY))
        self._held.callback(os.close, holder.folder)
        return holder


def _end(bubblewrap: "subprocess.Popen[bytes]", holder: int) -> None:
    """Bubblewrap itself ends once the kernel has ended all that was in the sandbox."""
    if bubblewrap.poll() is None:
        with suppress(ProcessLookupError):
            os.kill(holder, signal.SIGKILL)
