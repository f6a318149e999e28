"""Loading, isolating, running and verifying tasks; docs/tasks.md describes them."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from hub.moved import Moved, keep_old_modules
from hub.tasks.model import Abort, Outcome, Variant

if TYPE_CHECKING:
    from hub.tasks.engine.engine import Engine
    from hub.tasks.engine.rollout import Rollout
    from hub.tasks.engine.screen import Observation
    from hub.tasks.env import TaskEnv
    from hub.tasks.formats.discover import Selection
    from hub.tasks.rubric import Rubric

__all__ = [
    "Abort",
    "Engine",
    "Observation",
    "Outcome",
    "Rollout",
    "Rubric",
    "Selection",
    "TaskEnv",
    "Variant",
]

# Every task module imports this package, and must not need Gymnasium for it.
_LAZY = {
    "Engine": "hub.tasks.engine.engine",
    "Observation": "hub.tasks.engine.screen",
    "Rollout": "hub.tasks.engine.rollout",
    "Rubric": "hub.tasks.rubric",
    "Selection": "hub.tasks.formats.discover",
    "TaskEnv": "hub.tasks.env",
}


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module 'hub.tasks' has no attribute {name!r}")
    return getattr(import_module(_LAZY[name]), name)


keep_old_modules(
    __name__,
    actions=Moved("hub.tasks.gym.first_actions", "hub.tasks.gym.seat", Action="FirstAction"),
    addresses=Moved("hub.tasks.scripts.addresses"),
    archive=Moved("hub.tasks.formats.archive"),
    bundle=Moved("hub.tasks.formats.bundle"),
    discover=Moved("hub.tasks.formats.discover"),
    exclusions=Moved("hub.tasks.reports.exclusions"),
    human=Moved("hub.tasks.agents.human"),
    inside=Moved("hub.tasks.scripts.inside"),
    isolation=Moved("hub.tasks.scripts.isolation", Mode="IsolationMode"),
    module=Moved("hub.tasks.formats.module"),
    prepared=Moved("hub.tasks.formats.prepared"),
    process=Moved("hub.tasks.scripts.process"),
    programs=Moved("hub.tasks.scripts.programs", STAND_INS="SHIMS"),
    recorder=Moved("hub.browser.recorder"),
    results=Moved("hub.tasks.reports.results", Mode="WriteMode", Results="ResultsFile"),
    rig=Moved("hub.tasks.scripts.rig", Options="RunOptions"),
    rollout=Moved("hub.tasks.agents.released", Rollout="OwnRollout"),
    runner=Moved("hub.tasks.agents.runner"),
    score=Moved("hub.tasks.scripts.score"),
    sources=Moved("hub.tasks.scripts.sources"),
    spaces=Moved("hub.tasks.gym.spaces"),
    stepper=Moved("hub.tasks.gym.stepper"),
    trace=Moved("hub.tasks.reports.trace"),
    verify=Moved("hub.tasks.reports.verify", "hub.tasks.agents.verification"),
    views=Moved("hub.tasks.reports.views"),
    window=Moved("hub.tasks.agents.released", Chromium="OwnChromium", Window="OwnWindow"),
    workspace=Moved("hub.tasks.scripts.workspace"),
)
keep_old_modules(
    f"{__name__}.inside",
    **{
        name: Moved(f"hub.tasks.scripts.inside.{name}")
        for name in ("judge", "lifecycle", "paths", "sitecustomize", "watch")
    },
)
