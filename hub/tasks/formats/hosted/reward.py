"""Running a task's reward on a fork, and deciding whose fault it is if it gives no score.

An `error` leaves the mean, so a policy must not get one by making a state that the reward cannot
read. Nor may a reward that is broken pass for a 0. To tell the two apart, the reward is tried on a
state that the agent had no hand in.
"""

import json
import re
from collections.abc import Callable
from functools import cache
from urllib.parse import unquote

from hub.client import Episode, Report
from hub.errors import Abort
from hub.tasks.formats.hosted.prepared import Fork, Prepared
from hub.tasks.formats.hosted.score import (
    NoScore,
    OutOfRange,
    Overran,
    Score,
    WorkAbsent,
    check_script,
    score_of,
)
from hub.tasks.formats.hosted.workspace import ANSWER, STATUS
from hub.tasks.formats.stage import Command, Ending, ScriptRun

#: Linux starts no program that has a variable of over 128 KiB.
MOST_ANSWER_BYTES = 100_000


class AgentsFault(Exception):
    """The reward works, but not on what the agent left. That is a 0."""


def run_reward(
    prepared: Prepared, fork: Fork, sealed: Report, ending: Ending, scripts: list[ScriptRun]
) -> Score:
    """Raises `AgentsFault` or `Abort`. Each run on this fork is added to `scripts`."""
    if prepared.task.GIVING_UP_SCORES_0 and ending.agent_status == "failure":
        raise AgentsFault("the agent gave up, which scores 0 in this set of tasks")
    try:
        return _run(prepared, fork, sealed, ending, scripts)
    except WorkAbsent as failure:
        raise AgentsFault(f"{failure}, for want of the agent's file") from None
    except NoScore as failure:
        # A limit that was passed once may be the machine's doing, so nothing is taken as known.
        if isinstance(failure, Overran) or prepared.reward_works_on is None:
            prepared.reward_works_on = _try_elsewhere(prepared)
        elsewhere = prepared.reward_works_on
        # Only a solved state shows the reward's scale: one out of 100 also gives 0 for nothing.
        if not elsewhere or (isinstance(failure, OutOfRange) and elsewhere != _SOLVED):
            raise
        if isinstance(failure, Overran):
            try:
                return _run(prepared, fork, sealed, ending, scripts)
            except NoScore:
                pass
        raise AgentsFault(f"{failure}, though it works on {elsewhere}") from None


_SOLVED, _UNTOUCHED = "the golden patch's state", "the untouched setup"


def _try_elsewhere(prepared: Prepared) -> str:
    """The state on which the reward gives a score, or "" if it fails there too."""
    golden = prepared.task.golden
    fork = prepared.fork()
    try:
        if isinstance(golden, Command):
            check_script(fork.workspace.run(golden))
        _run(prepared, fork, fork.episode.report(accept_flags="all"), Ending(), [])
    except WorkAbsent:
        pass
    except NoScore:
        return ""
    except Abort as failure:
        raise Abort(f"{prepared.task.reward.name} gave no score, and then {failure}") from None
    finally:
        prepared.discard(fork)
    return _SOLVED if isinstance(golden, Command) else _UNTOUCHED


def _run(
    prepared: Prepared, fork: Fork, before: Report, ending: Ending, scripts: list[ScriptRun]
) -> Score:
    reward = prepared.task.reward
    variables = variables_of(ending)
    run = fork.workspace.run(reward, variables=variables, elapsed=ending.elapsed)
    scripts.append(run)
    earlier = set(before.events)
    events = fork.episode.report(accept_flags="all").events
    return score_of(
        run,
        [event for event in events if event not in earlier],
        capped=prepared.task.CAPS_SCORE,
        is_agents=written_by_agent(fork.episode, before, variables[ANSWER]),
    )


def variables_of(ending: Ending) -> dict[str, str]:
    """What a reward is told of how the agent ended."""
    return {ANSWER: _as_variable(ending.answer or ""), STATUS: ending.agent_status}


def _as_variable(answer: str) -> str:
    text = re.sub("[\0\ud800-\udfff]", "\ufffd", answer[:MOST_ANSWER_BYTES])
    return text.encode()[:MOST_ANSWER_BYTES].decode(errors="ignore")


def written_by_agent(episode: Episode, report: Report, answer: str) -> Callable[[str], bool]:
    @cache
    def texts() -> list[str]:
        sessions = (episode.session(each.app, each.sid) for each in report.sessions)
        reads = [session.read(diff="none", accept_flags="all") for session in sessions]
        before = [read.initial_state for read in reads]
        after = [answer, *(read.current_state for read in reads)]
        return [json.dumps(each, ensure_ascii=False).lower() for each in (before, after)]

    def is_agents(text: str) -> bool:
        before, after = texts()
        return any(after.count(way) > before.count(way) for way in _spellings(text))

    return is_agents


def _spellings(text: str) -> set[str]:
    return {way.lower() for way in (text, unquote(text)) if way}
