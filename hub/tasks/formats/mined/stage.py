"""Setting a mined task up, in an episode of the rollout's own, and scoring it by its rule."""

import hashlib
import json
import tempfile
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import urlencode, urlsplit

import msgspec

from hub.errors import HubError, Skip
from hub.tasks.formats.lease import GRACE_SECONDS, Lease
from hub.tasks.formats.soundness import broken_rule, check_loaded, check_sound, flagged
from hub.tasks.formats.stage import Conditions, Ending, ScriptRun, Setup, Stage, StartPage
from hub.tasks.formats.task import Task
from hub.tasks.model import Outcome
from hub.tasks.rig import Rig

if TYPE_CHECKING:
    from hub.browser.window import Window

_SID = "task"


class Start(msgspec.Struct, kw_only=True, frozen=True):
    """How an app stands when a task begins."""

    app: str
    clock: str
    timezone: str = "UTC"
    viewport: tuple[int, int] = (1280, 720)
    #: The first page, within the app.
    path: str = "/"
    seed: dict[str, Any]


@dataclass(frozen=True, kw_only=True)
class MinedTask(Task):
    start: Start

    async def set_up(self, rig: Rig, conditions: Conditions, scripts: list[ScriptRun]) -> Setup:
        if rig.options.timezone != self.start.timezone:
            raise Skip(f"its dates were played in {self.start.timezone}: give that --timezone")
        return _Setup(rig, self, conditions)

    def parts(self, judge: Path | None) -> Mapping[str, str | Path]:
        """Not its file of tasks, which grows as more are mined."""
        reward = json.dumps(msgspec.to_builtins(self.rule)).encode()
        return {
            "mined.json": self.folder / "mined.json",
            "its instruction": self.instruction,
            "its goal": hashlib.sha256(reward).hexdigest(),
        }


class _Setup(Setup):
    def __init__(self, rig: Rig, task: MinedTask, conditions: Conditions) -> None:
        self.rig, self.task, self.conditions = rig, task, conditions
        self.lease = Lease(task.start.app, _SID)

    async def fork(self) -> Stage:
        return await self.rig.in_thread(_Stage, self)

    async def close(self) -> None:
        self.lease.end()


class _Stage(Stage):
    def __init__(self, setup: _Setup) -> None:
        self._rig = rig = setup.rig
        self._rule = setup.task.rule
        start, self._app = setup.task.start, setup.task.start.app
        with ExitStack() as made:
            home = made.enter_context(tempfile.TemporaryDirectory(dir=rig.scratch))
            self._episode = episode = rig.client.episode(
                compat="standard",
                clock=setup.conditions.clock,
                timezone=start.timezone,
                seed=setup.conditions.seed,
                ttl=2 * GRACE_SECONDS,
            )
            made.callback(episode.delete)
            self._session = episode.session(start.app, _SID)
            self._session.set(start.seed)
            setup.lease.add(episode)
            made.callback(setup.lease.discard, episode)
            self._made = made.pop_all()
        parts = urlsplit(start.path)
        query = "&".join(filter(None, (parts.query, urlencode({"sid": _SID}))))
        path = parts._replace(path=parts.path.lstrip("/"), query=query).geturl()
        page = StartPage(start.app, f"{episode.page_url}/{start.app}/{path}")
        super().__init__(setup.task.instruction, [page], Path(home))

    async def prepare_browser(self, window: "Window") -> None:
        self._rig.require_bundle(self._app)

    async def check_pages(self, window: "Window") -> None:
        report = await self._rig.in_thread(lambda: self._episode.report(accept_flags="all"))
        self.evidence.events = list(report.events)
        self.evidence.seed_kept = not flagged(report, "seed_destroyed")
        check_loaded(report)

    def anonymous(self, text: str) -> str:
        url = self._episode.page_url
        return text.replace(url, "").replace(url.rpartition("/")[2], "")

    async def state(self) -> dict[str, Any]:
        read = await self._rig.in_thread(
            lambda: self._session.read(diff="none", accept_flags="all")
        )
        return {self._app: read.current_state}

    async def score(self, ending: Ending) -> Outcome:
        return await self._rig.in_thread(self._score, ending)

    async def close(self) -> None:
        with suppress(HubError, OSError):
            await self._rig.in_thread(self._made.close)

    def _score(self, ending: Ending) -> Outcome:
        self._episode.seal(accept_flags="all")
        sealed = self._episode.report(accept_flags="all")
        read = self._session.read(diff="items", accept_flags="all")
        self.evidence.events = list(sealed.events)
        self.evidence.keep(self._app, _SID, read.initial_state, read.current_state, read.state_diff)
        if invalid := broken_rule(sealed):
            return invalid
        check_sound(sealed, ending)
        assert self._rule
        return self._rule.score(read.initial_state, read.current_state, ending.answer)
