"""Playing a world with the app's real logic, and no browser."""

import base64
import io
import json

from PIL import Image

from hub.bundles.logic import load_logic
from hub.catalog import RESOURCES
from hub.tasks.formats.latent import builtin_tasks
from hub.tasks.formats.latent.hand import Hand, Sight
from hub.tasks.formats.latent.players import next_turn
from hub.tasks.formats.latent.worlds import TURNS, VARIANTS

APP_FOLDER = RESOURCES / "apps/latent"
ENVIRONMENTS = [f"{family}_{variant}" for family in VARIANTS for variant in VARIANTS[family]]
TEST = {task.id: task for task in builtin_tasks(("test",), ())}

_LOGIC = load_logic(APP_FOLDER / "logic.py")
_INPUTS = {"mouse_down": ["press"], "mouse_up": ["release"], "click": ["press", "release"]}


def world_of(environment, seed=1, **changes):
    return TEST[f"test/{seed:03}/{environment}"].scene.world | changes


def worlds_of(environment, tasks=None):
    tasks = tasks or TEST.values()
    return [task.scene.world for task in tasks if task.tags["environment"] == environment]


def view(world):
    return json.loads(_LOGIC.view(json.dumps(world).encode()))


def after(world, *inputs):
    text = json.dumps(world).encode()
    for each in inputs:
        text = _LOGIC.act(text, json.dumps(each).encode())
    return json.loads(text)


def picture_in(shown):
    return Image.open(io.BytesIO(base64.b64decode(shown["picture"].partition(",")[2])))


def sight_of(world):
    shown, file = view(world), io.BytesIO()
    if "picture" in shown:
        screen = Image.new("RGB", (1280, 720))
        screen.paste(picture_in(shown), shown["at"])
        screen.save(file, "BMP")
    return Sight(shown, file.getvalue())


def play(world, players):
    """Whether the player solves it in its turns, and its thoughts."""
    turns = players[world["family"]](Hand(sight_of(world)))
    turn, thoughts = next(turns), []
    while turn and len(thoughts) < TURNS:
        thought, action = turn
        thoughts.append(thought)
        world = after(world, *_INPUTS.get(action["type"]) or [[action["x"], action["y"]]])
        turn = None if world["outcome"] else next_turn(turns, sight_of(world))
    return world["outcome"] == "solved", thoughts
