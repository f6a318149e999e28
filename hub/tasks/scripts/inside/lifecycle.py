"""Runs one function of a task module as a script, so that both kinds of task run alike."""

import json
import os
import sys
from functools import partial
from numbers import Real
from pathlib import Path
from urllib.parse import urlencode, urlsplit

from hub.client import HubClient, Session
from hub.tasks.model import Variant
from hub.tasks.scripts.sources import import_file


def main(bundle: str, file: str, name: str) -> None:
    config = json.loads(os.environ["CUA_TASK"])
    folder = Path(bundle)
    variant = Variant(**json.loads((folder / ".variant.json").read_bytes()))
    task = import_file(folder / "task.py", folder)
    module = task if file == "task.py" else import_file(folder / file, folder)
    sys.path.insert(0, bundle)
    with HubClient(config["url"], token="") as client:
        sessions = {app: _session(client, app, config["sid"]) for app in task.APPS}
        result = getattr(module, name)(variant, sessions)

    if name == "evaluate":
        if not isinstance(result, Real):
            sys.exit(f"evaluate() returned {result!r}, not a number from 0 to 1")
        print(f"\nREWARD: {float(result)}")
    elif name == "setup":
        starts = result or {}
        if not isinstance(starts, dict) or not set(starts) <= set(sessions):
            sys.exit(f"setup() returned {result!r}, not start paths by the names in APPS")
        urls = [_start_url(config, app, starts.get(app, "/")) for app in sessions]
        with Path(config["log"], "launches").open("a", encoding="utf-8") as launches:
            print("google-chrome", *urls, sep="\t", file=launches)


def _session(client: HubClient, app: str, sid: str) -> Session:
    # The runner weighs the flags. If reading raised on one, an agent could turn a 0 into an error.
    session = client.session(app, sid)
    for method in ("read", "changes_outside"):
        setattr(session, method, partial(getattr(session, method), accept_flags="all"))
    return session


def _start_url(config: dict[str, str], app: str, start: str) -> str:
    parts = urlsplit(start)
    query = "&".join(filter(None, (parts.query, urlencode({"sid": config["sid"]}))))
    path = parts._replace(path=parts.path.lstrip("/"), query=query).geturl()
    return f"{config['url']}/{app}/{path}"


if __name__ == "__main__":
    main(*sys.argv[1:])
