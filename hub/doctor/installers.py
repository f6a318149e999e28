"""The ways to install something."""

import os
import shlex
import shutil
import subprocess
import sys
from dataclasses import dataclass
from functools import cache
from typing import Protocol

from hub.browser.programs import SETTING


class Installer(Protocol):
    def can_help(self) -> bool: ...

    def install(self) -> bool:
        """Returns whether it went well."""


@dataclass(frozen=True)
class Apt:
    """Packages of Debian and Ubuntu, separated by spaces."""

    packages: str

    def can_help(self) -> bool:
        if not shutil.which("apt-get"):
            return False
        query = [
            "dpkg-query",
            "--show",
            "--showformat=${db:Status-Status} ",
            *self.packages.split(),
        ]
        states = subprocess.run(query, capture_output=True, text=True).stdout.split()
        return states.count("installed") < len(self.packages.split())

    def install(self) -> bool:
        _update_lists()
        return _apt("install", "--no-install-recommends", *self.packages.split())

    def __str__(self) -> str:
        return f"apt-get install {self.packages}"


@dataclass(frozen=True)
class PlaywrightInstall:
    flags: str

    def can_help(self) -> bool:
        """Not if the user has chosen a Chromium."""
        return not os.environ.get(SETTING, "").strip()

    def install(self) -> bool:
        return _run(sys.executable, "-m", "playwright", "install", *self.flags.split())

    def __str__(self) -> str:
        return f"playwright install {self.flags}"


@cache
def _update_lists() -> None:
    """One source that is down fails this, and the packages may be in another."""
    _apt("update")


def _apt(*words: str) -> bool:
    # With no terminal, nobody could answer sudo's question.
    as_root = [] if os.geteuid() == 0 else ["sudo"] if sys.stdin.isatty() else ["sudo", "-n"]
    return _run(*as_root, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq", "-y", *words)


def _run(*command: str) -> bool:
    print(f"$ {shlex.join(command)}", file=sys.stderr, flush=True)
    try:
        return subprocess.run(command, stdout=subprocess.DEVNULL).returncode == 0
    except OSError as error:
        print(f"{command[0]}: {error.strerror}", file=sys.stderr)
        return False
