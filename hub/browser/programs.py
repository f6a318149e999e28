"""Finding Chromium: the one that `CUA_HUB_CHROMIUM` names, on PATH, or among Playwright's own."""

import importlib.util
import os
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

from hub.errors import Unavailable

SETTING = "CUA_HUB_CHROMIUM"

#: Names on PATH, and then patterns in Playwright's folder.
_Kind = tuple[tuple[str, ...], tuple[str, ...]]
# Chromium without its user interface takes a third of the CPU time to open a page.
_SHELL: _Kind = (
    ("chromium-headless-shell", "chrome-headless-shell"),
    ("chromium_headless_shell-*/*/*headless?shell",),
)
_FULL: _Kind = (
    ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable"),
    ("chromium-*/*/chrome", "chromium-*/*/*.app/Contents/MacOS/*"),
)


def find_chromium(*, headless: bool = True) -> Path:
    if named := os.environ.get(SETTING, "").strip():
        if not (program := shutil.which(os.path.expanduser(named))):
            raise Unavailable(f"{SETTING} is {named!r}, which is not a program: name a Chromium")
        return Path(program).absolute()
    for kind in (_SHELL, _FULL) if headless else (_FULL,):
        if found := next(_installed(*kind), None):
            return found.absolute()
    remedy = "run `cua-hub doctor --fix`" if headless else "run `playwright install chromium`"
    raise Unavailable(f"Chromium was not found: {remedy}, or name one in {SETTING}")


def _installed(names: tuple[str, ...], patterns: tuple[str, ...]) -> Iterator[Path]:
    on_path = map(Path, filter(None, map(shutil.which, names)))
    yield from (program for program in on_path if not _is_snap(program))
    folder = playwrights_folder()
    for pattern in patterns:
        # The newest first. Revision 1200 is newer than 999.
        yield from sorted(
            folder.glob(pattern), key=lambda path: _revision(path, folder), reverse=True
        )


def _revision(program: Path, folder: Path) -> tuple[int, str]:
    release = program.relative_to(folder).parts[0]
    return len(release), release


def _is_snap(program: Path) -> bool:
    """Ubuntu's `chromium-browser` only starts a snap, which has a /tmp that we cannot see."""
    if program.resolve().name == "snap":
        return True
    try:
        with program.open("rb") as file:
            start = file.read(8192)
    except OSError:
        return False
    return start.startswith(b"#!") and b"/snap/bin/" in start


def playwrights_folder() -> Path:
    """By Playwright's own rules. Asking it would mean starting its driver."""
    chosen = os.environ.get("PLAYWRIGHT_BROWSERS_PATH")
    if chosen == "0" and (package := importlib.util.find_spec("playwright")) and package.origin:
        return Path(package.origin).parent / "driver/package/.local-browsers"
    if chosen:
        return Path(chosen)
    if sys.platform == "darwin":
        return Path.home() / "Library/Caches/ms-playwright"
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "ms-playwright"
