"""The incidental paths of mounted apps, for `audit` and for side effects."""

import logging
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace

import msgspec

from hub.catalog import App
from hub.errors import Abort
from hub.mining.study import CLOCK, study_of
from hub.tasks.engine.engine import Engine
from hub.tasks.formats.task import Task
from hub.tasks.options import RunOptions

logger = logging.getLogger("hub.tasks")

#: Where the hub is, and how long its pages may take. Nothing else of a run may shape a study.
_KEPT_OPTIONS = ("url", "token", "hub_flags", "state_dir", "isolation", "page_timeout")


async def with_learnt_paths(
    catalog: Mapping[str, App], tasks: Iterable[Task], options: RunOptions
) -> dict[str, App]:
    """The catalog, with the paths of these tasks' apps. An app is played the first time only."""
    paths: dict[str, list[str]] = {}
    unknown = set()
    for task in (task for task in tasks if not task.problem):
        for app in task.apps:
            if task.rule:
                paths.setdefault(app, []).extend(p for p in task.rule.allowed if "=" not in p)
            elif not (app in catalog and catalog[app].built_in):
                unknown.add(app)
    if unknown:
        kept = {name: getattr(options, name) for name in _KEPT_OPTIONS}
        async with Engine([], options=replace(RunOptions(screenshots=False), **kept)) as engine:
            for app in sorted(unknown):
                # The tasks of an app that cannot be opened will say so themselves.
                with suppress(Abort):
                    paths.setdefault(app, []).extend(await _learn(engine, app, catalog))
    entries = {app: catalog.get(app) or App(name=app) for app in paths}
    return dict(catalog) | {
        app: msgspec.structs.replace(
            entry, incidental=tuple(dict.fromkeys([*entry.incidental, *paths[app]]))
        )
        for app, entry in entries.items()
    }


async def _learn(engine: Engine, app: str, catalog: Mapping[str, App]) -> list[str]:
    def tell(doing: str) -> None:
        if doing == "exploring":
            logger.warning("Playing %s once, to learn what looking around changes in it.", app)

    rig = await engine.start()
    if rig.kind(app) != "mounted":
        return []
    seed = await rig.in_thread(rig.default_state, app, CLOCK)
    # Only changes to records are held against a rollout.
    if not any(isinstance(value, dict | list) for value in seed.values()):
        return []
    return (await study_of(engine, app, catalog, tell=tell)).incidental
