"""schemas/openapi.json describes the hub as it is."""

import json
import os
import re
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path
from typing import get_args

import msgspec
import pytest
from jsonschema import Draft202012Validator

from hub.server.handlers.admin import MAX_FORKS
from hub.server.routes import ROUTES
from hub.sessions.episodes import EpisodeOptions
from hub.settings import Compat
from hub.state.actions import ACTIONS
from hub.state.report import DIFF_KINDS
from tests.conftest import FIXTURE_FLAGS
from tests.logic.kit import WORLD, logic_flags

FILE = Path(__file__).parents[2] / "schemas/openapi.json"
API = json.loads(FILE.read_text(encoding="utf-8"))
OPERATIONS = {
    (method.upper(), path): operation
    for path, methods in API["paths"].items()
    for method, operation in methods.items()
}


def resolved(part):
    for step in part.get("$ref", "#").split("/")[1:]:
        part = (API if step == "components" else part)[step]
    return part


def test_it_has_every_route_with_its_access_and_no_other():
    described = {(m, path.rstrip("/")): each["x-access"] for (m, path), each in OPERATIONS.items()}
    assert described == {
        (route.method, "/{app}" * (route.scope == "app") + route.path.rstrip("/")): route.access
        for route in ROUTES
    }


def test_admin_routes_ask_for_the_token_and_paths_declare_their_parameters():
    for (_, path), operation in OPERATIONS.items():
        assert ("security" in operation) == (operation["x-access"] == "admin"), path
        parameters = map(resolved, operation.get("parameters", ()))
        declared = [each["name"] for each in parameters if each["in"] == "path"]
        assert declared == re.findall(r"{(\w+)}", path)


def test_its_choices_are_the_hubs():
    schemas = API["components"]["schemas"]
    writes = [each["properties"]["action"] for each in schemas["Write"]["anyOf"]]
    actions = {name for each in writes for name in each.get("enum") or [each["const"]]}
    options = schemas["EpisodeOptions"]["properties"]
    fork = OPERATIONS["POST", "/_hub/episodes/{id}/fork"]["requestBody"]["content"]

    assert API["info"]["version"] == version("cua-hub")
    assert actions == {*ACTIONS, None}
    assert API["components"]["parameters"]["diff"]["schema"]["enum"] == list(DIFF_KINDS)
    assert list(options) == [field.name for field in msgspec.structs.fields(EpisodeOptions)]
    assert options["compat"]["enum"] == [*get_args(Compat), None]
    assert fork["application/json"]["schema"]["properties"]["count"]["maximum"] == MAX_FORKS


def test_a_reply_from_each_json_operation_fits_its_schema(start_hub, admin, tmp_path):
    """A generated request seldom finds an episode with sessions and events in it."""
    hub, checked = start_hub(*FIXTURE_FLAGS, *logic_flags(tmp_path), "--hardened"), set()
    names = {"app": "notes"}

    def ask(method, path, query="sid=s", base=hub.url, headers=(), **content):
        headers = {"Authorization": f"Bearer {hub.token}", **dict(headers)}
        url = f"{base}{path.format(**names)}?{query}"
        reply = admin.request(method, url, headers=headers, **content).raise_for_status().json()
        schema = OPERATIONS[method, path]["responses"]["200"]["content"]["application/json"]
        Draft202012Validator(schema["schema"] | {"components": API["components"]}).validate(reply)
        checked.add((method, path))
        return reply

    episode = ask("POST", "/_hub/episodes", json={"seed": 1, "clock": "2026-03-02", "ttl": 0})
    names["id"] = episode["id"]
    ask("PUT", "/_hub/apps/{app}/default", json={"notes": []})
    for base in (hub.url, episode["harness_url"]):
        ask("POST", "/{app}/post", "sid=s&validate=1", base, json={"state": {"notes": 1}})
        for path in ("/{app}/upload", "/{app}/files"):
            ask("POST", path, base=base, files={"file": ("a.txt", b"a")})
    page = {"base": episode["page_url"], "headers": {"X-Hub-Page": "page epoch 0"}}
    ask("POST", "/{app}/_hub/open", json={"url": "/", "visit": True}, **page)
    for kind in ("input", "graded_read"):
        ask("POST", "/{app}/_hub/signal", json={"kind": kind}, **page)
    names["app"] = "guess"
    ask("POST", "/{app}/post", base=episode["harness_url"], json={"state": WORLD})
    epoch = ask("POST", "/{app}/_hub/open", json={"url": "/", "visit": True}, **page)["epoch"]
    page["headers"] = {"X-Hub-Page": f"page {epoch} 0"}
    ask("POST", "/{app}/_hub/act", json={"inputs": [{"number": 1, "input": 1}]}, **page)
    ask("POST", "/{app}/_hub/signal", json={"kind": "quiet"}, **page)
    names["app"] = "notes"
    for path in ("/_hub/episodes/{id}/fork", "/_hub/episodes/{id}/seal"):
        ask("POST", path)

    in_json = [
        key
        for key, operation in OPERATIONS.items()
        if "application/json" in operation["responses"].get("200", {}).get("content", ())
    ]
    for method, path in in_json:
        if method == "GET":
            ask(method, path)
    ask("DELETE", "/_hub/episodes/{id}")
    assert checked == set(in_json)


@pytest.mark.slow
def test_schemathesis_finds_no_fault(start_hub, tmp_path):
    hub = start_hub()
    config = Path(__file__).with_name("schemathesis.toml")
    command = [Path(sys.executable).with_name("schemathesis"), "--config-file", config, "run", FILE]
    command += ["--url", hub.url, "--phases=examples,fuzzing", "--max-examples=5", "--seed=1"]
    command += ["--suppress-health-check=all", "--request-timeout=60"]
    env = os.environ | {"HUB_TOKEN": hub.token, "no_proxy": "127.0.0.1"}
    run = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr
    assert f"Tested: {len(OPERATIONS)}" in run.stdout
    assert "Traceback" not in hub.log.read_text()
