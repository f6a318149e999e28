"""What is in a frame or a shadow root is met as the rest of the page is."""

import json

import pytest

PART = """<body style="margin: 0">
    <button style="display: block; width: 99px; height: 40px" onclick="const start = Date.now();
        setTimeout(() => top.postMessage(Date.now() - start, '*'), 30000)">Pay</button>
    <select style="width: 99px; height: 30px" onchange="top.postMessage(this.value, '*')">
        <option>Oak<option>Elm</select>"""
FRAME = '<p></p><iframe id="host" style="border: 0; height: 99px; margin-left: 200px"></iframe>'
SHADOW = '<p></p><div id="host" style="margin-left: 200px"></div>'
PLACES = {
    "srcdoc": (FRAME, "host.srcdoc = part"),
    "shadow": (SHADOW, "host.attachShadow({mode: 'closed'}).innerHTML = part"),
    "sandboxed": (FRAME, "host.sandbox = 'allow-scripts'; host.srcdoc = part"),
    "written": (FRAME, "host.contentDocument.write(part)"),
    "blob": (FRAME, "host.src = URL.createObjectURL(new Blob([part], {type: 'text/html'}))"),
    "served": (FRAME, "host.src = '/part.html'"),
}


@pytest.mark.parametrize(
    "place",
    [*list(PLACES)[:2], *(pytest.param(p, marks=pytest.mark.slow) for p in list(PLACES)[2:])],
)
def test_a_part_has_the_clock_the_mouse_and_the_tree(open_desk, place):
    html, fill = PLACES[place]
    listen = "onmessage = ({data, source}) => source === (host.contentWindow ?? top) && log(data)"
    desk = open_desk(html, f"const part = {json.dumps(PART)}; {fill}; {listen}")
    assert "Pay" in desk.text
    assert 'button "Pay"' in desk.run(desk.rollout.screen.accessibility())
    desk.click(1, 220)
    desk.click(2, 220)
    desk.click_at(220, 147)
    assert desk.log == ["Elm"]
    desk.wait(30)
    assert desk.log == ["Elm", 30_000]


@pytest.mark.slow
@pytest.mark.parametrize(
    "frame",
    [
        "<iframe sandbox srcdoc='<p>No scripts</p>'></iframe>",
        "<iframe hidden sandbox='allow-scripts' srcdoc='<p>Unseen</p>'></iframe>",
        "<iframe src='http://nowhere.invalid/'></iframe>",
        "<iframe loading='lazy' src='/part.html' style='margin-top: 9000px'></iframe>",
        "<iframe srcdoc='<script>setTimeout(() => frameElement.remove(), 300)</script>'></iframe>",
        "<iframe srcdoc='<script>setTimeout(() => location.reload(), 300)</script>'></iframe>",
    ],
)
def test_no_frame_holds_a_step_up(open_desk, frame):
    add = f"document.body.insertAdjacentHTML('beforeend', {json.dumps(frame)})"
    desk = open_desk(script=f"onclick = () => {{ {add}; save({{score: 1}}) }}")
    desk.click(0)
    desk.click(0)
    outcome = desk.finish()
    assert (outcome.reward, outcome.reason) == (1, None)
