"""Showing a verifier the engine's Chromium, at each place where one may look for a browser."""

import importlib.util
import json
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from hub.browser.programs import find_chromium
from hub.errors import Unavailable
from hub.sandbox import Mount

_VARIABLES = (
    "CUA_SWE_CHROMIUM_EXECUTABLE",
    "CUA_SWE_VERIFIER_CHROME_PATH",
    "CHROME_PATH",
    "PUPPETEER_EXECUTABLE_PATH",
)
#: By the name of each download, where Playwright's releases expect its program.
_PLACES = {
    "chromium": ("chrome-linux/chrome", "chrome-linux64/chrome", "chrome-linux-arm64/chrome"),
    "chromium-headless-shell": (
        "chrome-linux/headless_shell",
        "chrome-headless-shell-linux64/chrome-headless-shell",
        "chrome-headless-shell-linux-arm64/chrome-headless-shell",
    ),
}


def offer_chromium(parent: Path, packages: Path) -> tuple[list[Mount], dict[str, str]]:
    """The mounts and variables for a verifier. `packages` is the task's own node_modules."""
    try:
        program = find_chromium().resolve()
    except Unavailable:
        # A verifier that needs one says so.
        return [], {}
    downloads = Path(tempfile.mkdtemp(prefix="browsers-", dir=parent))
    for place in set(_expected_places(packages)):
        (downloads / place).parent.mkdir(parents=True)
        (downloads / place).symlink_to(program)
    folders = [downloads] if program.is_relative_to("/usr") else [downloads, program.parent]
    return [Mount(folder, str(folder)) for folder in folders], {
        **dict.fromkeys(_VARIABLES, str(program)),
        "PLAYWRIGHT_BROWSERS_PATH": str(downloads),
        "PLAYWRIGHT_SKIP_VALIDATE_HOST_REQUIREMENTS": "1",
    }


def _expected_places(packages: Path) -> Iterator[str]:
    """Those of this Python's Playwright, and of one that the task has installed."""
    folders = [packages / "playwright-core"]
    if (found := importlib.util.find_spec("playwright")) and found.origin:
        folders.append(Path(found.origin).parent / "driver/package")
    for folder in folders:
        with suppress(FileNotFoundError):
            for each in json.loads((folder / "browsers.json").read_bytes())["browsers"]:
                download = f"{each['name'].replace('-', '_')}-{int(each['revision'])}"
                yield from (f"{download}/{place}" for place in _PLACES.get(each["name"], ()))
