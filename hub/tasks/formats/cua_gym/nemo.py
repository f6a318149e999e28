"""Loading NeMo Gym's form: a JSONL file whose rows hold their scripts as text."""

import re
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from hub.catalog import app_name
from hub.errors import BadInput, HubError, Skip
from hub.tasks.formats.cua_gym.bundle import check_source, imports_judge, with_apps
from hub.tasks.formats.cua_gym.spec import check_keys, read_object, text_at
from hub.tasks.formats.cua_gym.steps import python_script
from hub.tasks.formats.cua_gym.task import CuaGymTask, FullScreenTask
from hub.tasks.formats.hosted.addresses import SID
from hub.tasks.formats.listing import Listing
from hub.tasks.formats.stage import Command
from hub.tasks.formats.task import Task
from hub.textfile import read_text

NAME = "nemo"
FORM = "a .jsonl file of NeMo Gym's rows"

_SCRIPTS = {"initial_setup.py": "initial_setup", "reward.py": "eval_reward_code"}
_LOOKED_AT = 1 << 20
# A row with no setup starts from the app's own default state.
_SEED_THE_DEFAULT = """import json
from urllib.request import urlopen

state = json.load(urlopen("{app}/go?sid={sid}"))["initial_state"]
urlopen("{app}/post?sid={sid}", json.dumps({{"action": "set", "state": state}}).encode())
"""


def finds(path: Path) -> bool:
    """Results are JSONL too, and may lie among the tasks."""
    if path.suffix.lower() == ".jsonl":
        with suppress(OSError), path.open("rb") as file:
            # Without its zero bytes, UTF-16 reads as ASCII.
            start = file.read(_LOOKED_AT).replace(b"\0", b"")
            return bool(re.search(rb'"(cuagym|eval_reward_code)"\s*:\s*[{"]', start, re.IGNORECASE))
    return False


def load(path: Path, listing: Listing) -> list[Task]:
    task = FullScreenTask(id=path.name, folder=path, kind=NAME)
    try:
        lines = read_text(path).split("\n")
    except HubError as problem:
        return [replace(task, problem=problem)]
    return [
        _load_row(replace(task, id=f"{path.name}:{number}"), line, listing)
        for number, line in enumerate(lines, 1)
        if line.strip()
    ]


def _load_row(task: CuaGymTask, line: str, listing: Listing) -> Task:
    what = task.id
    try:
        payload = _payload(read_object(line, what), what)
        task = replace(task, id=text_at(payload, "task_id", what) or task.id)
        check_keys(payload, ("task_id", "intent", "sites", "start_urls", "cuagym"), what)
        if not isinstance(cuagym := payload.get("cuagym"), dict):
            raise BadInput(f"{what} has no 'cuagym' object")
        check_keys(cuagym, ("app_dir", *_SCRIPTS.values()), what)
        for holder, key in (payload, "intent"), (cuagym, "app_dir"), (cuagym, "eval_reward_code"):
            if not text_at(holder, key, what):
                raise BadInput(f"{what} has no {key!r}")
        names = map(app_name, [text_at(cuagym, "app_dir", what), *_texts(payload, "sites", what)])
        apps = [listing.apps.get(name, name) for name in names]
        task = replace(task, instruction=text_at(payload, "intent", what), apps=tuple(apps[:1]))

        address = f"__CUA_GYM_{apps[0].upper().replace('-', '_')}_URL__"
        scripts = {"initial_setup.py": _SEED_THE_DEFAULT.format(app=address, sid=SID)}
        scripts |= {
            n: str(cuagym[key]) for n, key in _SCRIPTS.items() if text_at(cuagym, key, what)
        }
        for name, text in scripts.items():
            check_source(name, text)
        if unset := re.search("CUA_GYM_FINAL_URLS", scripts["reward.py"]):
            raise Skip(f"its reward reads {unset[0]}, which the runner does not set")
        pages = [_page(address, url) for url in _texts(payload, "start_urls", what) or ["/"]]
        return replace(
            with_apps(task, scripts, " ".join(pages), apps, listing),
            texts=scripts,
            setup=(python_script("initial_setup.py"), Command("start page", ("chrome", *pages))),
            reward=python_script("reward.py"),
            needs_judge=imports_judge(scripts["reward.py"]),
        )
    except HubError as problem:
        return replace(task, problem=problem)


def _payload(row: dict[str, Any], what: str) -> dict[str, Any]:
    """NeMo Gym has kept the task in each of these places."""
    check_keys(row, ("task_payload", "verifier_metadata"), what)
    metadata = row.get("verifier_metadata")
    places = (row.get("task_payload"), isinstance(metadata, dict) and metadata.get("task"))
    if payload := next((place for place in places if isinstance(place, dict)), None):
        return payload
    raise BadInput(f"{what} has no task, in 'task_payload' or in the 'task' of 'verifier_metadata'")


def _texts(payload: dict[str, Any], key: str, what: str) -> list[str]:
    value = payload.get(key) or []
    if not isinstance(value, list) or not all(isinstance(each, str) for each in value):
        raise BadInput(f"{what}: {key!r} must be a list of strings")
    return value


def _page(address: str, url: str) -> str:
    """A start URL is on the row's own app, unless a placeholder names another."""
    if other := re.match(r"__CUA_GYM_\w+?_URL__", url):
        address, url = other[0], url[other.end() :]
    try:
        parts = urlsplit(url.strip())
    except ValueError as error:
        raise BadInput(f"its start URL {url!r} is not valid: {error}") from None
    query = parts.query
    if not re.search("(^|&)sid=", query):
        query = f"{query}&sid={SID}".removeprefix("&")
    below = parts._replace(scheme="", netloc="", path=parts.path.lstrip("/"), query=query)
    return f"{address}/{below.geturl()}"
