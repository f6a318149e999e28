"""Bringing a window's downloads into its home folder, under the names that Chromium gives."""

import errno
import itertools
import os
import shutil
import tempfile
from pathlib import Path

from hub.browser.devtools import Message

_LONGEST_NAME = 200
_NO_CONTENT = (204, 205)


class Downloads:
    def __init__(self, scratch: Path, home: Path | None) -> None:
        #: Where Chromium writes them, each under its id.
        self.arrivals = Path(tempfile.mkdtemp(prefix="downloads-", dir=scratch))
        #: How many the pages have asked for that Chromium has yet to announce.
        self.expected = 0
        #: The names of those under way, by id.
        self.under_way: dict[str, str] = {}
        #: Those that have landed since this was last emptied.
        self.landed: list[Path] = []
        #: The ids of those that the agent has cancelled.
        self.unwanted: set[str] = set()
        self._home = home
        #: One that its source refuses, as with a 404, is cancelled before it makes any progress.
        self._flowing: set[str] = set()
        #: By frame, the request for a page that has been answered, and is not yet shown.
        self._unshown: dict[str, str] = {}

    def hear(self, method: str, params: Message) -> None:
        """A page that is answered and then dropped is a download, yet to be announced."""
        match method:
            case "Network.responseReceived" if params["type"] == "Document":
                if params["response"]["status"] not in _NO_CONTENT:
                    self._unshown[params["frameId"]] = params["requestId"]
            case "Page.frameNavigated":
                self._unshown.pop(params["frame"]["id"], None)
            case "Network.loadingFailed" if params["requestId"] in self._unshown.values():
                self.expected += bool(params.get("canceled"))

    def begin(self, params: Message) -> bool:
        """Returns whether it came in place of a page."""
        self.expected = max(0, self.expected - 1)
        self.under_way[params["guid"]] = params["suggestedFilename"]
        return self._unshown.pop(params["frameId"], None) is not None

    def progress(self, params: Message) -> None:
        """Raises `OSError` if the machine has lost it, as on a full disk."""
        id = params["guid"]
        if params["state"] == "inProgress":
            self._flowing.add(id)
            return
        name = self.under_way.pop(id)
        if params["state"] == "completed":
            self.keep(name, self.arrivals / id)
        elif id in self._flowing - self.unwanted:
            raise OSError(errno.EIO, "Chromium broke it off, as it does when the disk is full")

    def keep(self, name: str, file: Path) -> None:
        if self._home is None:
            return
        folder = self._home / "Downloads"
        # A task's script may have left a link here, and this process is not in its sandbox.
        if folder.is_symlink():
            folder.unlink()
        folder.mkdir(parents=True, exist_ok=True)
        plain = Path(name.replace("/", "_").strip(". ") or "download")
        stem, suffix = (
            part.encode(errors="replace")[:size].decode(errors="ignore")
            for part, size in ((plain.stem, _LONGEST_NAME), (plain.suffix, 20))
        )
        names = (f"{stem} ({n}){suffix}" if n else f"{stem}{suffix}" for n in itertools.count())
        target = next(folder / each for each in names if not os.path.lexists(folder / each))
        shutil.copyfile(file, target)
        self.landed.append(target)

    def remove(self) -> None:
        shutil.rmtree(self.arrivals, ignore_errors=True)
