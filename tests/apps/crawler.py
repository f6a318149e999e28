"""Use every control of an app, and every control which that reveals, as a person would."""

import re
import time
from pathlib import Path

EYES = Path(__file__).with_name("crawl.js").read_text(encoding="utf-8")
MAX_DEPTH = 5
PATIENCE_SECONDS = 5
# In a dialog or menu, only these may do no more than close it.
CLOSES = re.compile(r"(Cancel|Close|Done|Discard|Dismiss|Back|Keep|Got it|OK|No)\b")
SAMPLES = {
    "color": "#336699",
    "date": "2026-03-17",
    "datetime-local": "2099-03-17T14:30",
    "email": "sam@example.com",
    "number": "3",
    "time": "14:30",
    "url": "https://example.com",
}
CLICKED = ("click", "context", "draggable")


class UnreachableError(Exception):
    pass


def keys_in(view):
    return {control["key"] for control in view["controls"]}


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
            if view and len(trail) <= MAX_DEPTH:
                pending += self.discover(trail, view)
        missed = (trail for key, trail in unreached.items() if key not in self.used)
        return self.faults + [f"{' -> '.join(trail)}: cannot be clicked" for trail in missed]

    def load(self, route):
        self.loads += 1
        self.app.open(self.seed, route)
        self.page.evaluate(EYES)
        self.seen = []
        return self.look()

    def look(self):
        self.view = self.page.evaluate("crawl.look()")
        self.seen.append(self.view)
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
        taken = self.steps_taken(trail)
        if not taken:
            self.load(trail[0])
        for key in trail[taken or 1 :]:
            self.use(key)

    def aim(self, key):
        for _ in range(3):
            aim = self.page.evaluate("key => crawl.aim(key)", key)
            if aim and aim["point"]:
                return aim
            if aim and aim["hover"]:
                self.page.mouse.move(*aim["hover"])
            self.page.evaluate("cuaHub.quiet()")
            self.look()
        raise UnreachableError

    def use(self, key, earlier=(), patience=0):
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

        if has_effect():
            return True
        if control["kind"] == "draggable":
            self.page.keyboard.press("Space")
        self.page.evaluate("cuaHub.quiet()")
        deadline = time.monotonic() + patience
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
            field.fill(SAMPLES.get(kind) or field.evaluate("f => f.value === 'ea' ? 'e' : 'ea'"))

    def screens_beneath(self, key):
        """The screens that this control would show if it only closed its dialog or menu."""
        control, overlay = self.controls[key], key.partition(" > ")[0]
        if not control["in_overlay"] or CLOSES.match(control["name"]):
            return []
        return [
            view["screen"]
            for view in self.seen
            if not any(other.startswith(f"{overlay} > ") for other in keys_in(view))
        ]

    def works_from_here(self, trail):
        """Spare a page load, if the control works and shows nothing new in the state as it is."""
        for _ in range(3):
            offered = [at for at, key in enumerate(trail) if key in keys_in(self.view)]
            if offered or not any(control["in_overlay"] for control in self.view["controls"]):
                break
            self.page.keyboard.press("Escape")
            self.look()
        if not offered or self.steps_taken(trail[:-1]):
            return False
        for key in trail[offered[-1] :]:
            before = keys_in(self.view)
            if key not in before:
                return False
            try:
                worked = self.use(key, self.screens_beneath(key))
            except UnreachableError:
                return False
        return worked and keys_in(self.view) <= before | self.controls.keys()

    def try_control(self, trail):
        """Record a fault if the last control of `trail` does nothing; return what it showed."""
        parent, key = trail[:-1], trail[-1]
        if not self.steps_taken(parent) and self.works_from_here(trail):
            return None
        control = self.controls[key]
        attempts = [parent]
        if control["in_overlay"] and control["kind"] in CLICKED:
            # A button such as Save may have nothing to do until a field beside it is edited.
            beside = self.views[parent]["controls"]
            attempts += [(*parent, each["key"]) for each in beside if each["kind"] not in CLICKED][
                :2
            ]
        for attempt in attempts:
            self.reach(attempt)
            patience = PATIENCE_SECONDS if attempt == attempts[-1] else 0
            if self.use(key, self.screens_beneath(key), patience) or control["chosen"]:
                break
        else:
            self.faults.append(f"{' -> '.join(trail)}: does nothing")
        # After an edit that the trail does not hold, its screen could not be reached again.
        return self.view if attempt == parent else None
