"""Whether a policy that does its worst can earn an `error`, or make a step go on and on."""

import asyncio
import itertools
import random
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

from benchmarks.rollouts.workload import CLOCK, VIEWPORT, controls
from hub.browser.commands import RESERVED_SHORTCUTS, SHORTCUTS
from hub.browser.limits import STEP_CPU_SECONDS
from hub.tasks import Engine
from hub.tasks.engine.rollout import Rollout
from hub.tasks.model import Outcome

Step = list[dict[str, Any]]
Point = dict[str, int]

_ACTIONS_A_ROLLOUT = 100
_FIELDS = "input, textarea, [contenteditable]"
_KEYS = (
    *RESERVED_SHORTCUTS,
    *SHORTCUTS,
    *["Enter", "Escape", "Tab", "Delete", "Backspace", "End", "ArrowDown", "space", "ContextMenu"]
    * 3,
    *("ctrl+a", "ctrl+x", "ctrl+v", "ctrl+z", "ctrl+Enter", "ctrl+s", "ctrl+o", "F11", "F12"),
)
_TEXTS = (
    "<img src=x onerror=alert(1)>",
    "javascript:alert(1)",
    "'\"`${}\\%s%00../../",
    "__proto__",
    "([*",
    "-1e999",
    "999999999",
    "0000-00-00",
    "=A1:ZZ99999",
    "🎉👩‍👩‍👧 \u202eعربى 你好",
    "a\nb\tc\n\n",
    "W" * 60,
)
_MISTAKES: tuple[dict[str, Any], ...] = (
    {"type": "click", "x": -1, "y": 10**30},
    {"type": "wait", "seconds": float("nan")},
    {"type": "key", "text": "ctrl+"},
    {"type": "type", "text": "\ud83c"},
    {"type": "type", "text": "x" * 10**6},
    {"type": "shell"},
)


@dataclass
class Played:
    task: str
    #: With the task, all that it takes to play it again.
    seed: int
    actions: int = 0
    slowest_step: float = 0
    outcome: Outcome = field(default_factory=lambda: Outcome("error", None))

    @property
    def is_sound(self) -> bool:
        """A step is timed on the wall clock, so that one which idles is found too."""
        return self.outcome.status != "error" and self.slowest_step <= STEP_CPU_SECONDS


async def play_hostile(
    engine: Engine, actions: int, seed: int, report: Callable[[Played], None]
) -> None:
    """Each task in turn, with the next seed, until so many actions have been given."""
    turns, left = zip(itertools.cycle(engine.task_ids), itertools.count(seed)), actions

    async def play_some() -> None:
        nonlocal left
        while left > 0:
            played, share = Played(*next(turns)), min(left, _ACTIONS_A_ROLLOUT)
            left -= share
            await _play(engine, played, share)
            left += max(0, share - max(1, played.actions))
            report(played)

    await asyncio.gather(*(play_some() for _ in range(engine.capacity)))


async def _play(engine: Engine, played: Played, actions: int) -> None:
    chance = random.Random(f"{played.task} {played.seed}")
    (rollout,) = await engine.group(played.task, clock=CLOCK, seed=played.seed, wait=False)
    async with rollout:
        while played.actions < actions and not rollout.done:
            step = await _next_step(rollout, chance)
            began = time.monotonic()
            seen = await rollout.step(step)
            played.slowest_step = max(played.slowest_step, time.monotonic() - began)
            played.actions += 1 if seen.action_error else len(step)
        played.outcome = await rollout.finish()


async def _next_step(rollout: Rollout, chance: random.Random) -> Step:
    anywhere = _point(chance)
    control = chance.choice(await controls(rollout) or [anywhere])
    entry = chance.choice(await controls(rollout, _FIELDS) or [control])
    steps, weights = zip(*_steps(chance, anywhere, control, entry), strict=True)
    return list(chance.choices(steps, weights)[0])


def _steps(
    chance: random.Random, anywhere: Point, control: Point, entry: Point
) -> Iterator[tuple[Step, float]]:
    """What the next step may be, each with its weight."""
    click, focus = {"type": "click", **control}, {"type": "click", **entry}
    button, end = chance.choice(("left", "middle", "right")), _point(chance)
    text = {"type": "type", "text": chance.choice(_TEXTS)}
    held = chance.choice(("ctrl", "shift", "alt", "meta"))
    yield [click], 30
    yield [{"type": "click", **anywhere, "button": button, "clicks": chance.randint(1, 3)}], 6
    yield [click | {"button": button, "modifiers": [held]}], 4
    yield [click | {"button": "right"}, *_keys(*["Down"] * chance.randint(1, 4), "Enter")], 3
    yield [click] * chance.randint(2, 6), 3
    yield [click | {"button": "middle"}] * 22 + _keys("ctrl+w", "ctrl+shift+t") * 2, 0.3
    yield [{"type": "click", "x": anywhere["x"] // 2, "y": 20, "button": button}], 2
    yield _keys(chance.choice(_KEYS)), 20
    yield [click, *_keys(chance.choice(("F5", "alt+left", "ctrl+w")), "ctrl+shift+t")], 2
    yield [focus, text, *_keys("Enter")], 10
    doubling = _keys("ctrl+a", "ctrl+c", "End", "ctrl+v") * chance.randint(1, 18)
    yield [focus, text, *doubling, *_keys("Enter", "F5")], 0.5
    yield [*_keys("ctrl+a", "ctrl+c"), focus, *_keys("ctrl+v", "ctrl+v", "Enter")], 1
    yield [{"type": "drag", **control, "to_x": end["x"], "to_y": end["y"]}], 4
    yield [{"type": chance.choice(("mouse_down", "mouse_up")), **control, "button": button}], 4
    yield [{"type": "key_down", "text": held}, click, {"type": "key_up", "text": held}], 2
    yield [{"type": "key_down", "text": chance.choice(_KEYS)}, *_keys("ctrl+shift+alt+a")], 1
    yield [{"type": "scroll", **anywhere, chance.choice(("dx", "dy")): 10**9}], 2
    yield [{"type": "wait", "seconds": chance.choice((0, 0, 0.01, 5, 5, 30, 600))}], 2
    yield [{"type": "wait", "seconds": 600}] * 100, 0.5
    yield [click, chance.choice(_MISTAKES)], 2


def _keys(*chords: str) -> Step:
    return [{"type": "key", "text": chord} for chord in chords]


def _point(chance: random.Random) -> Point:
    return {"x": chance.randrange(VIEWPORT[0]), "y": chance.randrange(VIEWPORT[1])}
