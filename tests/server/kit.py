"""A harness's calls to one session."""

from tests.faults.kit import call


class Harness:
    def __init__(self, app_url, sid):
        self.url, self.sid = app_url, sid
        self.page_url = f"{app_url}/?sid={sid}"

    def send(self, body, query="", **options):
        return call(f"{self.url}/post?sid={self.sid}{query}", body, **options)

    def post(self, action, state=None, **fields):
        return self.send({"action": action, "state": state, **fields}).ok()

    def get(self, route, query=""):
        return call(f"{self.url}/{route}?sid={self.sid}{query}")

    def go(self, query=""):
        return self.get("go", query).ok()

    def current(self):
        return self.go()["current_state"]

    def changes(self):
        return self.go("&diff=items")["state_diff"]

    def flags(self):
        return self.get("go").headers.get("X-Hub-Flags")


def assert_error(answer, status, cause):
    assert answer.status == status, answer.body[:300]
    assert cause in answer.json()["error"]
