"""`tasks run --model` through the vendors' SDKs, its traces, and their export."""

import asyncio
import base64
import io
import json
import re
import socket
import subprocess
import sys
import threading
from types import SimpleNamespace

import pytest
from click.testing import CliRunner
from PIL import Image

from hub.agents.models import Model
from hub.agents.models.chat import ChatApi
from hub.cli import main
from hub.tasks import Conversation, Engine
from hub.tasks.engine.conversation import Turn
from hub.tasks.engine.dialects import DIALECTS, parse_reply
from tests.tasks.conftest import Cli
from tests.tasks.kit import APPS, LAUNCH, SAMPLES, assert_outcomes, bundle, read_rows
from tests.tasks.model_server import CLICK_ADD, STOP, completion, model_server, qwen

KEY = "sk-test-4f9a0c"
WAIT = qwen(action="wait", time=1)
WRONG_DIALECT = "no reply could be read as qwen, but ui-tars or ui-tars-1000 would read them"
TOO_LONG = {"error": {"message": "The input (9 tokens) is longer than the model's context length"}}
CLICKED = [{"type": "click", "x": 13, "y": 14}]


def evaluate(cli, dialect, url, *flags, code=0):
    cli.env = {"OPENAI_API_KEY": KEY, "ANTHROPIC_API_KEY": KEY}
    model = ("--model", "tiny", "--dialect", dialect, "--model-url", url, "--model-retries", 1)
    cli("run", *model, "--out", cli.out, "--overwrite", *flags, code=code)
    return {
        row["task"]: f"{row['status']} {row['reward']}: {row['reason']}"
        if row["reason"]
        else row["reward"]
        for row in read_rows(cli.out)
    }


def images_in(body):
    found = re.findall(r'(?:;base64,|"data": ")([^"]+)', json.dumps(body))
    return [Image.open(io.BytesIO(base64.b64decode(data))) for data in found]


@pytest.fixture(scope="module")
def run(hub, tmp_path_factory):
    """One run, in which each task's instruction says how the model server treats it."""
    folder = tmp_path_factory.mktemp("model")
    cli = Cli(hub, folder / "tasks", folder / "results.jsonl")
    scripts = {
        "solves": ["I see <i>no</i> button.", CLICK_ADD, WAIT, STOP],
        "recovers": [(429, {}), CLICK_ADD, (503, {}), STOP],
        "overflows": [WAIT, WAIT, (400, TOO_LONG), CLICK_ADD, STOP],
        "rejected": [WAIT, (400, {"error": {"message": "messages.2: no such field"}})],
        "reasons": [completion(None, reasoning_content=CLICK_ADD), STOP],
        "drafts": [completion(f"Perhaps {CLICK_ADD}, or", finish="length"), STOP],
        "dropped": [completion("Action: I", finish="abort")],
        "babbles": ["Action: wait()"] * 4,
        "limited": [CLICK_ADD, (429, {}), (429, {})],
        "refused": [(401, {"error": {"message": f"Incorrect API key: {KEY}"}})],
        "garbled": [(200, {"choices": []})],
        "unknown": [(404, {})],
    }
    for name in scripts:
        bundle(cli.tasks, name, instruction=name, setup=f"print(dict(os.environ))\n{LAUNCH}")

    def task_of(body):
        return body["messages"][1]["content"][0]["text"].split()[0]

    def answer(body):
        reply = scripts[task_of(body)].pop(0)
        return completion(reply) if isinstance(reply, str) else reply

    with model_server(answer) as server:
        outcomes = evaluate(cli, "qwen", f"{server.url}/v1", "--history", 2, "--max-steps", 4)
    asked = {name: [r for r in server.requests if task_of(r.body) == name] for name in scripts}
    return SimpleNamespace(cli=cli, outcomes=outcomes, asked=asked, said=cli.last.stdout)


def test_a_policys_mistakes_are_scored_and_a_servers_are_errors(run):
    assert_outcomes(
        run.outcomes,
        {
            "solves": 1,
            "recovers": 1,
            "overflows": "scored 1.0: the model's context was full",
            "rejected": "error None: the model server failed…messages.2: no such field",
            "reasons": 1,
            "drafts": 0,
            "dropped": "error None: the model server failed…abort",
            "babbles": f"scored 0.0: {WRONG_DIALECT}",
            "limited": "error None: the model server failed…429",
            "refused": "error None: the model server failed…Incorrect API key: [key]",
            "garbled": "error None: the model server failed: its reply is not in the API's form",
            "unknown": "error None: the model server failed…404…--model-url",
        },
    )
    assert [len(r.body["messages"]) for r in run.asked["overflows"]] == [2, 4, 6, 4, 6]


def test_the_summary_names_the_dialect_that_would_have_read_the_replies(run):
    warning = f"In 1 of {len(run.outcomes)} rollouts, {WRONG_DIALECT}"
    assert warning in run.said
    assert warning in (run.cli.out.with_suffix(".traces") / "index.html").read_text()


def test_a_loop_of_ones_own_sends_what_the_command_sent(run):
    async def play():
        async with Engine(run.cli.tasks, apps=APPS) as engine:
            [rollout] = await engine.group("solves")
            async with rollout:
                conversation, sent = Conversation.of(rollout, "qwen", history=2), []
                seen = await rollout.observe()
                for reply in ("I see <i>no</i> button.", CLICK_ADD, WAIT, STOP):
                    conversation.show(seen)
                    sent.append(conversation.messages())
                    conversation.record(reply)
                    seen = await rollout.step(reply, dialect="qwen")
                return sent

    def without_pixels(messages):
        return re.sub(r';base64,[^"]+', "", json.dumps(messages))

    asked = [request.body["messages"] for request in run.asked["solves"]]
    assert without_pixels(asyncio.run(play())) == without_pixels(asked)


def test_a_request_has_the_latest_screenshots_and_says_what_was_refused(run):
    requests = run.asked["solves"]
    assert [len(images_in(request.body)) for request in requests] == [1, 2, 2, 2]
    assert images_in(requests[0].body)[0].size == (1280, 720)
    assert "no <tool_call>" in requests[1].body["messages"][-1]["content"][0]["text"]
    assert requests[-1].body["messages"][4] == {"role": "assistant", "content": CLICK_ADD}


def test_the_key_reaches_the_server_and_nothing_else(run):
    assert run.asked["solves"][0].headers["Authorization"] == f"Bearer {KEY}"
    assert "'PATH'" in run.cli.trace("solves")["scripts"][0]["stdout"]
    files = [path for path in run.cli.out.parent.rglob("*") if path.is_file()]
    assert [path for path in files if KEY.encode() in path.read_bytes()] == []
    assert KEY not in run.cli.last.output


def test_the_page_shows_each_reply_beside_the_screenshot_that_it_answered(run):
    page = run.cli.trace_file("solves", name="index.html")
    shots = [step["screenshot"] for step in run.cli.trace("solves")["steps"]]
    items = page.read_text().split("<li>")[1:]
    assert [re.search('src="([^"]+)"', item)[1] for item in items] == shots
    assert ['<circle cx="13" cy="14"' in item for item in items] == [0, 1, 0, 0, 0]
    assert "Press &lt;b&gt;Add" in items[1]
    back = page.parent / re.search('<nav><a href="([^"]+)"', page.read_text())[1]
    assert back.resolve() == run.cli.out.with_suffix(".traces") / "index.html"


def test_a_trajectory_has_the_replies_tokens_and_reward(run):
    trajectory = json.loads(run.cli.trace_file("solves", name="trajectory.json").read_text())
    click = trajectory["steps"][2]
    assert (click["message"], click["tool_calls"][0]["function_name"]) == (CLICK_ADD, "click")
    assert click["metrics"] == {"prompt_tokens": 100, "completion_tokens": 7}
    assert trajectory["final_metrics"]["total_completion_tokens"] == 28
    assert (trajectory["agent"]["model_name"], trajectory["extra"]["reward"]) == ("tiny", 1)


@pytest.mark.slow
def test_trajectories_are_valid_by_harbors_own_models(run):
    harbor = pytest.importorskip("harbor.utils.trajectory_validator")
    paths = list(run.cli.out.parent.rglob("trajectory.json"))
    assert len(paths) == len(run.outcomes)
    for path in paths:
        validator = harbor.TrajectoryValidator()
        assert validator.validate(path), validator.errors


def test_a_server_that_is_down_gives_errors(cli):
    bundle(cli.tasks, "a")
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{closed.getsockname()[1]}"
        found = evaluate(cli, "pyautogui", url, "--model-retries", 0, code=1)
    assert_outcomes(found, {"a": "error None: the model server failed: APIConnectionError"})


@pytest.mark.slow
def test_a_server_that_never_answers_gives_an_error(cli):
    bundle(cli.tasks, "a")
    replies, over = [completion(CLICK_ADD)], threading.Event()
    with model_server(lambda _: replies.pop() if replies else over.wait()) as server:
        try:
            found = evaluate(cli, "qwen", server.url, "--agent-timeout", "20s", code=1)
        finally:
            over.set()
    assert found == {"a": "error None: the model server had not answered by --agent-timeout"}


@pytest.mark.parametrize(("size", "detail"), [((1280, 720), None), ((1920, 1080), "original")])
def test_openai_is_asked_not_to_scale_a_large_screenshot(monkeypatch, size, detail):
    async def ask():
        api = ChatApi(Model(name="tiny", dialect="pyautogui", key=KEY))
        async with api.client:
            await api.ask(Conversation("Act.", "Add one.", turns=[Turn(file.getvalue(), "")]))

    Image.new("L", size).save(file := io.BytesIO(), "png")
    with model_server(lambda _: completion("WAIT")) as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        asyncio.run(ask())
    assert server.requests[0].body["messages"][1]["content"][1]["image_url"].get("detail") == detail


def test_openais_computer_tool(cli):
    bundle(cli.tasks, "a")
    check = {"id": "s", "code": "irrelevant_domain"}
    thought = {"type": "reasoning", "id": "r", "summary": [{"type": "summary_text", "text": "So."}]}
    call = {"type": "computer_call", "status": "completed", "pending_safety_checks": []}
    outputs = [
        [thought | {"id": "alone"}],
        [thought, call | {"call_id": "1", "actions": [CLICKED[0] | {"button": "left"}]}],
        [call | {"call_id": "2", "action": {"type": "wait"}, "pending_safety_checks": [check]}],
        [{"type": "message", "content": [{"type": "output_text", "text": "Added."}]}],
    ]
    usage = {"input_tokens": 9, "output_tokens": 2, "input_tokens_details": {"cached_tokens": 4}}
    with model_server(lambda _: {"output": outputs.pop(0), "usage": usage}) as server:
        assert evaluate(cli, "openai", server.url, "--history", 1) == {"a": 1}
    last = server.requests[-1]
    assert (last.path, last.body["tools"]) == ("/responses", [{"type": "computer"}])
    assert [(item.get("type"), item.get("call_id")) for item in last.body["input"][1:]] == [
        (None, None),
        ("reasoning", None),
        *((kind, n) for n in "12" for kind in ("computer_call", "computer_call_output")),
    ]
    assert last.body["input"][-1]["acknowledged_safety_checks"] == [check]
    assert [image.width for image in images_in(last.body)] == [32, 1280]
    assert last.body["input"][-1]["output"]["detail"] == "original"
    steps = cli.trace("a")["steps"]
    assert (steps[1]["reply"], steps[1]["usage"]["cached_tokens"]) == ("So.", 4)


def test_anthropics_computer_toolset(cli):
    def use(id, name, **given):
        block = {"type": "tool_use", "toolset_name": "computer"}
        return block | {"id": id, "name": name, "input": given}

    bundle(cli.tasks, "a")
    contents = [
        [use("1", "mouse_move", coordinate=[13, 14]), use("2", "left_click")],
        [use("3", "zoom", region=[0, 0, 100, 100])],
        [{"type": "text", "text": "Added."}],
    ]
    usage = {"input_tokens": 5, "output_tokens": 2, "cache_read_input_tokens": 4}
    with model_server(lambda _: {"content": contents.pop(0), "usage": usage}) as server:
        assert evaluate(cli, "anthropic", server.url, "--history", 2) == {"a": 1}
    last = server.requests[-1]
    assert (last.path, KEY in str(last.headers)) == ("/v1/messages", True)
    results = [block for message in last.body["messages"][2::2] for block in message["content"]]
    assert [(r["tool_use_id"], r["toolset_name"]) for r in results] == [
        (n, "computer") for n in "123"
    ]
    assert [image.size for image in images_in(last.body)] == [(1280, 720), (720, 720)]
    assert cli.trace("a")["steps"][1]["usage"]["prompt_tokens"] == 9


def test_anthropics_thinking_outlives_old_screenshots_and_a_stop_is_no_answer(cli):
    bundle(cli.tasks, "a")
    thought = {"type": "thinking", "thinking": "", "signature": "s"}
    click = {"type": "tool_use", "id": "1", "name": "left_click", "input": {"coordinate": [13, 14]}}
    replies = [
        ("refusal", [{"type": "text", "text": "I will not"}]),
        ("tool_use", [thought, {"type": "text", "text": " "}, click]),
        ("model_context_window_exceeded", [{"type": "text", "text": "The answer i"}]),
        ("end_turn", [{"type": "text", "text": "Added."}]),
    ]

    def answer(_):
        stop, content = replies.pop(0)
        usage = {"input_tokens": 1, "output_tokens": 1}
        return {"content": content, "stop_reason": stop, "usage": usage}

    with model_server(answer) as server:
        found = evaluate(cli, "anthropic", server.url, "--history", 1)
    assert_outcomes(found, {"a": "scored 1.0: the model's context was full"})
    assert cli.trace("a")["answer"] == "Added."
    first, _, full, last = server.requests
    assert [len(request.body["messages"]) for request in (full, last)] == [4, 3]
    assert last.body["messages"][1]["content"] == [thought, click]
    assert "thinking" not in first.body
    assert last.body["thinking"]["block_binding"] == {"prefix_mismatch_behavior": "drop_block"}
    assert last.headers["anthropic-beta"].startswith("thinking-binding-controls")
    image = first.body["messages"][0]["content"][-1]
    assert image["transformations"] == {"oversized_image": "error"}


def test_flags_that_do_not_go_together_are_refused(cli):
    cli.env = {"OPENAI_API_KEY": None, "OPENAI_BASE_URL": None}
    model = ("--model", "tiny", "--dialect", "qwen")
    for flags, code, said in [
        ((), 2, "--agent or --model"),
        ((*model, "--agent", "noop"), 2, "--agent or --model"),
        (("--model", "tiny"), 2, "--dialect"),
        (("--agent", "noop", "--history", 2), 2, "--history is for --model"),
        (model, 1, "set OPENAI_API_KEY"),
        ((*model, "--model-url", "127.0.0.1:9"), 1, "http://"),
    ]:
        assert said in cli("run", *flags, "--out", cli.out, code=code).stderr


def export(cli, out, dialect, *flags):
    words = ["tasks", "export", cli.out, "--dialect", dialect, "--out", out, *flags]
    result = CliRunner().invoke(main, list(map(str, words)), catch_exceptions=False)
    file = out / "data.jsonl"
    lines = file.read_text().splitlines() if file.exists() else []
    return result, [json.loads(line) for line in lines]


def replies_in(example):
    return [m["content"][0]["text"] for m in example["messages"] if m["role"] == "assistant"]


@pytest.mark.parametrize("dialect", DIALECTS)
def test_successful_rollouts_are_exported_in_any_dialect(run, tmp_path, dialect):
    result, examples = export(run.cli, tmp_path, dialect)
    found = {example["task"]: example for example in examples}
    if dialect == "latent":
        assert "2 left out: this dialect has no way to write" in result.stderr
    else:
        assert found.keys() == {"solves", "recovers", "overflows", "reasons"}
        # The reply that could not be parsed is left out.
        assert [step[0]["type"] for step in found["solves"]["actions"]] == ["click", "wait", "done"]
    example = found["recovers"]
    assert example.keys() == json.loads((SAMPLES / "example-1.json").read_text()).keys()
    read = [parse_reply(reply, dialect, (1280, 720)) for reply in replies_in(example)]
    assert read == example["actions"] == [CLICKED, [{"type": "done"}]]
    assert json.dumps(example["messages"]).count('{"type": "image"}') == 2
    shots = [step["screenshot"] for step in run.cli.trace("recovers")["steps"][:2]]
    assert [(tmp_path / image).read_bytes() for image in example["images"]] == [
        run.cli.trace_file("recovers", name=name).read_bytes() for name in shots
    ]


def test_an_export_by_step_shows_what_the_model_was_sent(run, tmp_path):
    _, examples = export(run.cli, tmp_path, "qwen", "--history", 2)
    _, last = (example for example in examples if example["task"] == "recovers")
    sent = run.asked["recovers"][-1].body["messages"]
    assert last["messages"][0]["content"][0]["text"] == sent[0]["content"]
    assert [m["role"] for m in last["messages"][:-1]] == [m["role"] for m in sent]
    assert replies_in(last) == [CLICK_ADD, STOP]
    assert [len(e["images"]) for e in examples if e["task"] == "solves"] == [1, 2, 2]
    again, kept = export(run.cli, tmp_path, "qwen")
    assert (again.exit_code, "not empty" in again.stderr, kept) == (1, True, examples)


def test_an_oracles_clicks_are_exported_and_a_patch_is_not(cli, tmp_path):
    bundle(cli.tasks, "a", files={"oracle.py": "def solve(page):\n    page.mouse.click(13, 14)\n"})
    cli.run("oracle")
    _, [example] = export(cli, tmp_path / "oracle", "pyautogui")
    assert replies_in(example) == [
        "Click.\n```python\npyautogui.click(13, 14)\n```",
        "End the task.\n```python\nDONE\n```",
    ]
    _, [example] = export(cli, tmp_path / "qwen", "qwen")
    assert replies_in(example)[1] == f"Action: End the task.\n{STOP}"
    cli.run("golden", "--overwrite")
    result, _ = export(cli, tmp_path / "golden", "pyautogui")
    assert (result.exit_code, "mouse and keys" in result.stderr) == (1, True)


def test_no_command_imports_a_heavy_package_before_it_is_needed():
    ours = "hub.cli.serve, hub.cli.tasks, hub.server.app, hub.tasks.engine.engine"
    code = f"import sys, {ours}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {"openai", "anthropic", "hub.integrations", "playwright"} & set(loaded) == set()
