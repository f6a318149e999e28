"""Runs one function of a task module as a script, so that both kinds of task run alike."""

import json
import os
import sys
from collections.abc import Mapping
from functools import partial
from numbers import Real
from pathlib import Path
from types import ModuleType
from urllib.parse import urlencode, urlsplit

from hub.client import HubClient, Session
from hub.errors import BadInput
from hub.sandbox.inside.events import hand_over
from hub.tasks.model import Variant
from hub.tasks.rubric import Rubric
from hub.tasks.sources import import_file


def load_task(bundle: str, file: str) -> tuple[ModuleType, Variant]:
    """A file of the task's copy as a module, and the variant to play."""
    folder = Path(bundle)
    sys.path.insert(0, bundle)
    variant = Variant(**json.loads((folder / ".variant.json").read_bytes()))
    return import_file(folder / file, folder), variant


def main(bundle: str, file: str, name: str) -> None:
    config = json.loads(os.environ["CUA_TASK"])
    task, variant = load_task(bundle, "task.py")
    module = task if file == "task.py" else load_task(bundle, file)[0]
    with HubClient(config["url"], token="") as client:
        sessions = {app: _session(client, app, config["sid"]) for app in task.APPS}
        result = getattr(module, name)(variant, sessions)

    if name == "evaluate":
        _hand_in(result)
    elif name == "setup":
        starts = result or {}
        if not isinstance(starts, dict) or not set(starts) <= set(sessions):
            sys.exit(f"setup() returned {result!r}, not start paths by the names in APPS")
        urls = [_start_url(config, app, starts.get(app, "/")) for app in sessions]
        with Path(config["log"], "launches").open("a", encoding="utf-8") as launches:
            print("google-chrome", *urls, sep="\t", file=launches)


def _hand_in(result: object) -> None:
    if isinstance(result, Mapping):
        try:
            result = Rubric(required=result)
        except BadInput as error:
            sys.exit(f"evaluate() returned checks, but {error}")
    if isinstance(result, Rubric):
        result.report()
    elif isinstance(result, Real):
        print(f"REWARD: {float(result)}")
        hand_over(float(result))
    else:
        sys.exit(f"evaluate() returned {result!r}, not a number from 0 to 1 or named checks")


def _session(client: HubClient, app: str, sid: str) -> Session:
    # The runner weighs the flags. If reading raised on one, an agent could turn a 0 into an error.
    session = client.session(app, sid)
    for method in ("read", "changes", "changes_outside"):
        setattr(session, method, partial(getattr(session, method), accept_flags="all"))
    return session


def _start_url(config: dict[str, str], app: str, start: str) -> str:
    parts = urlsplit(start)
    query = "&".join(filter(None, (parts.query, urlencode({"sid": config["sid"]}))))
    path = parts._replace(path=parts.path.lstrip("/"), query=query).geturl()
    return f"{config['url']}/{app}/{path}"


if __name__ == "__main__":
    main(*sys.argv[1:])
else:
    # In the Python that scripts are forked from. Only the first client is slow to make.
    HubClient("http://127.0.0.1", token="").close()
