"""Drive a built-in app through its interface, and assert exactly what changed in its state."""

import json
import re
import time
import uuid
from functools import cache
from pathlib import Path
from unittest.mock import ANY

from jsonschema import Draft202012Validator

__all__ = ["ANY", "APPS", "GONE", "ROOT", "App", "action", "like", "mismatches", "validate"]

ROOT = Path(__file__).parents[2]
APPS = ["drive", "mail", "boards", "food"]
GONE = "<removed>"
PATIENCE_SECONDS = 10


def action(name):
    """Mark the test of one row of the app's table in schemas/<app>.actions.md."""

    def mark(test):
        test.action = name
        return test

    return mark


class like:  # noqa: N801 (reads as a function where it is used)
    """Equal to any object that has at least these fields."""

    __hash__ = None

    def __init__(self, **fields):
        self.fields = fields

    def __eq__(self, other):
        return isinstance(other, dict) and all(
            key in other and value == other[key] for key, value in self.fields.items()
        )

    def __repr__(self):
        return f"like({self.fields})"


@cache
def validator(app):
    schema = json.loads((ROOT / f"schemas/{app}.schema.json").read_text(encoding="utf-8"))
    Draft202012Validator.check_schema(schema)
    return Draft202012Validator(schema)


def validate(app, state):
    errors = [f"{error.json_path}: {error.message}" for error in validator(app).iter_errors(state)]
    assert not errors, f"The state does not fit {app}'s schema:\n" + "\n".join(errors[:10])


def pair_up(expected, changes):
    """Give each pattern a changed path of its own. `*` stands for one key or id."""
    paths = {}
    for pattern in sorted(expected, key=lambda pattern: pattern.count("*")):
        regex = r"[^.\[\]]+".join(map(re.escape, pattern.split("*")))
        free = [p for p in changes if re.fullmatch(regex, p) and p not in paths.values()]
        if free:
            paths[pattern] = next((p for p in free if expected[pattern] == changes[p]), free[0])
    return paths


def mismatches(expected, changes):
    paths = pair_up(expected, changes)
    return [
        *(f"did not change: {pattern}" for pattern in expected if pattern not in paths),
        *(f"also changed: {p} = {changes[p]!r}" for p in changes if p not in paths.values()),
        *(
            f"{path} is {changes[path]!r}, not {expected[pattern]!r}"
            for pattern, path in paths.items()
            if expected[pattern] != changes[path] or (changes[path] is GONE) != (expected[pattern] is GONE)
        ),
    ]


class App:
    """One built-in app in one browser tab."""

    def __init__(self, page, hub_url, name):
        self.page = page
        self.name = name
        self.url = f"{hub_url}/{name}"
        self.sid = None
        self.errors = []
        page.on("pageerror", lambda error: self.errors.append(f"page error: {error}"))
        page.on("console", self._note_console)
        page.on("request", self._note_request)

    def _note_console(self, message):
        if message.type == "error":
            self.errors.append(f"console error: {message.text} ({message.location['url']})")

    def _note_request(self, request):
        origin = self.url.rpartition("/")[0]
        if not request.url.startswith((f"{origin}/", "data:", "blob:")):
            self.errors.append(f"outside request: {request.url}")

    def open(self, seed, path):
        """Load `path` in a fresh session, and wait until the app has saved what it loaded."""
        self.sid = uuid.uuid4().hex
        if seed is not None:
            body = {"action": "set", "state": seed}
            reply = self.page.request.post(f"{self.url}/post?sid={self.sid}", data=body)
            assert reply.ok, reply.text()
        with self.page.expect_response(lambda reply: f"/post?sid={self.sid}" in reply.url):
            self.page.goto(f"{self.url}{path}{'&' if '?' in path else '?'}sid={self.sid}")
        self.page.wait_for_selector("#app > *, .empty-state", state="attached")

    def go(self):
        reply = self.page.request.get(f"{self.url}/go?sid={self.sid}&diff=items")
        assert reply.ok, reply.text()
        return reply.json()

    def state(self):
        return self.go()["current_state"]

    def expect_changes(self, expected):
        """Wait until exactly these paths have changed since the load, to these values."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while True:
            reply = self.go()
            changes = {path: sides.get("new", GONE) for path, sides in reply["state_diff"].items()}
            wrong = mismatches(expected, changes)
            if not wrong:
                validate(self.name, reply["current_state"])
                return {key: changes[path] for key, path in pair_up(expected, changes).items()}
            assert time.monotonic() < deadline, "\n".join(wrong)
            self.page.wait_for_timeout(50)

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def choose(self, *labels):
        """Pick an item of the open menu, through its submenus."""
        for label in labels:
            item = self.page.get_by_role("menuitem", name=label, exact=True)
            item.or_(self.page.get_by_role("menuitemradio", name=label, exact=True)).click()

    def upload(self, open_chooser, name, content, mime_type="application/octet-stream"):
        with self.page.expect_file_chooser() as chooser:
            open_chooser()
        chooser.value.set_files({"name": name, "mimeType": mime_type, "buffer": content})

    def download(self, start):
        with self.page.expect_download() as started:
            start()
        return started.value.suggested_filename, Path(started.value.path()).read_bytes()
