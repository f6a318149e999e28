"""Reading LatentGUIWorld's manifest. These scenes are ours, in its form."""

import copy
import json

import pytest
from PIL import Image

from hub.errors import Skip
from hub.tasks.formats.discover import open_tasks
from hub.tasks.formats.latent.teachers import TEACHERS
from hub.tasks.formats.latent.worlds import VARIANTS
from hub.tasks.formats.selection import Selection
from tests.latent.kit import after, picture_in, play, view, world_of

DYNAMICS = {"sensitivity": 1.25, "direction_xy": [1, 1]}
LABEL = "<b>Tom & Zoë</b>"
SCENES = {
    "drag": {
        "hidden_dynamics": DYNAMICS | {"view_zoom": 1.0},
        "piece": {"shape": "cross", "radius_px": 30, "color": "#aa3366"},
        "piece_start_screen_xy": [400.25, 500.0],
        "slot_options": [
            {"shape": "cross", "role": "target", "center_screen_xy": [700.0, 200.0]},
            {"shape": "circle", "role": "distractor", "center_screen_xy": [900.0, 500.0]},
        ],
        "initial_view_center_xy": [1100.0, 800.0],
        "world_size": [2200, 1600],
    },
    "ten_choice": {
        "hidden_dynamics": DYNAMICS,
        "labels": [*"abcdefghi", LABEL],
        "icon_centers_xy": [[200 + 200 * (n % 5), 250 + 250 * (n // 5)] for n in range(10)],
        "target_object": {"target_index": 9, "target_label": LABEL},
    },
    "rotation": {
        "background_asset": "assets/rotation/one.jpg",
        "circle_center": {"x": 380, "y": 250},
        "circle_radius": 114,
        "slider_geometry": {"x": 88.3, "y": 600, "width": 218, "height": 20},
        "start_slider_value": 100,
        "target_slider_value": 40,
        "degrees_per_slider_unit": 2.5,
        "sensitivity": 0.8,
        "rotation_direction": -1,
        "tolerance_deg": 5.0,
    },
}


@pytest.fixture
def manifest():
    episodes = [
        {
            "episode_id": f"{family}_{variant}",
            "pair_id": family,
            "family": family,
            "variant": f"{family}_{variant}",
            "instruction": f'Find "{LABEL}".',
            "viewport": [1280, 720],
            "shared_scene_config": copy.deepcopy(SCENES[family]),
            "environment_config": {},
        }
        for family in VARIANTS
        for variant in VARIANTS[family]
    ]
    return {
        "benchmark_axis": "environment_exploration_depth",
        "episodes": episodes,
        "schema": "gui_captcha_exploration_depth_manifest_v1",
    }


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / "LearnFromMove/data/formal_benchmarks/learn_from_move"
    (folder / "assets/rotation").mkdir(parents=True)
    picture_in(view(world_of("rotation_inner", start=40, value=40, target=40))).save(
        folder / "assets/rotation/one.jpg"
    )
    return folder


@pytest.fixture
def load(folder, manifest):
    def load(text=None, path=folder.parents[2], encoding="utf-8"):
        text = text or json.dumps(manifest, ensure_ascii=False)
        (folder / "manifest.json").write_text(text, encoding=encoding)
        with open_tasks(path, Selection()) as tasks:
            return {task.id: task for task in tasks}

    return load


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_copy_of_the_repository_gives_its_episodes(load, encoding):
    tasks = load(encoding=encoding)
    assert [task.problem for task in tasks.values()] == [None] * 6
    assert tasks["rotation_outer"].tags == {"environment": "rotation_outer", "pair": "rotation"}
    assert tasks["ten_choice_egocentric"].scene.world["wanted"] == LABEL


def test_whole_numbers_may_have_a_point_and_no_number_may_be_nan(load, manifest):
    plain = [task.scene for task in load().values()]
    with_points = json.dumps(json.loads(json.dumps(manifest), parse_int=float))
    assert [task.scene for task in load(with_points).values()] == plain
    [task] = load(with_points.replace("400.25", "NaN")).values()
    assert "cannot read" in str(task.problem)


def test_the_manifest_itself_can_be_named(load, folder):
    assert len(load(path=folder / "manifest.json")) == 6


def test_the_oracle_solves_each_and_a_pair_starts_alike(load):
    worlds = [task.scene.first_world() for task in load().values()]
    assert [play(world, TEACHERS)[0] for world in worlds] == [True] * 6
    assert [view(each) for each in worlds[::2]] == [view(each) for each in worlds[1::2]]


def test_a_rotation_has_the_published_mapping(load):
    world = load()["rotation_inner"].scene.first_world()
    assert (world["size"], world["radius"]) == ([700, 461], 105)
    # The value 40 is 14 + 76 pixels along the slider, and 5° is 4.75 more.
    outcomes = [after(world, [88 + x, 610], "press", "release")["outcome"] for x in (94, 95)]
    assert outcomes == ["solved", "failed"]


def test_an_egocentric_drag_has_its_own_camera_and_world(load, manifest):
    manifest["episodes"][1]["environment_config"] = {
        "initial_view_center_xy": [1000, 1100],
        "world_size": [2600, 1800],
        "world_translation_xy": [200, 100],
    }
    world = load()["drag_egocentric"].scene.world
    assert view(world)["piece"]["at"] == [500, 200]
    # Their camera goes from (1300, 900), the pair's first view, to its limit of (640, 360).
    assert view(after(world, *[[0, 0]] * 3))["piece"]["at"] == [1060, 1040]


@pytest.mark.parametrize("content", [None, "version https://git-lfs.github.com/spec/v1\n"])
def test_a_rotation_with_no_photo_is_skipped(load, folder, content):
    photo = folder / "assets/rotation/one.jpg"
    photo.write_text(content) if content else photo.unlink()
    problems = {id: task.problem for id, task in load().items() if task.problem}
    assert problems.keys() == {"rotation_inner", "rotation_outer"}
    assert isinstance(problems["rotation_inner"], Skip)
    assert "assets/rotation/one.jpg" in str(problems["rotation_inner"])


@pytest.mark.parametrize(
    ("place", "change", "cause"),
    [
        (0, {"piece": {"shape": "moon", "radius_px": 30, "color": "#000000"}}, "no shape 'moon'"),
        (1, {"hidden_dynamics": DYNAMICS | {"direction_xy": [-1, 1]}}, "direction_xy"),
        (1, {"slot_options": []}, "the target must be"),
        (2, {"target_object": {"target_label": "z"}}, "no icon has the label 'z'"),
        (3, {"labels": ["a"] * 10}, "a label of its own"),
        (4, {"background_asset": "../one.jpg"}, "outside the manifest's folder"),
        (5, {"sensitivity": "high"}, "sensitivity"),
        (5, {"rotation_direction": 0}, "rotation_direction is 0"),
    ],
)
def test_a_scene_outside_the_rules_is_refused_alone(load, manifest, place, change, cause):
    manifest["episodes"][place]["shared_scene_config"] |= change
    [broken] = [task for task in load().values() if task.problem]
    assert broken.id == manifest["episodes"][place]["episode_id"]
    assert cause in str(broken.problem)


def test_a_manifest_that_is_cut_short_or_of_another_schema_says_so(load, manifest):
    [task] = load(json.dumps(manifest)[:300]).values()
    assert "manifest.json" in str(task.problem)
    [task] = load(json.dumps(manifest | {"schema": "v2"})).values()
    assert "its schema is 'v2'" in str(task.problem)


def test_a_photo_and_a_label_reach_the_browser(load, folder, tasks_cli):
    load()
    Image.open(folder / "assets/rotation/one.jpg").convert("L").save(
        folder / "assets/rotation/one.jpg"
    )
    ids = ("--id", "rotation_outer", "--id", "ten_choice_exocentric")
    tasks_cli("run", folder, *ids, "--agent", "oracle", "--time", "stepped")
    rows = (folder.parents[3] / "results.jsonl").read_text().splitlines()
    assert [json.loads(row)["reward"] for row in rows] == [1, 1]
