"""The incidental paths of mounted apps, for `audit` and `--side-effects`."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import partial

import msgspec

from hub.catalog import App
from hub.errors import HubError, Unavailable
from hub.mining.study import study_of
from hub.tasks.engine.engine import Engine
from hub.tasks.formats.task import Task
from hub.tasks.options import RunOptions

#: Where the hub is, and how long its pages may take. Nothing else of a run may shape a study.
_KEPT_OPTIONS = ("url", "token", "hub_flags", "state_dir", "isolation", "page_timeout")


async def with_learnt_paths(
    catalog: Mapping[str, App],
    tasks: Iterable[Task],
    options: RunOptions,
    say: Callable[[str], None],
) -> dict[str, App]:
    """The catalog, with the paths of these tasks' apps. An app is played the first time only."""
    paths: dict[str, dict[str, None]] = {}
    unknown = set()
    for task in (task for task in tasks if not task.problem):
        for app in task.apps:
            if task.rule:
                general = (path for path in task.rule.allowed if "=" not in path)
                paths.setdefault(app, {}).update(dict.fromkeys(general))
            elif not (app in catalog and catalog[app].built_in):
                unknown.add(app)

    def tell(app: str, doing: str) -> None:
        if doing == "exploring":
            say(f"Playing {app} once, to learn what looking around changes in it.")

    if unknown:
        kept = {name: getattr(options, name) for name in _KEPT_OPTIONS}
        async with Engine([], options=replace(RunOptions(screenshots=False), **kept)) as engine:
            rig = await engine.start()
            for app in sorted(app for app in unknown if rig.kind(app) == "mounted"):
                try:
                    study = await study_of(engine, app, catalog, tell=partial(tell, app))
                except Unavailable:
                    raise
                except HubError as failure:
                    say(f"What looking around changes in {app} could not be learnt: {failure}")
                else:
                    paths.setdefault(rig.app(app), {}).update(dict.fromkeys(study.incidental))
    entries = {app: catalog.get(app) or App(name=app) for app in paths}
    return dict(catalog) | {
        app: msgspec.structs.replace(entry, incidental=(*entry.incidental, *paths[app]))
        for app, entry in entries.items()
    }
