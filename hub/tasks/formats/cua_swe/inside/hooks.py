"""Runs a Mobile task's hooks on a new Playwright page: hooks.py capture|runtime|grade.

Each phase begins with `seed`. The first two leave what the page has stored in storage.json.
The exit code is 0 for a pass, 1 for a failure, and 2 if it cannot tell.
"""

import asyncio
import json
import os
import runpy
import sys
import tempfile
import traceback
from pathlib import Path
from typing import Any

from playwright.async_api import Page, async_playwright

Json = dict[str, Any]


async def main(phase: str) -> str | None:
    """Returns why the app fails, if it does."""
    task = json.loads(os.environ["CUA_SWE_HOOKS"])
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch()
        page = await browser.new_page(**task["page"], service_workers="block")
        page.set_default_timeout(task["timeout_ms"])
        thrown: list[str] = []
        page.on("pageerror", lambda error: thrown.append(f"the page threw {error.message}"))
        await page.goto(os.environ["CUA_SWE_WEB_URL"])
        context, setup = _context(task, phase), runpy.run_path(task["setup"])
        await setup["seed"](page, context)
        if phase == "grade":
            failure = None if thrown else await _grade(page, task, context)
            return thrown[0] if thrown else failure
        stored = json.dumps(await page.evaluate("Object.entries(localStorage)"))
        Path(tempfile.gettempdir(), "storage.json").write_text(stored)
        if phase == "capture":
            state = await setup["capture"](page, context) if task["captures"] else {}
            kind = "native_hook_pre_edit" if task["captures"] else "source_only_explicit_backend"
            baseline: Json = {
                "execution": "complete",
                "errors": [],
                "state": state,
                "capture_kind": kind,
            }
            Path(task["baseline"], "baseline.json").write_text(json.dumps(baseline))
        return None


def _context(task: Json, phase: str) -> Json:
    folder = Path(task["baseline"])
    context = {
        "phase": phase,
        "expected_assertions": task["expected_assertions"],
        "fixture": task["fixture"] and json.loads(Path(task["fixture"]).read_bytes()),
        "output_dir": str(folder) if phase == "capture" else tempfile.mkdtemp(),
        "baseline": None,
    }
    if phase != "capture":
        baseline = json.loads((folder / "baseline.json").read_text())
        context |= {"baseline": baseline, "baseline_dir": str(folder)}
    return context


async def _grade(page: Page, task: Json, context: Json) -> str | None:
    report = await runpy.run_path(task["verifier"])["grade"](page, context)
    if report["errors"]:
        raise ValueError(f"the verifier reports errors: {report['errors']}")
    if report["execution"] == "candidate_error":
        return f"the app is broken: {report['candidate_error']}"
    results = [(each["id"], each["passed"]) for each in report["assertions"]]
    is_whole = sorted(name for name, _ in results) == sorted(task["expected_assertions"])
    is_clear = all(isinstance(passed, bool) for _, passed in results)
    if not (report["execution"] == "complete" and is_whole and is_clear):
        raise ValueError("the verifier did not give True or False for each expected assertion")
    failed = [name for name, passed in results if not passed]
    return f"failed: {', '.join(failed)}" if failed else None


if __name__ == "__main__":
    try:
        sys.exit(asyncio.run(main(sys.argv[1])))
    except Exception as error:
        traceback.print_exc()
        # The last line is the one that a rollout's reason quotes.
        print(" ".join(f"{type(error).__name__}: {error}".split()), file=sys.stderr)
        sys.exit(2)
