"""CUA-SWE's Mobile form, on a small task: a basket whose total leaves out the quantities."""

import asyncio
import base64
import json

import pytest

from hub.tasks import Engine
from hub.tasks.formats.cua_swe.mobile import load

BROKEN = """const basket = JSON.parse(localStorage.basket ?? "[]");
if (basket.length) localStorage.total ??= basket.reduce((sum, each) => sum + each.price, 0);
document.body.textContent = `Total: ${localStorage.total}`;
"""
FIXED = BROKEN.replace("each.price", "each.price * each.count")
FILES = {
    "INSTRUCTION.md": "Make the total right.\n",
    "public/index.html": '<!doctype html><body><script src="app.js"></script>',
    "public/app.js": BROKEN,
    "public/build.sh": "cp index.html app.js dist/",
    "protected/fixture.json": '[{"price": 3, "count": 2}, {"price": 5, "count": 1}]',
    "protected/setup.py": """
async def seed(page, ctx):
    await page.evaluate("(basket) => localStorage.basket = JSON.stringify(basket)", ctx["fixture"])
    await page.reload()

async def capture(page, ctx):
    await page.screenshot(path=ctx["output_dir"] + "/before.png")
    return {"text": await page.inner_text("body")}
""",
    "protected/verifier.py": """import os
async def grade(page, ctx):
    assert ctx["baseline"]["state"] == {"text": "Total: 8"}
    assert os.path.exists(ctx["baseline_dir"] + "/before.png")
    right = await page.inner_text("body") == "Total: 11"
    return {"execution": "complete", "errors": [], "assertions": [{"id": "total", "passed": right}]}
""",
}
CONTROLS = {
    "gold": (FIXED, True),
    "other": (f"{FIXED}// Right too.", True),
    "throws": (f"{FIXED}throw new Error('late');", False),
}

pytestmark = pytest.mark.usefixtures("bubblewrap")


def write_task(folder, files=(), **fields):
    native = {
        "build": {"argv": ["sh", "build.sh"], "out_dir": "dist", "required_files": ["app.js"]},
        "scene": {"viewport": {"width": 400, "height": 800}},
        "capture_required": True,
        "fixture": {"path": "protected/fixture.json"},
        **{name: {"path": f"protected/{name}.py"} for name in ("setup", "verifier")},
    }
    written = {
        "task_id": "basket",
        "instruction": {"path": "INSTRUCTION.md"},
        "public_files": {name[7:]: {"path": name} for name in FILES if name.startswith("public/")},
        "editable": ["app.js", "index.html"],
        "expected_assertions": ["total"],
        "backend": {"native": native},
        "controls": {},
    }
    files = FILES | dict(files)
    for name, (text, correct) in CONTROLS.items():
        change = {"path": "app.js", "content_b64": base64.b64encode(text.encode()).decode()}
        files[f"controls/{name}.json"] = json.dumps({"changes": [change]})
        written["controls"][name] = {"patch": {"path": f"controls/{name}.json"}, "correct": correct}
    for name, text in (files | {"task.json": json.dumps(written | fields)}).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def test_an_agent_sees_the_seeded_app_and_its_editable_files_are_graded(hub, tmp_path):
    async def main():
        async with Engine(write_task(tmp_path / "task"), url=hub.url, token=hub.token) as engine:
            (rollout,) = await engine.group("basket", 1)
            async with rollout:
                assert (await rollout.text(), rollout.viewport) == ("Total: 8", (400, 800))
                command = "echo exit 1 > build.sh; ls . .. /cua/*"
                listed = (await rollout.step({"type": "shell", "command": command})).output
                assert "TASK.md" in listed
                assert not {"files", "baseline", "protected"} & set(listed.split())
                fix = {"type": "write_file", "path": "app.js", "text": FIXED}
                await rollout.step([fix, {"type": "reload"}])
                assert await rollout.text() == "Total: 11"
                return await rollout.finish()

    outcome = asyncio.run(main())
    assert (outcome.reward, outcome.checks) == (1, {"build": 1, "ui": 1}), outcome


@pytest.mark.slow
def test_verify_plays_each_control(cli, tmp_path, isolation):
    write_task(cli.tasks / "task")
    cli("verify", "--out", tmp_path / "report", "--isolation", isolation[1])
    (task,) = json.loads((tmp_path / "report" / "report.json").read_text())["tasks"]
    assert {check["name"]: check["detail"] for check in task["checks"] if check["detail"]} == {
        "noop": "scores 0",
        "golden": "scores 1",
        "alternates/other": "scores 1",
        "negatives/throws": "scores 0",
    }


@pytest.mark.slow
def test_a_verifier_that_leaves_out_an_assertion_is_an_error(cli):
    write_task(cli.tasks / "task", expected_assertions=["total", "tax"])
    outcome = cli.outcomes("golden", code=1)["basket"]
    assert outcome.startswith("error")
    assert "True or False for each expected assertion" in outcome


@pytest.mark.parametrize(
    ("fields", "problem"),
    [
        ({"public_files": {"../app.js": {"path": "public/app.js"}}}, "no path inside the task"),
        ({"public_files": {"app.js": {"path": "public/gone.js"}}}, "gone.js, which is missing"),
        ({"expected_assertions": []}, "`$.expected_assertions`"),
        ({"backend": {}}, "backend.native"),
    ],
)
def test_a_bad_task_file_names_its_fault(tmp_path, fields, problem):
    (task,) = load(write_task(tmp_path / "task", **fields), {})
    assert (task.id, problem in str(task.problem)) == ("basket", True)


def test_files_saved_on_windows_read_the_same(tmp_path):
    folder = write_task(tmp_path / "task")
    clean = load(folder, {})
    for path in (folder / "task.json", folder / "INSTRUCTION.md"):
        path.write_text(path.read_text(), "utf-16", newline="\r\n")
    assert load(folder, {}) == clean
    assert clean[0].problem is None
