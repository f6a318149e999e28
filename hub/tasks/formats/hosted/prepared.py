"""Running a task's setup once, and learning which pages it starts on."""

import random
import threading
import uuid
from contextlib import suppress
from typing import NamedTuple

from hub.client import Episode
from hub.errors import Abort, HubError, Skip
from hub.sandbox.shims import BROWSERS, DESKTOP_PROGRAMS
from hub.settings import clock_start
from hub.tasks.formats import lease
from hub.tasks.formats.hosted.score import check_script
from hub.tasks.formats.hosted.scripts import Copy, ScriptedTask
from hub.tasks.formats.hosted.starts import Seeded, Start, find_starts, seeded_sids
from hub.tasks.formats.hosted.workspace import Timing, Workspace
from hub.tasks.formats.stage import Conditions, ScriptRun
from hub.tasks.rig import Rig

#: The sid of an empty session, in an episode that has no other by which to renew its lease.
LEASE_SID = "_lease"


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
            seeded = seeded_sids(rig, self.episode, task.apps)
            written = self.workspace.written_sids()
            self.starts = find_starts(rig, self.episode, seeded, self._opened(), written)
            self._lease = take_lease(self.episode, seeded, self.starts)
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

    def _opened(self) -> list[str]:
        launches = (launch for run in self.scripts for launch in run.launches)
        return [word for program, *words in launches if program in BROWSERS for word in words]


def take_lease(episode: Episode, seeded: Seeded, starts: list[Start]) -> lease.Lease:
    app, (sid, *_) = next(iter(seeded.items()), (starts[0].app, [LEASE_SID]))
    if not seeded:
        episode.session(app, sid).set({})
    taken = lease.Lease(app, sid)
    taken.add(episode)
    return taken
