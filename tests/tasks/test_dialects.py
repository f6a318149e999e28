"""Models' replies, as they come, and the engine's actions that they stand for."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hub.errors import BadInput
from hub.tasks.engine.dialects import DIALECTS, parse_reply, write_reply

SCREEN = (1280, 720)
LOOK = {"type": "wait", "seconds": 0}
SHELL = {"type": "shell", "command": "grep -n 'a\\b' *.js\n"}


def click(x=640, y=180, **more):
    return {"type": "click", "x": x, "y": y, **more}


def key(text, kind="key"):
    return {"type": kind, "text": text}


def scroll(dx, dy, **more):
    return {"type": "scroll", "dx": dx, "dy": dy, **more}


def qwen(name="computer_use", **arguments):
    return f"<tool_call>\n{json.dumps({'name': name, 'arguments': arguments})}\n</tool_call>"


def qwen_xml(**arguments):
    inside = "".join(f"<parameter={k}>\n{v}\n</parameter>\n" for k, v in arguments.items())
    return f"<tool_call>\n<function=computer_use>\n{inside}</function>\n</tool_call>"


def call(*actions):
    return {"type": "computer_call", "call_id": "c", "actions": list(actions)}


def use(name, **given):
    return {"type": "tool_use", "id": "t", "name": name, "input": given}


def completed(finish="stop", **message):
    return {"choices": [{"finish_reason": finish, "message": {"content": None} | message}]}


def said(text, **more):
    return {"type": "message", "content": [{"type": "output_text", "text": text}], **more}


READ = {
    "pyautogui": [
        ("pyautogui.click(640, 180)", [click()]),
        (
            "import pyautogui; pyautogui.click(x=640, y=180, button='right')",
            [click(button="right")],
        ),
        ("I click.\r\n```python\r\npyautogui.doubleClick((640, 180))\r\n```", [click(clicks=2)]),
        ("pyautogui.scroll(-3)\npyautogui.hscroll(1)", [scroll(0, 360), scroll(120, 0)]),
        ("pyautogui.hotkey('ctrl', '+')", [key("ctrl++")]),
        ("pyautogui.press(['tab', ' '], presses=2)", [key("tab"), key("space")] * 2),
        ("pyautogui.typewrite('C:\\dir\\n', 0.1)", [key("C:\\dir\n", "type")]),
        (
            "pyautogui.moveTo(5, 6)\npyautogui.dragRel(10, 0)",
            [{"type": "move", "x": 5, "y": 6}, {"type": "drag", "to_x": 15, "to_y": 6}],
        ),
        ("time.sleep(0.5)", [{"type": "wait", "seconds": 0.5}]),
        ("Finished.\n```DONE```", [{"type": "done"}]),
        ("```\nFAIL\n```", [{"type": "fail"}]),
        ("WAIT", [{"type": "wait", "seconds": 2}]),
        ("pyautogui.click(0.0, 1.0)", [click(0, 1)]),
        ("pyperclip.copy('né')\npyautogui.hotkey('ctrl', 'v')", [key("né", "type")]),
        ("computer.terminate(status='failure')", [{"type": "fail"}]),
    ],
    "opencua": [
        ("## Code:\n```python\npyautogui.click(x=0.5, y=0.25)\n```", [click()]),
        ("```python\ncomputer.triple_click(x=644, y=182)\n```", [click(clicks=3)]),
        (
            "Not\n```\nls\n```\n```code\ncomputer.terminate(status='success', answer='42')\n```",
            [key("42", "done")],
        ),
        ("```code\ncomputer.wait()\n```", [{"type": "wait", "seconds": 20}]),
    ],
    "qwen": [
        ("Action: Click.\n" + qwen(action="left_click", coordinate=[500, 250]), [click()]),
        (qwen(action="left_click", coordinate=[1000, 1000]), [click(1279, 719)]),
        (
            qwen_xml(action="triple_click", coordinate="[500, 250]", text="ctrl+shift"),
            [click(clicks=3, modifiers=["ctrl", "shift"])],
        ),
        (
            qwen(action="left_click_drag", coordinate=[500, 250]),
            [{"type": "drag", "to_x": 640, "to_y": 180}],
        ),
        (qwen(action="scroll", pixels=-5), [scroll(0, 600)]),
        (qwen_xml(action="scroll", pixels=300), [scroll(0, -300)]),
        (qwen_xml(action="type", text=" [1, 2]\n"), [key(" [1, 2]\n", "type")]),
        (qwen(action="type", text="</think></tool_call>"), [key("</think></tool_call>", "type")]),
        (
            qwen_xml(action="key", keys='["ctrl", "a"]') + qwen_xml(action="key", keys="['tab']"),
            [key("ctrl+a"), key("tab")],
        ),
        (
            f"Not {qwen(action='wait')}\n</think>\n\n{qwen(action='terminate', status='failure')}",
            [{"type": "fail"}],
        ),
        (
            {"tool_calls": [{"function": {"name": "shell", "arguments": '{"command": "ls"}'}}]},
            [{"type": "shell", "command": "ls"}],
        ),
        (completed(reasoning=qwen(action="left_click", coordinate=[500, 250])), [click()]),
        (completed(reasoning=qwen(action="wait"), content=qwen(action="screenshot")), [LOOK]),
    ],
    "qwen-xml": [
        (qwen_xml(action="press", keys='["tab", "a"]'), [key("tab"), key("a")]),
        ("<action>So.</action>" + qwen_xml(action="type", text="a\\n"), [key("a\n", "type")]),
        (qwen_xml(action="type", text="C:\\new"), [key("C:\\new", "type")]),
        (qwen_xml(action="hotkey", keys='["ctrl", "a"]'), [key("ctrl+a")]),
        (qwen_xml(action="drag", coordinate="[0, 0]"), [{"type": "drag", "to_x": 0, "to_y": 0}]),
        (qwen_xml(action="scroll", pixels=-2, direction="horizontal"), [scroll(-240, 0)]),
        (qwen_xml(action="finished", status="failure"), [{"type": "fail"}]),
        (qwen_xml(action="call_user", text="42"), [key("42", "done")]),
    ],
    "ui-tars": [
        # The model sees 1280x720 as 1288x728.
        ("Thought: An Action: here.\nAction: click(point='<point>644 182</point>')", [click()]),
        ("Action: left_double(start_box='<|box_start|>(644,182)<|box_end|>')", [click(clicks=2)]),
        ("Action: hotkey(key='ctrl c')\n\nhotkey(key='enter')", [key("ctrl+c"), key("enter")]),
        ("Action: type(content='it's\nhere\\n')", [key("it's\nhere\n", "type")]),
        (
            "Action: type(content='it's')\n\nhotkey(key='enter')\ntype(content='Al's')",
            [key("it's", "type"), key("enter"), key("Al's", "type")],
        ),
        ("Action: type(content='it's f()\ng()')", [key("it's f()\ng()", "type")]),
        ("Action: click(point='<point>644 182</point>)", [click()]),
        ("Action: click(start_box='(644,182)'", [click()]),
        ("Action: scroll(direction='up')", [scroll(0, -600)]),
        ("Action: finished(content='42')", [key("42", "done")]),
    ],
    "ui-tars-1000": [("Action: click(start_box='[400, 200, 600, 300]')", [click()])],
    "openai": [
        ({"type": "computer_call", "action": click(button="wheel")}, [click(button="middle")]),
        (
            {
                "output": [
                    {"type": "reasoning"},
                    call(click(keys=["SHIFT"]), {"type": "screenshot"}),
                ]
            },
            [click(modifiers=["SHIFT"]), LOOK],
        ),
        (json.dumps(call({"type": "keypress", "keys": ["CTRL", "A"]})), [key("ctrl+a")]),
        (
            call({"type": "scroll", "x": 1, "y": 2, "scroll_x": 0, "scroll_y": 300}),
            [scroll(0, 300, x=1, y=2)],
        ),
        (
            call({"type": "drag", "path": [{"x": n, "y": n} for n in (1, 2, 3)]}),
            [
                {"type": "mouse_down", "x": 1, "y": 1},
                *({"type": "move", "x": n, "y": n} for n in (2, 3)),
                {"type": "mouse_up"},
            ],
        ),
        ([{"type": "message", "content": [{"text": "42"}]}], [key("42", "done")]),
        ([said("Let me see.", phase="commentary"), said("42")], [key("42", "done")]),
    ],
    "anthropic": [
        (use("computer", action="left_click", coordinate=[640, 180]), [click()]),
        ({"action": "left_click", "text": "ctrl"}, [{"type": "click", "modifiers": ["ctrl"]}]),
        (
            {"content": [{"type": "text", "text": "So."}, use("key", text="Page_Down", repeat=2)]},
            [key("Page_Down")] * 2,
        ),
        ([use("scroll", scroll_direction="left", scroll_amount=2)], [scroll(-240, 0)]),
        (
            use("hold_key", text="shift", duration=1),
            [key("shift", "key_down"), {"type": "wait", "seconds": 1}, key("shift", "key_up")],
        ),
        (use("zoom", region=[0, 0, 10, 10]), [LOOK]),
        ([{"type": "thinking"}, {"type": "text", "text": "42"}], [key("42", "done")]),
    ],
    "latent": [
        (
            '<think>{"action": 1}</think>{"action": {"kind": "move_to", "x": 1000, "y": 250}}',
            [{"type": "move", "x": 1279, "y": 180}],
        ),
        ('{"action": {"kind": "left_click", "x": null, "y": null}}', [{"type": "click"}]),
        ('```json\n{"action": {"kind": "click", "points": [[500, 250]]}}\n```', [click()]),
    ],
}

REFUSED = [
    ("pyautogui", "__import__('os').system('true')", "no action"),
    ("pyautogui", "pyautogui.click(len('ab'), 2)", "not a plain number"),
    ("pyautogui", "for n in range(3): pyautogui.press('a')", "only calls"),
    ("pyautogui", "I cannot see the button.", "cannot be parsed"),
    ("pyautogui", "pyautogui.press('a', presses=1000000000)", "up to 100"),
    ("pyautogui", "pyautogui.press('tab')\n" * 101, "over 100 actions"),
    ("pyautogui", "pyautogui.click(x=0.5, y=0.5)", "fraction of the screen"),
    ("pyautogui", "pyperclip.copy('a')\npyautogui.press('b')", "needs a hotkey"),
    ("pyautogui", "pyautogui.moveRel(1, 1)", "needs a moveTo"),
    ("pyautogui", "pyautogui.click(1e999, 1)", "malformed"),
    ("pyautogui", "-" * 100_000 + "1", "nested too deeply|malformed"),
    ("qwen", "I would click it.", "no <tool_call>"),
    ("qwen", "<think>" + qwen(action="wait"), "no <tool_call>"),
    ("qwen", qwen(action="left_click", coordinate=[1001, 5]), "off the screen"),
    ("qwen", qwen(action="mouse_move"), "lacks 'coordinate'"),
    ("qwen", qwen(action="type", text="\ud800"), "malformed"),
    ("qwen", qwen(action="wait", time=float("nan")), "malformed"),
    ("qwen", qwen("click", x=1, y=1), "no action 'click'"),
    ("qwen", qwen_xml(action="left_click", coordinate="[1, 2]")[:-45], "not closed"),
    ("qwen", "x" * 500_001, "characters long"),
    ("qwen", completed("length", content=f"Maybe {qwen(action='wait')}, or"), "cut short"),
    ("qwen", completed("length", reasoning_content=qwen(action="wait")), "cut short"),
    ("qwen", completed("content_filter", content=qwen(action="wait")), "a refusal"),
    ("ui-tars", "Action: type(content='it's')\nAction: hotkey(key='enter')", "cannot be told"),
    ("openai", [said("Let me see.", phase="commentary")], "no action"),
    ("openai", [{"type": "message", "content": [{"type": "refusal"}]}], "a refusal"),
    ("openai", {"status": "incomplete", "output": [call(click())]}, "cut short"),
    ("anthropic", {"stop_reason": "refusal", "content": [use("left_click")]}, "a refusal"),
    ("anthropic", {"stop_reason": "pause_turn", "content": [use("left_click")]}, "paused"),
    ("ui-tars", "Action: click()", "lacks 'point'"),
    ("openai", "Done!", "malformed"),
    ("openai", {"status": "incomplete", "output": []}, "cut short"),
    ("anthropic", {"stop_reason": "max_tokens", "content": []}, "cut short"),
    ("anthropic", use("computer", action="reboot"), "no action 'reboot'"),
    ("latent", '{"action": {"kind": "drag", "points": [[1, 1]]}}', "two points"),
    ("klingon", "", "no dialect 'klingon'"),
]


@pytest.mark.parametrize("dialect", READ)
def test_a_reply_is_read_as_it_came(dialect):
    for reply, actions in READ[dialect]:
        assert parse_reply(reply, dialect, SCREEN) == actions, reply


def test_a_long_text_may_be_pressed_key_by_key():
    text = "A rather long text. " * 20
    reply = "".join(f"pyautogui.press({character!r})\n" for character in text)
    typed = (action["text"] for action in parse_reply(reply, "pyautogui", SCREEN))
    assert "".join(" " if each == "space" else each for each in typed) == text


def test_a_reply_that_cannot_be_read_says_why():
    for dialect, reply, reason in REFUSED:
        with pytest.raises(BadInput, match=reason):
            parse_reply(reply, dialect, SCREEN)


@settings(max_examples=300, deadline=None)
@given(st.data())
def test_a_damaged_reply_raises_nothing_but_bad_input(data):
    dialect = data.draw(st.sampled_from(list(READ)))
    reply, _ = data.draw(st.sampled_from(READ[dialect]))
    text = reply if isinstance(reply, str) else json.dumps(reply)
    start = data.draw(st.integers(0, len(text)))
    end = start + data.draw(st.integers(0, 12))
    junk = data.draw(st.sampled_from(["", "null", "[]", "{}", "-", "\0", "'", '"', "9" * 400]))
    try:
        actions = parse_reply(text[:start] + junk + text[end:], dialect, SCREEN)
    except BadInput:
        return
    assert all(isinstance(action["type"], str) for action in actions)


@pytest.mark.parametrize("dialect", DIALECTS)
def test_what_a_dialect_writes_it_reads_back(dialect):
    actions = [click(), {"type": "move", "x": 0, "y": 360}, key("42", "done"), SHELL]
    if dialect != "latent":
        typed = key('it\'s "é" ```\\n\n', "type")
        actions += [click(clicks=2), click(button="right"), typed, key("ctrl++")]
        actions += [scroll(0, 600, x=640, y=180), scroll(-600, 0, x=640, y=180)]
    for action in actions:
        assert parse_reply(write_reply([action], dialect, SCREEN), dialect, SCREEN) == [action]
    drag = {"type": "drag", "x": 0, "y": 360, "to_x": 640, "to_y": 180}
    first, *_ = read = parse_reply(write_reply([drag], dialect, SCREEN), dialect, SCREEN)
    assert first | read[-1] == drag


def test_an_action_that_a_dialect_lacks_is_not_written_as_another():
    for dialect, action in [
        ("latent", key("hello", "type")),
        ("latent", click(button="right")),
        ("openai", {"type": "mouse_down"}),
        ("ui-tars", click(modifiers=["ctrl"])),
        ("anthropic", key("shift", "key_down")),
    ]:
        with pytest.raises(BadInput, match="no way to write"):
            write_reply([action], dialect, SCREEN)


@pytest.mark.parametrize("name", [name for name in DIALECTS if DIALECTS[name].api == "chat"])
def test_a_prompt_describes_the_stages_own_actions(name):
    tools = {"shell": {"description": "Run a command.", "parameters": {"type": "object"}}}
    assert "Run a command." in DIALECTS[name].prompt(SCREEN, tools)
