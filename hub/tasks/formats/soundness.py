"""What a sealed episode's report says, before any reward is read."""

from hub.client import Report
from hub.errors import Abort
from hub.tasks.formats.stage import Ending
from hub.tasks.model import Outcome

#: The flags after which a state may not be what the agent left. What each says of an app.
_UNSOUND = {
    "seed_destroyed": "{} tried to replace its seed",
    "lost_write": "a save of {} was lost",
    "not_quiet": "a page of {} was still saving",
}


def broken_rule(sealed: Report) -> Outcome | None:
    """The outcome of an agent that broke a rule."""
    if not sealed.offences:
        return None
    offence = sealed.offences[0]
    return Outcome("invalid", 0.0, f"{offence.kind}: the hub {offence.detail}")


def check_loaded(report: Report) -> None:
    """Raise `Abort` if the rollout is unsound before its first action."""
    if destroyed := flagged(report, "seed_destroyed"):
        raise Abort(f"the seed was destroyed: {destroyed[0]} tried to replace it as it loaded")
    if lost := flagged(report, "lost_write"):
        raise Abort(f"the page of {lost[0]} could not save as it loaded")
    if report.offences:
        raise Abort(f"before any action, the hub {report.offences[0].detail}")


def check_sound(sealed: Report, ending: Ending) -> None:
    """Raise `Abort` unless the state is the agent's work."""
    if ending.failure:
        raise ending.failure
    for flag, meaning in _UNSOUND.items():
        if not ending.broke_page and (apps := flagged(sealed, flag)):
            raise Abort(f"{meaning.format(apps[0])}, so the state is not the agent's work")


def flagged(report: Report, flag: str) -> list[str]:
    return [session.app for session in report.sessions if flag in session.flags]
