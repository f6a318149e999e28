"""Drive a built-in app through its interface, and assert exactly what changed in its state."""

import json
import re
import uuid
from functools import cache
from pathlib import Path
from unittest.mock import ANY

from jsonschema import Draft202012Validator

__all__ = ["ANY", "APPS", "GONE", "ROOT", "App", "action", "like", "mismatches", "validate"]

ROOT = Path(__file__).parents[2]
APPS = ["drive", "mail", "boards", "food"]
GONE = "<removed>"
COVERED_CONTROLS = """() => {
  const top = [...document.querySelectorAll('[role="dialog"]')].at(-1) ?? document;
  const onScreen = (control) => {
    const { x, y, width, height } = control.getBoundingClientRect();
    const layers = document.elementsFromPoint(x + width / 2, y + height / 2);
    return layers.includes(control) ? [{ control, over: layers[0] }] : [];
  };
  return [...top.querySelectorAll("button, input, select, a")]
    .flatMap(onScreen)
    .filter(({ control, over }) => !control.contains(over))
    .map(({ control }) => control.outerHTML.slice(0, 120));
}"""


def action(name):
    """Mark the test of one row of the app's table in schemas/<app>.actions.md."""

    def mark(test):
        test.action = name
        return test

    return mark


class like:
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


def point_in(target, across=0.5, down=0.5):
    box = target.bounding_box()
    return box["x"] + box["width"] * across, box["y"] + box["height"] * down


def value_at(value, path):
    for wanted, key in re.findall(r"\[id=(.*?)\]|([^.\[]+)", path):
        value = value[key] if key else next(each for each in value if each["id"] == wanted)
    return value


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
            if expected[pattern] != changes[path]
            or (changes[path] is GONE) != (expected[pattern] is GONE)
        ),
    ]


class App:
    """One built-in app in one browser tab."""

    def __init__(self, page, http, url):
        self.page, self.http, self.url = page, http, url
        self.name = url.rpartition("/")[2]
        self.sid = None
        self.errors = []
        self.listeners = []
        self.listen("pageerror", lambda error: self.errors.append(f"page error: {error}"))
        self.listen("console", self._note_console)

    def listen(self, event, listener):
        self.page.on(event, listener)
        self.listeners.append((event, listener))

    def close(self):
        self.page.unroute_all()
        for event, listener in self.listeners:
            self.page.remove_listener(event, listener)

    def _note_console(self, message):
        if message.type == "error":
            self.errors.append(f"console error: {message.text} ({message.location['url']})")

    def open(self, seed, path):
        """Load `path` in a fresh session, and wait until the app has saved what it loaded."""
        self.sid = uuid.uuid4().hex
        if seed is not None:
            reply = self.http.post(f"{self.url}/post?sid={self.sid}", json={"state": seed})
            assert reply.is_success, reply.text
        # Or the pointer would hover over whatever comes to lie where it last clicked.
        self.page.mouse.move(0, 0)
        self.page.goto(f"{self.url}{path}{'&' if '?' in path else '?'}sid={self.sid}")
        self.page.evaluate("cuaHub.quiet()")

    def go(self, diff="none"):
        # The hub would wait for the page too, but gives up sooner than a loaded machine needs.
        self.page.evaluate("cuaHub.quiet()")
        reply = self.http.get(f"{self.url}/go?sid={self.sid}&diff={diff}")
        assert reply.is_success, reply.text
        assert reply.headers.get("X-Hub-Flags") in (None, "not_quiet")
        return reply.json()

    def state(self):
        return self.go()["current_state"]

    def expect_changes(self, expected):
        """Exactly these paths have changed since the load, to these values.

        A path is one of the `items` diff, or that of a list, which is then compared whole.
        """
        reply = self.go("items")
        diff = reply["state_diff"]
        for whole in expected.keys() & {re.sub(r"\[\d+\].*", "", p) for p in diff} - diff.keys():
            diff = {path: sides for path, sides in diff.items() if not path.startswith(f"{whole}[")}
            diff[whole] = {"new": value_at(reply["current_state"], whole)}
        changes = {path: sides.get("new", GONE) for path, sides in diff.items()}
        wrong = mismatches(expected, changes)
        assert not wrong, "\n".join(wrong)
        validate(self.name, reply["current_state"])
        return {key: changes[path] for key, path in pair_up(expected, changes).items()}

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def click_at(self, target, across=0.5, down=0.5, clicks=1):
        """Click where a screenshot shows `target`, whatever lies there when the pointer arrives."""
        self.page.mouse.move(*point_in(target, across, down))
        for count in range(1, clicks + 1):
            if count > 1:
                # The page is drawn again between the clicks of a hand.
                self.page.evaluate("cuaHub.quiet()")
                self.page.evaluate("new Promise(requestAnimationFrame)")
            self.page.mouse.down(click_count=count)
            self.page.mouse.up(click_count=count)

    def drag(self, source, target, across=0.5, down=0.5):
        """Drag as an agent may, in one jump, from the middle of `source` to a point of `target`."""
        start, end = point_in(source), point_in(target, across, down)
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*end)
        self.page.mouse.up()
        self.page.evaluate("cuaHub.quiet()")

    def agree(self, label):
        """Answer the question that is asked before a change that cannot be undone."""
        question = self.page.get_by_role("dialog").filter(has_text="cannot be undone")
        self.click_at(question.get_by_role("button", name=label, exact=True))

    def covered_controls(self):
        """The controls of the page, or of its top dialog, that something else lies over."""
        return self.page.evaluate(COVERED_CONTROLS)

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
