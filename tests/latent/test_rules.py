"""The rules of the six environments, on small worlds whose right answers are worked out here."""

import json

import pytest
from PIL import ImageChops, ImageStat

from hub.tasks.formats.latent.scenes import STOCK
from hub.tasks.formats.latent.seam import seam_angle
from tests.latent.kit import APP_FOLDER, ENVIRONMENTS, after, picture_in, sight_of, view, world_of

CLICK = ("press", "release")


def drag(variant, shape="star"):
    return world_of(
        f"drag_{variant}",
        gain=0.5,
        piece={"shape": shape, "radius": 40, "colour": "#112233", "at": [740, 360]},
        outlines=[{"shape": shape, "at": [940, 460]}, {"shape": "diamond", "at": [540, 460]}],
    )


def ten_choice(variant):
    icons = [{"label": "right", "at": [940, 360]}, {"label": "wrong", "at": [340, 360]}]
    return world_of(f"ten_choice_{variant}", gain=1.5, icons=icons, wanted="right")


def rotation(variant, **changes):
    """The handle is at x = 114, and the answer at 209. A pixel turns it by -2°."""
    mapping = {"start": 0, "value": 0, "target": 50, "span": 304, "sensitivity": 1.25}
    return world_of(f"rotation_{variant}", slider=[100, 600], direction=-1, **mapping) | changes


@pytest.mark.parametrize(
    ("inputs", "outcome"),
    [
        ([[740, 360], "press", [940, 460], "release"], "solved"),
        ([[740, 360], "press", [985, 460], "release"], "solved"),
        ([[740, 360], "press", [987, 460], "release"], "failed"),
        ([[770, 360], "press", [1015, 460], "release"], "solved"),
        ([[790, 360], "press", [990, 460], "release"], "failed"),
        ([[740, 360], "press", [540, 460], "release"], "failed"),
        ([[740, 360], "press", [940, 460]], None),
        ([[740, 360], "press", [940, 460], *CLICK], "failed"),
        ([[740, 360], *CLICK, "press", [940, 460], "release"], "failed"),
    ],
)
def test_a_piece_must_be_let_go_within_its_outline_at_the_first_release(inputs, outcome):
    assert after(drag("exocentric"), *inputs)["outcome"] == outcome


def test_a_wide_piece_can_be_picked_up_by_its_corner():
    world = drag("exocentric", "wide_rectangle")
    assert view(after(world, [790, 385], "press"))["piece"]["held"]
    assert not view(after(world, [790, 392], "press"))["piece"]["held"]


def test_an_egocentric_drag_adds_each_move_to_the_camera():
    world = after(drag("egocentric"), [740, 360], [740, 360])
    assert view(world)["pointer"] == view(world)["piece"]["at"] == [640, 360]
    assert after(world, *CLICK)["outcome"] == "failed"
    assert after(world, "press", [1040, 560], "release")["outcome"] == "solved"
    assert after(world, "press", [840, 460], "release")["outcome"] == "failed"


def test_the_camera_stops_at_its_limits_and_a_view_has_no_outline_off_the_screen():
    world = drag("egocentric") | {"camera_range": [[-500, 0], [-10, 10]]}
    shown = view(after(world, [0, 0], [0, 0]))
    assert shown["piece"]["at"] == [1240, 370]
    assert [outline["at"] for outline in shown["outlines"]] == [[1040, 470]]


@pytest.mark.parametrize(
    ("variant", "inputs", "outcome"),
    [
        ("exocentric", [[986, 314], *CLICK], "solved"),
        ("exocentric", [[987, 360], *CLICK], "failed"),
        ("exocentric", [[340, 360], *CLICK, [940, 360], *CLICK], "failed"),
        ("exocentric", [[340, 360], "press", [940, 360], "release"], "failed"),
        ("exocentric", [[940, 360], "release"], "failed"),
        ("egocentric", [[440, 360], *CLICK], "solved"),
        ("egocentric", [[540, 360], [540, 360], *CLICK], "solved"),
        ("egocentric", [[840, 360], *CLICK], "failed"),
    ],
)
def test_the_first_click_must_be_on_the_label(variant, inputs, outcome):
    assert after(ten_choice(variant), *inputs)["outcome"] == outcome


def test_a_view_has_only_the_label_under_the_pointer():
    assert view(ten_choice("egocentric"))["hovered"] is None
    shown = view(after(ten_choice("egocentric"), [840, 360]))
    assert shown["hovered"] == {"at": [640, 360], "label": "wrong"}
    assert "right" not in json.dumps(shown)


@pytest.mark.parametrize("variant", ["inner", "outer"])
@pytest.mark.parametrize(
    ("inputs", "outcome"),
    [
        ([[114, 600], "press", [211, 20], "release"], "solved"),
        ([[114, 600], "press", [212, 600], "release"], "failed"),
        ([[209, 600], *CLICK], "solved"),
        ([[114, 600], *CLICK, [209, 600], *CLICK], "failed"),
        ([[209, 500], "press", [209, 600], "release"], None),
    ],
)
def test_the_slider_must_first_be_let_go_within_five_degrees(variant, inputs, outcome):
    assert after(rotation(variant), *inputs)["outcome"] == outcome


def test_a_whole_turn_away_lines_up_too():
    world = rotation("inner", target=0, start=50, value=50)
    assert after(world, [294, 600], *CLICK)["outcome"] == "solved"


@pytest.mark.parametrize("style", [style for stock in STOCK.values() for style in stock.styles])
@pytest.mark.parametrize("variant", ["inner", "outer"])
def test_the_slider_turns_one_part_of_the_picture_by_the_stated_angle(variant, style):
    first = rotation(variant, picture={"style": style, "seed": 5})
    moved = after(first, [114, 600], "press", [179, 600])
    assert seam_angle(sight_of(first)) == pytest.approx(-170, abs=2)
    assert seam_angle(sight_of(moved)) == pytest.approx(60, abs=2)
    change = ImageChops.difference(picture_in(view(first)), picture_in(view(moved)))
    disc, surround = (
        sum(ImageStat.Stat(change.crop(box)).mean)
        for box in [(250, 160, 350, 260), (0, 0, 150, 420)]
    )
    turning, still = (disc, surround) if variant == "inner" else (surround, disc)
    assert turning > 40
    assert still == 0


@pytest.mark.parametrize("environment", ENVIRONMENTS)
def test_a_world_takes_only_the_moves_of_twelve_turns(environment):
    world = after(world_of(environment), *[[641, 360]] * 13)
    assert world["outcome"] is None
    assert after(world, [641, 360])["outcome"] == "out of turns"


@pytest.mark.parametrize("environment", ENVIRONMENTS)
def test_input_that_no_mouse_makes_changes_nothing(environment):
    world = world_of(environment)
    odd = [None, "solved", {"outcome": "solved"}, [], [1], [1, 2, 3], ["1", "2"], [0.5, 2], "xy"]
    assert after(world, *odd, [-1, 0], [1280, 0], [0, 720], [10**30, 0]) == world


def test_the_default_world_has_the_fields_of_a_task():
    default = json.loads((APP_FOLDER / "mock.defaults.json").read_text())
    assert default.keys() == world_of("drag_egocentric").keys()
    assert view(after(default, [700, 400]))["piece"] != view(default)["piece"]
