"""A page is told nothing hidden, and cannot make a success but by the mouse."""

import json

import pytest

from hub.tasks.formats.latent.worlds import APP
from tests.episodes.kit import key_of, kinds, visit
from tests.latent.kit import after, world_of

_DRAG, _CHOICE = world_of("drag_egocentric", 3), world_of("ten_choice_egocentric")
_ROTATION = world_of("rotation_inner", start=0, value=0, target=40, span=200, sensitivity=1)
_LABELS = [icon["label"] for icon in _CHOICE["icons"]]

#: Worlds that look the same, and differ in every hidden value.
TWINS = {
    "drag": (
        _DRAG,
        _DRAG
        | {"variant": "exocentric", "gain": 1.4321}
        | {
            "outlines": [
                each | {"at": [-5000, 0]} if each["shape"] == _DRAG["piece"]["shape"] else each
                for each in reversed(_DRAG["outlines"])
            ]
        },
    ),
    "ten_choice": (
        _CHOICE,
        _CHOICE
        | {"variant": "exocentric", "gain": 1.4321}
        | {
            "icons": [
                icon | {"label": label}
                for icon, label in zip(reversed(_CHOICE["icons"]), _LABELS, strict=True)
            ]
        },
    ),
    "rotation": (
        _ROTATION | {"direction": 1},
        _ROTATION
        | {"variant": "outer", "target": 80, "span": 280, "sensitivity": 1.25, "direction": -1},
    ),
}
_PATHS = ["go", "state", "history", "post", "logic.py", "drag.py", "mock.defaults.json", "main.js"]
_FETCH_ALL = """(paths) => Promise.all(paths.map(async (path) => {
  const reply = await fetch(`${path}?sid=s`);
  return `${path} ${reply.status} ${await reply.text()}`;
}))"""


def all_that_a_page_gets(client, page, world, path=_PATHS):
    with client.episode(seed=1, clock="2031-05-14T09:00:00Z") as episode:
        replies = []
        page.on("response", listener := lambda reply: replies.append(reply))
        visit(page, episode.session(APP, "s").set(world))
        page.remove_listener("response", listener)
        texts = [reply.text() for reply in replies if "/_hub/act" in reply.url]
        assert texts
        texts += [page.url, page.inner_html("body"), json.dumps(page.evaluate("cuaHub.view()"))]
        texts += page.evaluate(_FETCH_ALL, path)
        return [text.replace(key_of(episode.page_url), "") for text in texts]


@pytest.mark.parametrize("family", TWINS)
def test_all_that_a_page_can_fetch_is_the_same_whatever_the_hidden_values(client, page, family):
    one, other = (all_that_a_page_gets(client, page, world) for world in TWINS[family])
    assert one == other
    moved = all_that_a_page_gets(client, page, after(TWINS[family][1], [700, 400]))
    assert moved != other


def test_a_page_cannot_forge_a_success(client, page):
    world = world_of("drag_exocentric")
    with client.episode() as episode:
        session = episode.session(APP, "s")
        visit(page, session.set(world))
        page.evaluate(
            """async (state) => {
              await cuaHub.act(state);
              await cuaHub.act("solved");
              for (const action of ["set", "set_current", "patch"]) {
                const patch = [{op: "replace", path: "/outcome", value: "solved"}];
                const body = JSON.stringify({action, state, patch});
                await fetch("post?sid=s", {method: "POST", body});
              }
            }""",
            world | {"outcome": "solved"},
        )
        assert session.read(accept_flags="all").current_state == world
        assert kinds(episode)
