"""Use every control of an app, and every control which that reveals, as a person would."""

import re
import time
from pathlib import Path

EYES = Path(__file__).with_name("crawl.js").read_text(encoding="utf-8")
MAX_DEPTH = 5
PATIENCE_SECONDS = 2
# In a dialog or menu, only these may do no more than close it.
CLOSES = re.compile(r"(Cancel|Close|Done|Discard|Dismiss|Back|Keep|Got it|OK|No)\b")
SAMPLES = {
    "color": "#336699",
    "date": "2026-03-17",
    "datetime-local": "2026-03-17T14:30",
    "email": "sam@example.com",
    "number": "3",
    "time": "14:30",
    "url": "https://example.com",
}
CLICKED = ("click", "context", "draggable")


class UnreachableError(Exception):
    pass


class Crawler:
    """A trail is a route followed by the keys of the controls used on the way to a screen."""

    def __init__(self, app, seed):
        self.app, self.page, self.seed = app, app.page, seed
        self.controls = {}
        self.views = {}
        self.used = set()
        self.faults = []
        self.events = 0
        self.loads = 0
        for event in ("download", "filechooser", "popup"):
            app.listen(event, self.count_event)

    def count_event(self, _):
        self.events += 1

    def crawl(self, routes):
        pending, unreached = [], {}
        for route in routes:
            pending[:0] = self.discover((route,), self.load(route))
        while pending:
            trail = pending.pop()
            try:
                view = self.try_control(trail)
            except UnreachableError:
                # Another screen may offer the same control in the open.
                unreached[trail[-1]] = trail
                continue
            finally:
                self.faults += [f"{' -> '.join(trail)}: {error}" for error in self.app.errors]
                self.app.errors.clear()
            self.used.add(trail[-1])
            if len(trail) <= MAX_DEPTH:
                pending += self.discover(trail, view)
        missed = (trail for key, trail in unreached.items() if key not in self.used)
        return self.faults + [f"{' -> '.join(trail)}: cannot be clicked" for trail in missed]

    def load(self, route):
        self.loads += 1
        self.app.open(self.seed, route)
        self.page.evaluate(EYES)
        return self.look()

    def look(self):
        self.view = self.page.evaluate("crawl.look()")
        return self.view

    def discover(self, trail, view):
        self.views[trail] = view
        trails = []
        for control in view["controls"]:
            if control["key"] not in self.controls:
                self.controls[control["key"]] = control
                trails.append((*trail, control["key"]))
                if not control["name"] and control["kind"] != "context":
                    self.faults.append(f"{' -> '.join(trails[-1])}: has no accessible name")
        return trails[::-1]

    def steps_taken(self, trail):
        """How much of `trail` the present screen and state amount to."""
        for length in range(len(trail), 0, -1):
            view = self.views.get(trail[:length])
            if view and all(view[part] == self.view[part] for part in ("screen", "state")):
                return length
        return 0

    def reach(self, trail):
        # Loading the page is the slow way back, so try Escape first.
        unchanged = self.view["state"] == self.views[trail[:1]]["state"]
        overlaid = any(control["in_overlay"] for control in self.view["controls"])
        if unchanged and overlaid and not self.steps_taken(trail):
            self.page.keyboard.press("Escape")
            self.look()
        taken = self.steps_taken(trail)
        if not taken:
            self.load(trail[0])
        for key in trail[taken or 1 :]:
            self.use(key)

    def aim(self, key):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while time.monotonic() < deadline:
            aim = self.page.evaluate("key => crawl.aim(key)", key)
            if aim and aim["point"]:
                return aim
            if aim and aim["hover"]:
                self.page.mouse.move(*aim["hover"])
            self.look()
        raise UnreachableError

    def use(self, key, earlier=()):
        """Use a control, and tell whether that did more than return to an `earlier` screen."""
        control = self.controls[key]
        before, events = self.aim(key), self.events
        if control["kind"] in CLICKED:
            button = "right" if control["kind"] == "context" else "left"
            self.page.mouse.click(*before["point"], button=button)
        else:
            self.edit(control["kind"])

        def has_effect():
            after = self.look()
            return (
                after["screen"] not in (before["screen"], *earlier)
                or after["state"] != before["state"]
                or self.events > events
                or (not earlier and after["incidental"] != before["incidental"])
            )

        if control["kind"] == "draggable" and not has_effect():
            self.page.keyboard.press("Space")
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not has_effect():
            if control["chosen"] or time.monotonic() > deadline:
                return False
        return True

    def edit(self, kind):
        field = self.page.evaluate_handle("crawl.target").as_element()
        if kind == "select":
            other = "s => [...s.options].findLastIndex(o => !o.selected && !o.disabled)"
            field.select_option(index=max(field.evaluate(other), 0))
        elif kind == "range":
            field.press("End" if field.evaluate("r => r.value !== r.max") else "Home")
        else:
            field.fill(SAMPLES.get(kind, "ea"))

    def try_control(self, trail):
        """Record a fault if the last control of `trail` does nothing; return what it showed."""
        parent, key = trail[:-1], trail[-1]
        beside = self.views[parent]["controls"]
        control = self.controls[key]
        earlier = []
        if control["in_overlay"] and not CLOSES.match(control["name"]):
            earlier = [self.views[trail[:length]]["screen"] for length in range(1, len(trail))]
        # A button such as Save may have nothing to do until a field beside it is edited.
        fields = [other["key"] for other in beside if other["kind"] not in CLICKED]
        attempts = [parent, *((*parent, field) for field in fields[:2] if earlier)]
        for attempt in attempts:
            self.reach(attempt)
            if self.use(key, earlier) or control["chosen"]:
                break
        else:
            self.faults.append(f"{' -> '.join(trail)}: does nothing")
        # After an edit that the trail does not hold, its screen could not be reached again.
        return self.view if attempt == parent else {**self.view, "controls": []}
