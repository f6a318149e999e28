"""Running a task's setup once, and learning which pages it starts on."""

import random
import threading
import uuid
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import parse_qs, urlencode, urlsplit

from hub.client import Episode
from hub.errors import Abort, HubError, Skip
from hub.sandbox.shims import BROWSERS, DESKTOP_PROGRAMS
from hub.settings import clock_start
from hub.tasks.formats import lease
from hub.tasks.formats.hosted.score import check_script
from hub.tasks.formats.hosted.scripts import Copy, ScriptedTask
from hub.tasks.formats.hosted.workspace import Timing, Workspace
from hub.tasks.formats.stage import Conditions, ScriptRun
from hub.tasks.rig import Rig

#: The sid of an empty session, in an episode that has no other by which to renew its lease.
LEASE_SID = "_lease"


class Start(NamedTuple):
    app: str
    sid: str
    #: The part of its URL after the episode's.
    path: str


class Fork(NamedTuple):
    episode: Episode
    workspace: Workspace


class Prepared:
    """An episode and a workspace as the setup left them. Rollouts fork both, and change neither."""

    def __init__(
        self, rig: Rig, task: ScriptedTask, scripts: list[ScriptRun], conditions: Conditions
    ) -> None:
        """Each script that runs is added to `scripts`, so that a failed setup has a trace too."""
        if task.needs_judge and not rig.options.judge:
            raise Abort(f"{task.reward.name} imports reward_judge: supply one with --judge FILE")
        self.rig, self.task, self.scripts = rig, task, scripts
        start, chance = clock_start(conditions.clock, rig.options.timezone), random.Random()
        timing = Timing(start, conditions.seed, conditions.stepped)
        if conditions.stepped:
            chance.seed(f"sid {conditions.seed}")
        self.sid = str(uuid.UUID(int=chance.getrandbits(128), version=4))
        #: A state on which the reward gives a score; "" if it has failed there, None if not tried.
        self.reward_works_on: str | None = None
        self._lease: lease.Lease | None = None
        self._forks: set[Fork] = set()
        self._is_closing = False
        self._lock = threading.Lock()
        self.episode = rig.client.episode(
            compat=task.COMPAT,
            clock=conditions.clock,
            timezone=rig.options.timezone,
            seed=conditions.seed,
            ttl=rig.options.limits.seconds + lease.GRACE_SECONDS,
        )
        self.workspace = Workspace(rig, task, self.episode, self.sid, timing)
        try:
            # Only now: the hub keeps an hour's defaults while an episode is in that hour.
            rig.capture_defaults(task.apps, conditions.clock)
            self._set_up()
            seeded = self._seeded_sids()
            self.starts = self._find_starts(seeded)
            self._take_lease(seeded)
        except BaseException:
            self.close()
            raise

    def fork(self) -> Fork:
        """A copy that lasts until `discard`."""
        assert self._lease is not None
        (episode,) = self.episode.fork()
        try:
            fork = Fork(episode, self.workspace.fork(episode))
        except BaseException:
            episode.delete()
            raise
        self._lease.add(episode)
        with self._lock:
            self._forks.add(fork)
        return fork

    def discard(self, fork: Fork) -> None:
        self._remove(fork)
        with self._lock:
            self._forks.discard(fork)
        if self._is_closing:
            self.close()

    def close(self) -> None:
        """It goes with its last fork, whose reward may yet have to be tried on a fresh one."""
        with self._lock:
            self._is_closing = True
            if self._forks:
                return
        if self._lease:
            self._lease.end()
        self._remove(Fork(self.episode, self.workspace))

    def _remove(self, fork: Fork) -> None:
        if self._lease:
            self._lease.discard(fork.episode)
        fork.workspace.remove()
        with suppress(HubError):
            fork.episode.delete()

    def _take_lease(self, seeded: dict[str, list[str]]) -> None:
        app, (sid, *_) = next(iter(seeded.items()), (self.starts[0].app, [LEASE_SID]))
        if not seeded:
            self.episode.session(app, sid).set({})
        self._lease = lease.Lease(app, sid)
        self._lease.add(self.episode)

    def _set_up(self) -> None:
        self.workspace.lay_out()
        for step in self.task.setup:
            if isinstance(step, Copy):
                self.workspace.copy(step)
                continue
            run = self.workspace.run(step, linger=True)
            self.scripts.append(run)
            for program, *_ in run.launches:
                if program in DESKTOP_PROGRAMS:
                    raise Skip(f"needs a desktop ({program})")
            check_script(run)

    def _seeded_sids(self) -> dict[str, list[str]]:
        """By app, in the order in which the task names its apps."""
        seeded: dict[str, list[str]] = {self.rig.app(app): [] for app in self.task.apps}
        for session in self.episode.report(accept_flags="all").sessions:
            if session.rev:
                seeded.setdefault(session.app, []).append(session.sid)
        return {app: sids for app, sids in seeded.items() if sids}

    def _find_starts(self, seeded: dict[str, list[str]]) -> list[Start]:
        """The pages that the setup opened, then one for each other app that it seeded."""
        starts = [self._start(path, seeded) for path in self._opened_paths()]
        for app in seeded:
            if all(start.app != app for start in starts):
                starts.append(self._start(f"/{app}/", seeded))
        if not starts:
            raise Abort("the setup seeded no app and opened no page")
        return list(dict.fromkeys(starts))

    def _opened_paths(self) -> list[str]:
        # A script may write the URL without its scheme, or as the value of --app.
        base = self.episode.harness_url.partition("://")[2]
        return [
            word.partition(base)[2]
            for run in self.scripts
            for program, *words in run.launches
            for word in words
            if program in BROWSERS and f"{base}/" in word
        ]

    def _start(self, path: str, seeded: dict[str, list[str]]) -> Start:
        parts = urlsplit("/" + path.lstrip("/"))
        app = self.rig.app(parts.path.split("/")[1])
        sids = seeded.get(app, [])
        if named := parse_qs(parts.query).get("sid"):
            if sids and named[0] not in sids:
                raise Abort(f"the setup opens {app} with the sid {named[0]!r}, but seeded another")
            return Start(app, named[0], parts.geturl())
        if len(sids) > 1:
            sids = [sid for sid in sids if sid in self.workspace.written_sids()]
            if len(sids) != 1:
                raise Abort(f"the setup seeded several sids of {app}, and opened none of them")
        sid = sids[0] if sids else ""
        query = "&".join(filter(None, (parts.query, sid and urlencode({"sid": sid}))))
        return Start(app, sid, parts._replace(query=query).geturl())
