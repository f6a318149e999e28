"""Running a task's setup once, and learning which pages it starts on."""

import uuid
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import parse_qs, urlencode, urlsplit

from hub.errors import HubError
from hub.tasks.formats.base import Conditions
from hub.tasks.model import Abort, Copy, Skip, Task
from hub.tasks.scripts.programs import BROWSERS, DESKTOP_PROGRAMS
from hub.tasks.scripts.rig import Rig
from hub.tasks.scripts.score import check_script
from hub.tasks.scripts.workspace import ScriptRun, Workspace


class Start(NamedTuple):
    app: str
    sid: str
    #: The part of its URL after the episode's.
    path: str


class Prepared:
    """An episode and a workspace as the setup left them. Rollouts fork both, and change neither."""

    def __init__(
        self, rig: Rig, task: Task, scripts: list[ScriptRun], conditions: Conditions | None = None
    ) -> None:
        """Each script that runs is added to `scripts`, so that a failed setup has a trace too."""
        if task.problem:
            raise task.problem
        if task.needs_judge and not rig.isolation.has_judge:
            raise Abort(f"{task.reward.name} imports reward_judge: supply one with --judge FILE")
        self.rig, self.task, self.scripts = rig, task, scripts
        conditions = conditions or Conditions(clock=rig.options.clock, seed=rig.options.seed)
        self.sid = str(uuid.uuid4())
        self.episode = rig.client.episode(
            compat="legacy" if task.kind == "bundle" else "standard",
            clock=conditions.clock,
            timezone=rig.options.timezone,
            seed=conditions.seed,
        )
        self.workspace = Workspace(rig, task, self.episode.harness_url, self.sid)
        try:
            self._set_up()
            self.starts = self._find_starts()
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self.workspace.remove()
        with suppress(HubError):
            self.episode.delete()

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

    def _find_starts(self) -> list[Start]:
        """The pages that the setup opened, then one for each other app that it seeded."""
        seeded: dict[str, list[str]] = {}
        for session in self.episode.report(accept_flags="all").sessions:
            if session.rev:
                seeded.setdefault(session.app, []).append(session.sid)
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
