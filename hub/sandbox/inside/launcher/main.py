"""Forks a supervisor for each job that arrives on standard input, which is a socket."""

import gc
import os
import signal
import socket
import sys
from contextlib import suppress

from .supervisor import supervise

_MOST_DESCRIPTORS = 64


def serve(isolation: str, *modules: str) -> None:
    if modules:
        from . import warm

        warm.load(modules, rewrites=isolation == "rewrite")
    # A collection in a fork would write to every page of these objects, and so copy it.
    gc.freeze()
    signal.signal(signal.SIGCHLD, lambda *_: _reap(os.WNOHANG))
    jobs = socket.socket(fileno=os.dup(0))
    jobs.send(b"+")
    while descriptors := socket.recv_fds(jobs, 1, _MOST_DESCRIPTORS)[1]:
        # If there is no fork to be had, the runner finds the job's socket closed.
        with suppress(BlockingIOError, MemoryError):
            if not os.fork():
                try:
                    jobs.close()
                    supervise(descriptors, sys.modules.get(f"{__package__}.warm"))
                finally:
                    os._exit(0)
        for descriptor in descriptors:
            os.close(descriptor)
    _reap(0)
    os._exit(0)


def _reap(flags: int) -> None:
    with suppress(ChildProcessError):
        while os.waitpid(-1, flags)[0]:
            pass
