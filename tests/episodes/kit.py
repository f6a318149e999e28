"""What the episode tests share."""

import itertools
import json
import uuid

NOTES = {
    "user": "Ada",
    "notes": [{"id": "n1", "text": "First", "stars": 0, "read": False}],
}
ONE_STAR = {"notes[id=n1].stars": {"old": 0, "new": 1}}


def key_of(url):
    """The secret step of a harness URL or page URL."""
    return url.rpartition("/")[2]


def kinds(episode):
    return [event.kind for event in episode.report(accept_flags="all").events]


def quiet(page):
    page.evaluate("cuaHub.quiet()")


def visit(page, url):
    page.goto(url)
    quiet(page)


def star(page):
    page.get_by_role("button", name="Star n1").click()


class Runtime:
    """Makes the page runtime's requests, for tests that need no browser or hold a page busy."""

    def __init__(self, http, app_url, sid, headers=None):
        self._http, self._url, self._sid = http, app_url, sid
        self._numbers = itertools.count(1)
        page = uuid.uuid4()
        self.headers = {"X-Hub-Page": f"{page} - 0", **(headers or {})}
        self.opening = self.post("_hub/open", {"url": "/", "visit": True}).raise_for_status().json()
        self.headers["X-Hub-Page"] = f"{page} {self.opening['epoch']} {self.opening['rev']}"
        self.signal("quiet", turn=0)

    def post(self, route, body):
        url = f"{self._url}/{route}"
        content = json.dumps(body)
        return self._http.post(
            url, params={"sid": self._sid}, content=content, headers=self.headers
        )

    def save(self, **members):
        change = {"keys": [[name, {"to": value}] for name, value in members.items()]}
        save = {"number": next(self._numbers), "touched": True, "change": change}
        return self.post("post", {"action": "changes", "saves": [save]})

    def signal(self, kind, turn=1):
        self.post("_hub/signal", {"kind": kind, "turn": turn}).raise_for_status()
