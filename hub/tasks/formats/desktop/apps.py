"""The mock apps of one desktop: an episode, which its scripts and its browser reach."""

import socket
import uuid
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from urllib.parse import urlsplit

from hub.client import Report
from hub.desktop.chromium import Site
from hub.desktop.workstation import LONG_LULL, Workstation
from hub.errors import HubError
from hub.tasks.formats.hosted.addresses import fill
from hub.tasks.formats.hosted.gate import Gate
from hub.tasks.formats.hosted.prepared import take_lease
from hub.tasks.formats.hosted.reward import AgentsFault
from hub.tasks.formats.hosted.scripts import ScriptedTask
from hub.tasks.formats.hosted.stage import keep_changes, page_of
from hub.tasks.formats.hosted.starts import Start, find_starts, seeded_sids, sid_files, written_sids
from hub.tasks.formats.hosted.workspace import app_variables
from hub.tasks.formats.lease import GRACE_SECONDS
from hub.tasks.formats.soundness import broken_rule, check_sound, flagged
from hub.tasks.formats.stage import Ending, Evidence
from hub.tasks.model import Outcome
from hub.tasks.rig import Rig

#: How often a page that is still saving is given more time.
_WAITS = 3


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
        pages = [page_of(episode, start, episode.harness_url).url for start in self.starts]
        return Site(episode.page_url, self.gate.url, pages)

    def report(self) -> Report:
        return self.episode.report(accept_flags="all")

    def seal(self, station: Workstation, ending: Ending, evidence: Evidence) -> Outcome | None:
        """The outcome, if the agent broke a rule. Raises unless the states are its work."""
        is_stuck = not ending.failure and self._await_saves(station)
        self.episode.seal(accept_flags="all")
        sealed = self.report()
        evidence.events = list(sealed.events)
        keep_changes(evidence, self.episode, sealed)
        if invalid := broken_rule(sealed):
            return invalid
        is_agents = is_stuck and not flagged(sealed, "lost_write")
        check_sound(sealed, replace(ending, broke_page=is_agents or bool(station.ended)))
        return None

    def check_sid_files(self) -> None:
        """A reward learns from them whose state to read."""
        for file, stamp in self._sid_files.items():
            if _stamp(file) != stamp:
                raise AgentsFault(f"the agent changed /tmp/{file.name}, which the reward needs")

    def close(self) -> None:
        with suppress(HubError):
            self._held.close()

    def _await_saves(self, station: Workstation) -> bool:
        """Whether a page stays busy and asks nothing of the hub, as in a dialog or a loop."""
        if not (browser := station.browser) or station.ended:
            return False
        station.devices.let_go()
        for _ in range(_WAITS):
            answers = browser.answers
            station.settle(LONG_LULL)
            # The hub itself waits a moment for a page.
            if not flagged(self.report(), "not_quiet"):
                return False
        return browser.answers == answers and not browser.is_waiting()

    def _serve_setup(self, connection: socket.socket) -> None:
        if self._is_open:
            self.gate.door.serve(connection)


def _stamp(file: Path) -> tuple[int, int] | None:
    """It differs even once a change has been undone."""
    with suppress(OSError):
        found = file.lstat()
        return found.st_ino, found.st_ctime_ns
    return None
