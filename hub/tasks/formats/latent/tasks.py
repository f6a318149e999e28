"""A world as a task, and the tasks of `builtin:latent`."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from hub.errors import BadInput
from hub.tasks.formats.latent.players import oracle
from hub.tasks.formats.latent.scenes import STOCK, pair_of
from hub.tasks.formats.latent.stage import LatentSetup, Scene
from hub.tasks.formats.latent.worlds import APP, HEIGHT, TURNS, VARIANTS, WIDTH
from hub.tasks.formats.stage import Conditions, ScriptRun, Setup
from hub.tasks.formats.task import Policy, Task
from hub.tasks.rig import Rig

NAME = "latent"

#: The seeds that are listed. Any other of the train split can be had by its id.
_LISTED = {"test": range(1, 151), "train": range(1, 1001)}
_BUILT_IN = Path(__file__).parent
_TRAIN_SEED = re.compile(r"train/(0|[1-9][0-9]{0,29})(?:/|$)")


@dataclass(frozen=True, kw_only=True)
class SceneTask(Task):
    scene: Scene

    async def set_up(self, rig: Rig, conditions: Conditions, scripts: list[ScriptRun]) -> Setup:
        rig.require_bundle(APP)
        return LatentSetup(rig, await rig.in_thread(self.scene.first_world), conditions)

    def parts(self, judge: Path | None) -> dict[str, str | Path]:
        files = {} if self.folder == _BUILT_IN else super().parts(judge)
        return {**files, "its data": repr(self.scene).replace(str(self.folder), "")}


def task_of(scene: Scene, *, id: str, pair: str, split: str, folder: Path) -> Task:
    world = scene.world
    return SceneTask(
        id=id,
        folder=folder,
        kind=NAME,
        instruction=world["instruction"],
        apps=(APP,),
        split=split,
        tags={"environment": f"{world['family']}_{world['variant']}", "pair": pair},
        max_steps=TURNS,
        viewport=(WIDTH, HEIGHT),
        scene=scene,
        oracle=Policy("oracle", oracle),
    )


def builtin_tasks(splits: tuple[str, ...], ids: tuple[str, ...]) -> list[Task]:
    """At least those that the filters ask for. With no split named, that is the test split."""
    if unknown := set(splits) - STOCK.keys():
        raise BadInput(f"builtin:latent has no split {min(unknown)!r}: use test or train")
    if not splits:
        splits = tuple({"train" if id.startswith("train") else "test" for id in ids}) or ("test",)
    return [
        task
        for split in sorted(set(splits))
        for seed in _seeds(split, ids)
        for task in _tasks_of_seed(split, seed)
    ]


def _seeds(split: str, ids: tuple[str, ...]) -> Iterable[int]:
    if split == "test" or not ids:
        return _LISTED[split]
    found = [_TRAIN_SEED.match(id) for id in ids]
    named = {int(match[1]) for match in found if match}
    return sorted(named if all(found) else named.union(_LISTED[split]))


def _tasks_of_seed(split: str, seed: int) -> list[Task]:
    prefix = f"test/{seed:03}" if split == "test" else f"train/{seed}"
    return [
        task_of(
            Scene(world),
            id=f"{prefix}/{family}_{world['variant']}",
            pair=f"{prefix}/{family}",
            split=split,
            folder=_BUILT_IN,
        )
        for family in VARIANTS
        for world in pair_of(split, seed, family)
    ]
