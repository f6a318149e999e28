"""Runs a task's own `solve` in the sandbox, on the rollout's page."""

import json
import os
import sys
from pathlib import Path

from playwright.sync_api import Error, sync_playwright

from hub.browser.playwright.driving import DRIVER_ENDED, Driver, is_running
from hub.errors import Abort, describe
from hub.tasks.formats.stage import RAISED, RAISED_IN_PAGE, UNUSABLE
from hub.tasks.model import Variant, check_callable
from hub.tasks.sources import import_file


def main(bundle: str, file: str) -> None:
    folder, window = Path(bundle), json.loads(os.environ["CUA_WINDOW"])
    described = folder / ".variant.json"
    arguments = [Variant(**json.loads(described.read_bytes()))] if described.exists() else []
    try:
        solve = import_file(folder / file, folder).solve
    except (Exception, SystemExit) as error:
        _leave(UNUSABLE, f"{file} failed to load: {describe(error)}")
    try:
        check_callable(solve, f"solve() in {Path(file).name}", len(arguments) + 1)
    except Exception as error:
        _leave(UNUSABLE, str(error))
    sys.path.insert(0, bundle)
    with sync_playwright() as playwright:
        driver = Driver(playwright, **window)
        try:
            with driver.recorded():
                driver.answer(solve(*arguments, driver.page))
        except Abort as error:
            _leave(UNUSABLE, str(error))
        except (Exception, SystemExit) as error:
            if not is_running(playwright):
                _leave(UNUSABLE, DRIVER_ENDED)
            _leave(RAISED_IN_PAGE if isinstance(error, Error) else RAISED, describe(error))


def _leave(code: int, reason: str) -> None:
    print(f"\n{reason}", file=sys.stderr)
    sys.exit(code)


if __name__ == "__main__":
    main(*sys.argv[1:])
