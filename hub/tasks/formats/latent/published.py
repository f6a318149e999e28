"""The scenes that LatentGUIWorld's authors publish, read from a user's copy of their manifest."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct
from PIL import Image

from hub.errors import BadInput, HubError, Skip
from hub.tasks.formats.latent import worlds
from hub.tasks.formats.latent.scenes import STOCK
from hub.tasks.formats.latent.stage import Scene
from hub.tasks.formats.latent.tasks import NAME, task_of
from hub.tasks.formats.latent.worlds import CENTRE, HEIGHT, VARIANTS, WIDTH, World
from hub.tasks.formats.listing import Listing
from hub.tasks.formats.task import Task
from hub.textfile import read_text

FORM = "LatentGUIWorld's manifest.json"

_MANIFEST = "manifest.json"
_SCHEMA = "gui_captcha_exploration_depth_manifest_v1"
#: The room that their page gives a photo.
_PHOTO_ROOM = (700, 556)

_Pair = tuple[float, float]
_Positive = Annotated[float, Meta(gt=0)]
_One = Annotated[float, Meta(ge=1, le=1)]


class _Episode(Struct):
    episode_id: str
    pair_id: str
    family: Literal["drag", "ten_choice", "rotation"]
    variant: str
    instruction: str
    viewport: _Pair
    shared_scene_config: dict[str, Any]
    environment_config: dict[str, Any]


class _Dynamics(Struct):
    """The rules have no other direction or zoom, so a scene with one is refused."""

    sensitivity: _Positive
    direction_xy: tuple[_One, _One]
    view_zoom: _One = 1


class _Piece(Struct):
    shape: str
    radius_px: _Positive
    color: Annotated[str, Meta(pattern="^#[0-9a-fA-F]{6}$")]


class _Slot(Struct):
    shape: str
    role: str
    center_screen_xy: _Pair


class _Drag(Struct):
    hidden_dynamics: _Dynamics
    piece: _Piece
    piece_start_screen_xy: _Pair
    slot_options: list[_Slot]
    initial_view_center_xy: _Pair
    world_size: _Pair


class _Camera(Struct):
    """What an egocentric Drag episode changes in its pair's scene."""

    initial_view_center_xy: _Pair | None = None
    world_size: _Pair | None = None
    world_translation_xy: _Pair = (0, 0)


class _Target(Struct):
    target_label: str


class _TenChoice(Struct):
    hidden_dynamics: _Dynamics
    labels: list[str]
    icon_centers_xy: list[_Pair]
    target_object: _Target


class _Centre(Struct):
    x: Annotated[float, Meta(ge=50)]
    y: Annotated[float, Meta(ge=50)]


class _Slider(Struct):
    x: float
    y: float
    height: float


class _Rotation(Struct):
    background_asset: str
    circle_center: _Centre
    circle_radius: Annotated[float, Meta(ge=20)]
    slider_geometry: _Slider
    start_slider_value: Annotated[float, Meta(ge=0, le=100)]
    target_slider_value: Annotated[float, Meta(ge=0, le=100)]
    degrees_per_slider_unit: _Positive
    sensitivity: _Positive
    rotation_direction: float
    tolerance_deg: Annotated[float, Meta(ge=5, le=5)]


def finds(path: Path) -> bool:
    with suppress(HubError):
        # Their first field has these words too, so a file that is cut short is still found.
        return "_exploration_depth" in read_text(path / _MANIFEST)
    return False


def load(path: Path, listing: Listing) -> list[Task]:
    file = path / _MANIFEST
    try:
        manifest = msgspec.json.decode(read_text(file))
        if manifest["schema"] != _SCHEMA:
            raise ValueError(f"its schema is {manifest['schema']!r}, and not {_SCHEMA}")
        entries = msgspec.convert(manifest["episodes"], list[dict[str, Any]])
    except (HubError, msgspec.MsgspecError, ValueError, KeyError, TypeError) as error:
        cause = f"it has no {error}" if isinstance(error, KeyError) else error
        problem = BadInput(f"cannot read {file}: {cause}")
        return [Task(id=path.name, folder=path, kind=NAME, problem=problem)]
    return [_task(entry, place, path) for place, entry in enumerate(entries, 1)]


def _task(entry: dict[str, Any], place: int, folder: Path) -> Task:
    try:
        episode = msgspec.convert(entry, _Episode)
        scene = _scene(episode, folder)
    except (msgspec.MsgspecError, ValueError) as error:
        id = str(entry.get("episode_id", f"episode-{place}"))
        problem = BadInput(f"episode {place} of {_MANIFEST}: {error}")
        return Task(id=id, folder=folder, kind=NAME, split="test", problem=problem)
    task = task_of(scene, id=episode.episode_id, pair=episode.pair_id, split="test", folder=folder)
    if scene.photo:
        try:
            Image.open(scene.photo).close()
        except OSError:
            photo = scene.photo.relative_to(folder)
            return replace(task, problem=Skip(f"needs its photo: {photo} is not a picture here"))
    return task


def _scene(episode: _Episode, folder: Path) -> Scene:
    variant = episode.variant.removeprefix(f"{episode.family}_")
    config = episode.shared_scene_config
    if variant not in VARIANTS[episode.family]:
        raise ValueError(f"{episode.family} has no variant {episode.variant!r}")
    if episode.viewport != (WIDTH, HEIGHT):
        raise ValueError(f"its viewport is {episode.viewport}, and not {WIDTH}x{HEIGHT}")
    if episode.family == "drag":
        camera = msgspec.convert(episode.environment_config, _Camera)
        return Scene(_drag(variant, episode.instruction, msgspec.convert(config, _Drag), camera))
    if episode.family == "ten_choice":
        return Scene(_ten_choice(variant, episode.instruction, msgspec.convert(config, _TenChoice)))
    scene = msgspec.convert(config, _Rotation)
    photo = Path(scene.background_asset)
    if photo.is_absolute() or ".." in photo.parts:
        raise ValueError(f"its photo {photo} is outside the manifest's folder")
    return Scene(_rotation(variant, episode.instruction, scene), folder / photo)


def _drag(variant: str, instruction: str, scene: _Drag, own: _Camera) -> World:
    piece, slots = scene.piece, scene.slot_options
    drawable = {shape for stock in STOCK.values() for shape in stock.shapes}
    if unknown := {piece.shape, *(slot.shape for slot in slots)} - drawable:
        raise ValueError(f"there is no shape {min(unknown)!r}")
    if [slot.role for slot in slots if slot.shape == piece.shape] != ["target"]:
        raise ValueError("the target must be the one outline that has the piece's shape")
    # Their camera is a place in a bounded world. Ours is its offset from the pair's first view.
    camera, camera_range = [], []
    for axis, origin in enumerate(scene.initial_view_center_xy):
        side, moved = (own.world_size or scene.world_size)[axis], own.world_translation_xy[axis]
        low, high = (edge - origin - moved for edge in (CENTRE[axis], side - CENTRE[axis]))
        start = (own.initial_view_center_xy or scene.initial_view_center_xy)[axis] - origin
        camera.append(min(max(start, low), high) if variant == "egocentric" else 0)
        camera_range.append((low, high))
    return worlds.drag_world(
        variant,
        instruction,
        gain=scene.hidden_dynamics.sensitivity,
        piece={"shape": piece.shape, "radius": piece.radius_px, "colour": piece.color}
        | {"at": list(scene.piece_start_screen_xy)},
        outlines=[(slot.shape, slot.center_screen_xy) for slot in slots],
        camera=camera,
        camera_range=camera_range,
    )


def _ten_choice(variant: str, instruction: str, scene: _TenChoice) -> World:
    wanted, gain = scene.target_object.target_label, scene.hidden_dynamics.sensitivity
    if not len(set(scene.labels)) == len(scene.labels) == len(scene.icon_centers_xy) == 10:
        raise ValueError("there must be ten icons, each with a label of its own")
    if wanted not in scene.labels:
        raise ValueError(f"no icon has the label {wanted!r}")
    icons = dict(zip(scene.labels, scene.icon_centers_xy, strict=True))
    return worlds.ten_choice_world(variant, instruction, gain=gain, icons={**icons}, wanted=wanted)


def _rotation(variant: str, instruction: str, scene: _Rotation) -> World:
    width, height = 2 * scene.circle_center.x, 2 * scene.circle_center.y
    scale, slider = min(_PHOTO_ROOM[0] / width, _PHOTO_ROOM[1] / height), scene.slider_geometry
    if abs(scene.rotation_direction) != 1:
        raise ValueError(f"its rotation_direction is {scene.rotation_direction:g}, and not ±1")
    if 2 * scene.circle_radius >= min(width, height):
        raise ValueError("the disc is larger than the photo")
    if not (0 <= slider.x <= WIDTH - 218 and 0 <= slider.y <= HEIGHT - slider.height):
        raise ValueError("the slider is off the screen")
    return worlds.rotation_world(
        variant,
        instruction,
        picture={},
        size=(round(scale * width), round(scale * height)),
        radius=round(scale * scene.circle_radius),
        slider=(round(slider.x), round(slider.y + slider.height / 2)),
        start=scene.start_slider_value,
        target=scene.target_slider_value,
        span=100 * scene.degrees_per_slider_unit,
        sensitivity=scene.sensitivity,
        direction=int(scene.rotation_direction),
    )
