"""The mock apps of one desktop: an episode, which its scripts and its browser reach."""

import socket
import uuid
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from hub.client import Report
from hub.desktop.chromium import Site
from hub.errors import HubError
from hub.tasks.formats.hosted.addresses import fill
from hub.tasks.formats.hosted.gate import Gate
from hub.tasks.formats.hosted.prepared import take_lease
from hub.tasks.formats.hosted.scripts import ScriptedTask
from hub.tasks.formats.hosted.starts import Start, find_starts, seeded_sids, sid_files, written_sids
from hub.tasks.formats.hosted.workspace import app_variables
from hub.tasks.formats.lease import GRACE_SECONDS
from hub.tasks.formats.soundness import flagged
from hub.tasks.rig import Rig


class Apps:
    def __init__(self, rig: Rig, task: ScriptedTask, seed: int | None, tmp: Path) -> None:
        """`tmp` is the desktop's."""
        self._rig, self._task, self._tmp, self._sid = rig, task, tmp, str(uuid.uuid4())
        self._held, options = ExitStack(), rig.options
        self.episode = rig.client.episode(
            compat=task.COMPAT,
            timezone=options.timezone,
            seed=seed,
            ttl=options.limits.seconds + options.page_timeout + GRACE_SECONDS,
        )
        self._held.callback(self.episode.delete)
        self.gate = Gate(rig.scripts_http, self.episode)
        #: The setup shares the agent's network, so this works only within `open_to_setup`.
        self.setups_door = self.gate.door._replace(serve=self._serve_setup)
        self._is_open = False
        self.starts: list[Start] = []
        self._sid_files: dict[Path, tuple[int, int] | None] = {}
        hub = urlsplit(self.gate.url)
        #: For the watch in a script, and the script's environment.
        self.config = {"host": hub.hostname, "port": hub.port or 80, "prefix": hub.path}
        self.variables = app_variables(self.gate.url, task.apps)

    def fill(self, text: str, file: str = "") -> str:
        return fill(text, self._task.addresses, base=self.gate.url, sid=self._sid, file=file)

    def instruction(self) -> str:
        task = self._task
        return fill(task.instruction, task.addresses, base=self.episode.page_url, sid=self._sid)

    @contextmanager
    def open_to_setup(self) -> Iterator[None]:
        self._rig.capture_defaults(self._task.apps, None)
        self._is_open = True
        try:
            yield
        finally:
            self._is_open = False

    def site(self, opened: Iterable[str]) -> Site:
        """After the setup, which gave a browser the addresses in `opened`."""
        rig, episode = self._rig, self.episode
        seeded = seeded_sids(rig, episode, self._task.apps)
        written = {self._sid, *written_sids(self._tmp)}
        self.starts = find_starts(rig, episode, seeded, opened, written)
        self._held.callback(take_lease(episode, seeded, self.starts).end)
        for start in self.starts:
            rig.require_bundle(start.app)
        sids = {sid for each in seeded.values() for sid in each}
        files = [f for f in sid_files(self._tmp) if any(s.encode() in f.read_bytes() for s in sids)]
        self._sid_files = {file: _stamp(file) for file in files}
        pages = [episode.page_url + self._for_pages(start.path) for start in self.starts]
        return Site(episode.page_url, self.gate.url, pages)

    def report(self) -> Report:
        return self.episode.report(accept_flags="all")

    def is_saving(self) -> bool:
        """The hub waits a moment for a page that is."""
        return bool(flagged(self.report(), "not_quiet"))

    def changed_sid_file(self) -> str | None:
        """The reward learns from such a file whose state to read."""
        changed = (file for file, stamp in self._sid_files.items() if _stamp(file) != stamp)
        return next((f"/tmp/{file.name}" for file in changed), None)

    def state(self) -> dict[str, Any]:
        sessions = (self.episode.session(start.app, start.sid) for start in self.starts)
        return {s.app: s.read(diff="none", accept_flags="all").current_state for s in sessions}

    def close(self) -> None:
        with suppress(HubError):
            self._held.close()

    def _for_pages(self, path: str) -> str:
        urls = self.episode.harness_url, self.episode.page_url
        secret, public = (url.rpartition("/")[2] for url in urls)
        return path.replace(secret, public)

    def _serve_setup(self, connection: socket.socket) -> None:
        if self._is_open:
            self.gate.door.serve(connection)


def _stamp(file: Path) -> tuple[int, int] | None:
    """It differs even once a change has been undone."""
    with suppress(OSError):
        found = file.lstat()
        return found.st_ino, found.st_ctime_ns
    return None
