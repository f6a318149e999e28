"""The controls that an observation lists, and the one that a click hit."""

from tests.engine.kit import Desk, desk_task

HTML = """
<button onclick="alert('Saved')">Save</button>
<label>Town <input></label>
<div onclick="0" title="Zoom">+</div>
<a href="#far" style="margin-top: 4000px">Far</a>
<button style="visibility: hidden">Hidden</button>
<span><button>Covered</button><i style="position: absolute; inset: 0; background: red"></i></span>
<style>span { position: relative }</style>
"""


def test_an_observation_lists_what_a_click_can_reach(new_engine, tmp_path):
    engine = new_engine(desk_task(tmp_path, html=HTML).parent, controls=True, screenshots=True)
    desk = Desk(engine, engine.run(engine.engine.group("desk"))[0])
    controls = {each.name: each for each in desk.seen.controls}
    roles = {name: each.role for name, each in controls.items()}
    assert roles == {"Save": "button", "Town": "textbox", "+": "generic"}

    left, top, *_ = controls["Save"].box
    assert [each.name for each in desk.click_at(left + 2, top + 2).controls] == ["OK"]
    (hit,) = desk.rollout.trace.steps[-1].hits
    assert (hit.role, hit.name, hit.box) == ("button", "Save", controls["Save"].box)
