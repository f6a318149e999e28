"""Running a task's reward on an end state, or on a changed copy of it, with no browser.

    async with open_scorer(rig, task, end) as scorer:
        outcome, scripts = await scorer.score()

The task is set up again, since a reward may read files that its setup wrote.
"""

import json
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from copy import copy
from dataclasses import replace
from typing import NamedTuple
from urllib.parse import unquote

from hub.audit.draft import State
from hub.audit.end_state import EndState
from hub.client import Episode
from hub.errors import Abort, HubError, Skip
from hub.state.comparing import ABSENT
from hub.state.places import Place
from hub.tasks.formats.hosted.prepared import LEASE_SID, Prepared
from hub.tasks.formats.hosted.stage import HostedSetup
from hub.tasks.formats.hosted.task import HostedTask
from hub.tasks.formats.stage import Ending, ScriptRun
from hub.tasks.formats.task import Rule, Task
from hub.tasks.model import Outcome
from hub.tasks.rig import Rig

#: A shorter sid could be a part of other text.
_SHORTEST_REPLACED_SID = 16


class Scored(NamedTuple):
    outcome: Outcome
    scripts: list[ScriptRun]


def require_states(task: Task) -> None:
    """Raise unless the task can run, and is scored on states that the hub keeps."""
    if task.problem:
        raise task.problem
    if not (task.rule or isinstance(task, HostedTask)):
        raise Skip(f"a task of the kind {task.kind} is not scored on its states alone")


def reward_name(task: Task) -> str | None:
    """Of the script that scores its states, if one does."""
    return task.reward.name if isinstance(task, HostedTask) else None


@asynccontextmanager
async def open_scorer(rig: Rig, task: Task, end: EndState) -> AsyncIterator["Scorer | RuleScorer"]:
    """Raises `Abort` if the reward would not be given what it was given in the rollout."""
    require_states(task)
    if task.rule:
        if task.instruction != end.instruction or len(end.sessions) != 1:
            raise Abort("the task has changed since the rollout")
        yield RuleScorer(task.rule, end)
        return
    assert isinstance(task, HostedTask)
    if task.WORDED_BY_CODE and task.instruction != end.instruction:
        raise Abort("the task's instruction has changed since the rollout")
    rig = copy(rig)
    rig.options = replace(rig.options, timezone=end.timezone or rig.options.timezone)
    setup = await task.set_up(rig, end.conditions, [])
    try:
        yield await rig.in_thread(Scorer, setup, end)
    finally:
        await setup.close()


class RuleScorer(NamedTuple):
    """For a reward that is data. It needs no setup."""

    rule: Rule
    end: EndState

    async def score(self, states: Mapping[str, State] | None = None) -> Scored:
        ((name, session),) = self.end.sessions.items()
        current = (states or {}).get(name, session.current)
        return Scored(self.rule.score(session.initial, current, self.end.answer), [])


class Scorer:
    def __init__(self, setup: HostedSetup, end: EndState) -> None:
        self._setup, self._end, prepared = setup, end, setup.prepared
        seeds = _seeds(prepared.episode)
        self._sids = _matching_sids(end, seeds)
        sources = list(prepared.workspace.sources_after_setup())
        if end.downloads and any("Downloads" in source for source in sources):
            raise Abort("the reward reads Downloads, whose files a trace does not keep")
        differs = any(
            _departures(seeds.get((session.app, self._sids[name]), {}), session.initial)
            for name, session in end.sessions.items()
        )
        if differs and (file := _shared_file(prepared, sources)):
            raise Abort(f"the setup made another seed this time, and the reward may read {file}")

    async def score(self, states: Mapping[str, State] | None = None) -> Scored:
        """`states` take the place of the current states, by the names of `EndState.sessions`."""
        end, stage = self._end, await self._setup.fork()
        try:
            await self._setup.prepared.rig.in_thread(self._write, stage.episode, states or {})
            outcome = await stage.score(
                Ending(answer=end.answer, agent_status=end.agent_status, elapsed=end.elapsed)
            )
            self._check_uploads(stage.evidence.scripts)
        except HubError as failure:
            outcome = Outcome.of_failure(failure)
        finally:
            await stage.close()
        return Scored(outcome, stage.evidence.scripts)

    def _write(self, episode: Episode, states: Mapping[str, State]) -> None:
        for name, ended in self._end.sessions.items():
            text = json.dumps([ended.initial, states.get(name, ended.current)])
            # The URL of an upload has its session's sid in it.
            if len(ended.sid) >= _SHORTEST_REPLACED_SID:
                text = text.replace(ended.sid, self._sids[name])
            initial, current = json.loads(text)
            session = episode.session(ended.app, self._sids[name])
            session.set_current(current)
            session.set_initial(initial)

    def _check_uploads(self, scripts: list[ScriptRun]) -> None:
        refused = (json.loads(each) for run in scripts for each in run.details("answered"))
        paths = [path for _, path, _ in refused if "/files/" in path]
        for name in (path.partition("?")[0].rpartition("/")[2] for path in paths):
            for session in self._end.sessions.values():
                text = json.dumps(session.current, ensure_ascii=False)
                if name and (f"/{name}" in text or f"/{unquote(name)}" in text):
                    raise Abort(f"the reward reads the upload {name}, which a trace does not keep")


def _seeds(episode: Episode) -> dict[tuple[str, str], State]:
    listed = (each for each in episode.report(accept_flags="all").sessions if each.rev)
    sessions = (episode.session(each.app, each.sid) for each in listed if each.sid != LEASE_SID)
    return {(s.app, s.sid): s.read(diff="none", accept_flags="all").initial_state for s in sessions}


def _matching_sids(end: EndState, seeds: Mapping[tuple[str, str], State]) -> dict[str, str]:
    """For each session of the end state, its sid in this setup, which may have drawn new ones."""
    sids = {name: session.sid for name, session in end.sessions.items()}
    known = {(session.app, session.sid) for session in end.sessions.values()}
    free = {name: s for name, s in end.sessions.items() if (s.app, s.sid) not in seeds}
    for (app, sid), seed in seeds.items():
        if (app, sid) not in known:
            own = {n: _departures(seed, s.initial) for n, s in free.items() if s.app == app}
            if not own:
                raise Abort(f"the setup seeds a session of {app} that the rollout did not have")
            del free[name := min(own, key=own.__getitem__)]
            sids[name] = sid
    return sids


def _departures(seed: State, baseline: State) -> int:
    """How many of the seed's values the baseline lacks. It may have more, from settling."""
    return sum(edit.old is not ABSENT for edit in Place(seed, baseline).edits())


def _shared_file(prepared: Prepared, sources: list[str]) -> str | None:
    """A file of the setup's, other than a script or a sid, that a later script names."""
    workspace = prepared.workspace
    for folder in (workspace.real_path("/tmp/."), workspace.home):
        for path in folder.rglob("*"):
            is_data = path.is_file() and path.suffix != ".py" and "sid" not in path.name
            if is_data and path.name != "reward_env" and any(path.name in s for s in sources):
                return path.name
    return None
