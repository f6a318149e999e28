"""What `builtin:latent` holds, and how the scripted players do on it."""

import hashlib
import json
import math
from collections import Counter
from pathlib import Path

import pytest

from hub.tasks.formats.latent import builtin_tasks
from hub.tasks.formats.latent.baseline import BASELINES
from hub.tasks.formats.latent.scenes import STOCK
from hub.tasks.formats.latent.teachers import TEACHERS
from tests.latent.kit import ENVIRONMENTS, TEST, play, view, world_of, worlds_of

DOCS = Path(__file__).parents[2] / "docs/latent.md"
TRAIN = builtin_tasks(("train",), tuple(f"train/{seed}" for seed in range(100)))


def listed(tasks_cli, *flags):
    lines = tasks_cli("list", "builtin:latent", "--json", *flags).splitlines()
    return [json.loads(line)["id"] for line in lines]


def test_the_test_split_is_900_episodes_in_450_pairs(tasks_cli):
    assert listed(tasks_cli, "--split", "test") == listed(tasks_cli) == sorted(TEST)
    tags = [task.tags for task in TEST.values()]
    assert Counter(each["environment"] for each in tags) == dict.fromkeys(ENVIRONMENTS, 150)
    assert Counter(Counter(each["pair"] for each in tags).values()) == {2: 450}


def test_the_test_split_never_changes():
    text = json.dumps({id: task.scene.world for id, task in TEST.items()}, sort_keys=True)
    assert hashlib.sha256(text.encode()).hexdigest()[:16] == "95e386b83211be52"


def test_any_seed_of_the_train_split_can_be_named(tasks_cli):
    assert len(listed(tasks_cli, "--split", "train")) == 6000
    seed = "train/987654321012"
    assert listed(tasks_cli, "--id", seed) == sorted(f"{seed}/{each}" for each in ENVIRONMENTS)
    assert "use test or train" in tasks_cli("list", "builtin:latent", "--split", "dev", status=1)


def test_the_splits_share_no_shape_label_or_style_of_picture():
    def stock(tasks):
        worlds = [task.scene.world for task in tasks]
        return [
            {each["shape"] for world in worlds for each in world.get("outlines", ())},
            {each["label"] for world in worlds for each in world.get("icons", ())},
            {world["picture"]["style"] for world in worlds if "picture" in world},
        ]

    train, test = stock(TRAIN), stock(TEST.values())
    assert all(train + test)
    assert [len(STOCK[split].labels) for split in ("train", "test")] == [80, 240]
    assert not set.union(*train) & set.union(*test)


def test_scenes_keep_to_the_ranges_of_the_rules():
    for world in worlds_of("drag_egocentric"):
        piece, outlines = world["piece"], world["outlines"]
        [target] = [each["at"] for each in outlines if each["shape"] == piece["shape"]]
        assert 26 <= piece["radius"] <= 44
        assert 5 <= len(outlines) <= 8
        assert 220 <= (away := math.dist(piece["at"], target)) <= 380 or 480 <= away <= 700
    for world in worlds_of("drag_egocentric") + worlds_of("ten_choice_egocentric"):
        assert 0.5 <= world["gain"] <= 0.8 or 1.2 <= world["gain"] <= 1.5
    for world in worlds_of("rotation_inner"):
        assert 18 <= world["target"] <= 82
        assert 180 <= world["span"] <= 342
        assert 0.65 <= world["sensitivity"] <= 1.35


def test_a_pair_starts_with_one_view_but_for_50_whose_outline_is_off_the_screen():
    def first_views(one, other):
        return zip(map(view, worlds_of(one)), map(view, worlds_of(other)), strict=True)

    assert all(a == b for a, b in first_views("ten_choice_exocentric", "ten_choice_egocentric"))
    unlike = [b for a, b in first_views("drag_exocentric", "drag_egocentric") if a != b]
    assert len(unlike) == 50
    for shown in unlike:
        x, y = shown["piece"]["at"]
        assert 0 < x < 1280
        assert 0 < y < 720
        assert shown["piece"]["corners"] not in [each["corners"] for each in shown["outlines"]]


@pytest.mark.parametrize("environment", ENVIRONMENTS)
def test_the_oracle_solves_scenes_of_both_splits(environment):
    worlds = worlds_of(environment)[:4] + worlds_of(environment, TRAIN)[:4]
    assert all(play(world, TEACHERS)[0] for world in worlds)


@pytest.mark.slow
@pytest.mark.parametrize("environment", ENVIRONMENTS)
def test_the_docs_have_the_players_figures_for_the_whole_test_split(environment):
    oracle, baseline = (
        sum(play(world, players)[0] for world in worlds_of(environment))
        for players in (TEACHERS, BASELINES)
    )
    assert oracle == 150
    assert f"| `{environment}` | {oracle} | {baseline} |" in DOCS.read_text()


@pytest.mark.parametrize("target", [[200, 850], [200, -150], [890, 350], [-490, 350]])
def test_the_oracle_searches_for_an_outline_that_it_has_not_seen(target):
    piece = {"shape": "star", "radius": 26, "colour": "#112233", "at": [200, 350]}
    outlines = [{"shape": "star", "at": target}]
    world = world_of("drag_egocentric", gain=0.8, piece=piece, outlines=outlines)
    solved, thoughts = play(world, TEACHERS)
    assert solved
    assert any("I look further off" in each for each in thoughts) == (target != [890, 350])


@pytest.mark.parametrize("family", ["drag", "ten_choice"])
def test_the_gain_is_what_defeats_an_agent_that_assumes_it_is_one(family):
    def solved(variant, **changes):
        worlds = worlds_of(f"{family}_{variant}")[:12]
        return sum(play(world | changes, BASELINES)[0] for world in worlds)

    assert solved("egocentric") <= 3
    assert solved("egocentric", gain=1) == solved("exocentric") == 12
