"""Questions about a process that may end while it is being asked."""

import psutil


def is_alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def command_of(process):
    """Its program and arguments, as a list. Empty for one that has ended."""
    try:
        return process.cmdline()
    except psutil.Error:
        return []
