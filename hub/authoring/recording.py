"""A task and its variants from one recording, by the miner's own way of making one from a trail."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, urlencode, urlsplit

from msgspec.structs import replace

from hub.catalog import App
from hub.errors import BadInput
from hub.incidental import incidental_paths
from hub.mining.ideas import Ideas
from hub.mining.incidental import effects_of, screen_paths, work_in
from hub.mining.names import Names
from hub.mining.study import Study, confirm, find_detour, study_of
from hub.mining.view import Rejected, Step
from hub.mining.visit import Action, Visit, visit
from hub.mining.walk import Finding, Walked
from hub.reports.results import ResultsFile, read_rows, trace_folder
from hub.tasks.engine.actions import ENDINGS
from hub.tasks.engine.engine import Engine
from hub.tasks.engine.traces.trace import TraceFile, read_states, read_trace
from hub.tasks.formats.mined.files import Entry
from hub.tasks.formats.mined.stage import Start

_PASSIVE = ("move", "scroll", "wait")


def is_recording(trace: TraceFile) -> bool:
    """Whether it was played by mouse and keys alone, in a way that can be repeated."""
    steps = [step for step in trace.split_opening()[1] if step.action != "end" and not step.error]
    return trace.setup.time == "stepped" and bool(steps) and all(step.actions for step in steps)


def last_recording(results: Path) -> Path:
    """The folder of its trace."""
    traces = ResultsFile(results).traces
    for row in reversed(list(read_rows(results))):
        folder = traces / trace_folder(row.task, row.rollout)
        if row.status == "scored" and folder.is_dir() and is_recording(read_trace(folder)):
            return folder
    raise BadInput(f"{results} has no rollout played by mouse and keys: see `cua-hub tasks record`")


def start_of(folder: Path) -> Start:
    trace, states = read_trace(folder), [each for each in read_states(folder) if each.initial]
    setup = trace.setup
    if len(states) != 1 or setup.tab_strip or not (setup.clock and setup.viewport):
        raise BadInput(f"{folder} is no recording of one app in one tab")
    (session,) = states
    opened = urlsplit(trace.split_opening()[0].action.removeprefix("open "))
    query = urlencode([pair for pair in parse_qsl(opened.query) if pair[0] != "sid"])
    path = "/" + opened.path.lstrip("/").partition("/")[2]
    return Start(
        app=session.app,
        clock=setup.clock,
        timezone=setup.timezone or "UTC",
        viewport=setup.viewport,
        path=opened._replace(path=path, query=query).geturl(),
        seed=session.initial or {},
    )


async def tasks_from(
    engine: Engine, folder: Path, catalog: Mapping[str, App], count: int
) -> tuple[Study, list[Entry]]:
    """The recorded task first, then its variants. The engine needs the recording's timezone."""
    trace, start, rig = read_trace(folder), start_of(folder), await engine.start()
    names, incidental = Names(start.seed), incidental_paths(start.app, catalog)
    if rig.kind(start.app) == "mounted" and start.timezone == "UTC":
        incidental += (await study_of(engine, start.app, catalog)).walked.incidental
    incidental = list(dict.fromkeys([*incidental, *screen_paths(start.seed)]))
    actions = [action for step in trace.steps for action in step.actions]
    try:
        async with visit(engine, start, names, seed=trace.setup.seed or 0) as app:
            first = await app.look()
            steps = await _steps_of(app, actions, incidental)
            effects = effects_of(work_in(*await app.finish(), incidental))
        if not effects:
            raise Rejected("it changes no record")
        links = [first.step_for(spot) for spot in first.usable if spot.role == "link"]
        detour = await find_detour(engine, start, names, list(filter(None, reversed(links))))
        walked = Walked(incidental, findings=[], readings=[], detours=[], inputs=0)
        study = Study(build="", start=start, walked=walked, detour=detour)
        study.skills.append(await confirm(study.prover(engine), Finding(effects, [steps]), []))
    except Rejected as reason:
        raise BadInput(f"no task can be made from {folder}: {reason}") from None
    ideas, tasks = Ideas(study, study.prover(engine), 0), list[Entry]()
    while len(tasks) < count and (attempt := await ideas.attempt()):
        ideas.note(attempt)
        tasks += [attempt.task] if attempt.task else []
    return study, tasks


async def _steps_of(app: Visit, actions: list[Action], incidental: list[str]) -> list[Step]:
    """Plays the actions, and names what each one used."""
    steps: list[Step] = []
    #: By URL, how many steps had been taken when the page was left, and the state at that time.
    left: dict[str, tuple[int, dict[str, Any]]] = {}
    for action in _one_line_each(actions):
        kind, url, before = action["type"], app.url, (len(steps), await app.state())
        if kind in _PASSIVE:
            await app.act(action)
        elif asked := app.dialog:
            if not (steps and steps[-1].kind == "accept" and steps[-1].label == asked.label):
                steps.append(asked)
            if kind == "type":
                steps[-1] = replace(steps[-1], text=steps[-1].text + action["text"])
            await app.act(action)
        elif app.shows_picker:
            await app.act(action)
            await _note_value(app, steps)
        elif kind == "click" and action.keys() == {"type", "x", "y"}:
            view, spot = await app.survey((action["x"], action["y"]))
            if spot and not (step := view.step_for(spot)):
                raise Rejected(f"no words single out the control at {action['x']}, {action['y']}")
            steps += [step] if spot and step else []
            await app.act(action)
        elif kind in ("type", "key"):
            view, spot = await app.survey()
            field = view.step_for(spot) if spot and spot.kind != "click" else None
            is_key = not field or action["text"] in ("Enter", "Return", "Escape")
            if is_key and kind == "type":
                raise Rejected("it types where there is no field with a name")
            if is_key or not field:
                steps.append(Step(kind="key", text=action["text"].replace("Return", "Enter")))
            elif not (steps and _is_same_field(steps[-1], field)):
                steps.append(field)
            await app.act(action)
            if not is_key and action["text"] != "Tab":
                await _note_value(app, steps)
        else:
            raise Rejected(
                f"only plain clicks, keys and scrolls can be varied, and it has a {kind}"
            )
        if app.url != url:
            left[url] = before
            count, state = left.get(app.url, (len(steps), {}))
            # Going to another page and coming back is a detour, unless something was done there.
            if count < len(steps) and not work_in(state, await app.state(), incidental):
                del steps[count:]
                left = {page: mark for page, mark in left.items() if mark[0] < count}
    return [step for step in steps if step.kind not in ("type", "choose") or step.text]


def _is_same_field(last: Step, field: Step) -> bool:
    """Its label may be a hint, which gives way to a caption once it is typed in."""
    holds_it = (last.path, last.text) == (field.path, field.held) and bool(field.held)
    return last.key == field.key or holds_it


async def _note_value(app: Visit, steps: list[Step]) -> None:
    """However it was typed or picked, the last field's step gets what the field now holds."""
    if not app.shows_picker and steps and steps[-1].kind in ("type", "choose"):
        _, spot = await app.survey()
        if spot and spot.path == steps[-1].path:
            value = dict(spot.options).get(spot.value, "")
            steps[-1] = replace(steps[-1], text=spot.value, value=value)


def _one_line_each(actions: list[Action]) -> list[Action]:
    """Each Enter or Tab in a typed text becomes a key of its own."""
    found: list[Action] = []
    for action in (each for each in actions if each["type"] not in ENDINGS):
        if action["type"] != "type":
            found.append(action)
            continue
        for part in filter(None, re.split(r"([\n\t])", action["text"])):
            key = {"\n": "Enter", "\t": "Tab"}.get(part)
            found.append({"type": "key" if key else "type", "text": key or part})
    return found
