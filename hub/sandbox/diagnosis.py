"""Why this machine has no sandbox, and what its user can do about that.

if obstacle := diagnose():
    print(obstacle.cause, obstacle.remedy)
"""

import sys
from contextlib import suppress
from pathlib import Path
from typing import Literal, NamedTuple

from hub.sandbox.bubblewrap import find_bubblewrap

Kind = Literal["not_linux", "not_installed", "container", "apparmor", "turned_off", "unknown"]

_CONTAINER_MARKS = (".dockerenv", "run/.containerenv", "run/secrets/kubernetes.io")
_SWITCHES = {"user.max_user_namespaces": 65536, "kernel.unprivileged_userns_clone": 1}
_PROFILE = "abi <abi/4.0>, profile bwrap {} flags=(unconfined) {{ userns, }}"


class Obstacle(NamedTuple):
    kind: Kind
    cause: str
    remedy: str

    def __str__(self) -> str:
        return f"{self.cause}. To fix that, {self.remedy}"


def diagnose(root: Path = Path("/")) -> Obstacle | None:
    """None if bubblewrap works. The machine's settings are read under `root`."""
    if sys.platform != "linux":
        system = "macOS" if sys.platform == "darwin" else sys.platform
        cause = f"bubblewrap needs Linux, and this is {system}"
        return Obstacle("not_linux", cause, "run cua-hub in a Linux virtual machine or container")
    found = find_bubblewrap()
    if not found.program:
        remedy = "install it: `sudo apt install bubblewrap`, or your system's package of that name"
        return Obstacle("not_installed", "bubblewrap is not installed", remedy)
    return None if found.command else _why_it_fails(found.program, found.failure, root)


def _why_it_fails(program: str, failure: str, root: Path) -> Obstacle:
    for name, value in _SWITCHES.items():
        if _setting(root, name) == "0":
            cause = f"user namespaces are turned off ({failure})"
            return Obstacle("turned_off", cause, f"run `sudo sysctl -w {name}={value}`")
    # A container sees its host's AppArmor setting too, but cannot load a profile.
    is_filtered = "\nSeccomp:\t2" in _read(root / "proc/self/status")
    if is_filtered or any((root / mark).exists() for mark in _CONTAINER_MARKS):
        return Obstacle(
            "container",
            f"this container's seccomp or AppArmor profile forbids namespaces ({failure})",
            "start it with `--security-opt seccomp=unconfined --security-opt apparmor=unconfined`",
        )
    if _setting(root, "kernel.apparmor_restrict_unprivileged_userns") == "1":
        return Obstacle(
            "apparmor",
            f"AppArmor keeps bubblewrap from making namespaces, as on Ubuntu 24.04 ({failure})",
            f"give it a profile: `echo '{_PROFILE.format(Path(program).resolve())}' | sudo tee "
            "/etc/apparmor.d/bwrap && sudo apparmor_parser -r /etc/apparmor.d/bwrap`",
        )
    remedy = "let this user make user namespaces, so that `bwrap --ro-bind / / true` works"
    return Obstacle("unknown", f"bubblewrap does not work here ({failure})", remedy)


def _setting(root: Path, name: str) -> str:
    return _read(root / "proc/sys" / name.replace(".", "/")).strip()


def _read(path: Path) -> str:
    with suppress(OSError):
        return path.read_text(errors="replace")
    return ""
