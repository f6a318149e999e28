"""Mounting bundles, giving out ports, and what stops a hub from starting."""

import socket

import pytest
from starlette.testclient import TestClient

from hub import HubError, Settings, create_app
from hub.bundles.ports import app_ports
from hub.bundles.sites import Sites, folder_digest
from hub.cli import serve
from hub.launch import launch_hub
from tests.faults.kit import call
from tests.server.kit import Harness


def ports_of(**fields):
    settings = Settings(**fields)
    return {port: site.name for port, site in app_ports(settings, Sites(settings)).items()}


def test_urls_take_any_spelling_of_a_name_and_careless_joins(hub, sid):
    Harness(f"{hub.url}/google_docs", sid).post("set", {"n": 1})
    for base in ("/Google-Docs", "/google_docs_mock", "/google_docs/", "//google_docs"):
        assert Harness(hub.url + base, sid).current() == {"n": 1}
    assert call(f"{hub.url}/notes?sid=x").headers["Location"] == "/notes/?sid=x"


def test_a_built_in_app_stands_in_unless_the_other_is_mounted(copy_app):
    root = copy_app("google_drive_mock").parent
    assert Sites(Settings()).get("google_drive").built_in == "drive"
    assert Sites(Settings(apps=[root])).get("google_drive").kind == "mounted"
    for name in ("all", "drive", "google_drive_mock"):
        assert Sites(Settings(apps=[root], stand_in=(name,))).get("google_drive").kind == "stand_in"


@pytest.mark.parametrize("part", ["dist", "src"])
def test_a_broken_copy_has_its_stand_in_until_it_is_mended(copy_app, tmp_path, part):
    folder, catalog = copy_app("monday_mock"), tmp_path / "catalog.toml"
    (folder / part).mkdir(exist_ok=True)
    (script := folder / part / "state.js").write_bytes(b"useWrong();\n")
    catalog.write_text(f'[apps.monday]\nbroken_copies = ["{folder_digest(folder / part)}"]')

    def kind(*stand_in, app="monday"):
        return Sites(Settings(apps=folder.parent, catalog=catalog, stand_in=stand_in)).get(app).kind

    script.write_bytes(b"useWrong();\r\n")
    (folder / part / ".DS_Store").touch()
    assert (kind(), kind("none"), kind("None", app="uber_eats")) == (
        "stand_in",
        "mounted",
        "missing",
    )
    with pytest.raises(HubError, match="leave one out"):
        kind("none,monday")
    script.write_bytes(b"useRight();\n")
    assert kind() == "mounted"


def test_ports_follow_the_mock_folders_in_byte_order_built_or_not(copy_app):
    root = copy_app("gmail_mock").parent
    copy_app("plain")
    for name in ("SAP_mock", "asana_mock", "unknown_mock", "zoom_web_mock"):
        (root / name).mkdir()
    expected = {8000: "sap", 8001: "asana", 8002: "gmail", 8004: "zoom_web"}
    assert ports_of(apps=[root], app_ports=8000) == expected
    assert len(ports_of(app_ports=8000)) == 98


@pytest.mark.parametrize(
    "text",
    ['{"gmail_mock": 9001, "slack": "9002"}', "# Ports\r\ngmail = 9001\r\n\r\nSlack: 9002 # chat"],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_port_map_reads_the_same_however_it_was_saved(tmp_path, text, encoding):
    (path := tmp_path / "ports").write_bytes(text.encode(encoding))
    assert ports_of(port_map=path) == {9001: "gmail", 9002: "slack"}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "names no port"),
        ('{"gmail": ', "not valid JSON"),
        ("gmial = 9001", "no app named 'gmial'"),
        ("gmail = http", "whole number"),
        ("gmail = 70000", "from 1 to 65535"),
        ("gmail = 9001\nslack = 9001", "both gmail and slack"),
        ("gmail = 9001\ngmail_mock = 9002", "two ports"),
        ("gmail", "line 1"),
    ],
)
def test_a_bad_port_map_names_its_fault(tmp_path, text, cause):
    (path := tmp_path / "ports").write_text(text)
    with pytest.raises(HubError, match=cause):
        ports_of(port_map=path)


def refusal(*flags, **options):
    with pytest.raises(HubError) as caught, launch_hub(*flags, **options):
        pass
    assert "Traceback" not in str(caught.value)
    return str(caught.value)


def test_a_port_in_use_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"port {port} is in use" in refusal("--port", str(port))


def test_a_folder_with_nothing_built_is_named(tmp_path):
    (tmp_path / "gmail_mock/src").mkdir(parents=True)
    assert f"nothing is built in {tmp_path}" in refusal("--apps", tmp_path)


def test_a_state_folder_that_is_taken_or_unwritable_is_named(hub, tmp_path):
    assert "another hub is using" in refusal(state_dir=hub.state_dir)
    (tmp_path / "file").touch()
    assert "cannot use the state folder" in refusal(state_dir=tmp_path / "file/state")


def test_a_flag_is_also_a_variable():
    assert "unknown timezone 'Mars/Base'" in refusal(env={"CUA_HUB_TIMEZONE": "Mars/Base"})


def test_variables_are_read_as_env_files_and_kubernetes_leave_them(start_hub, copy_app, tmp_path):
    copy_app("notes")
    variables = {"APPS": "~/apps\r", "PUBLIC_URL": "https://example.org/hub \r", "DOMAIN": "\r"}
    env = {f"CUA_HUB_{name}": value for name, value in variables.items()}
    hub = start_hub(env=env | {"HOME": str(tmp_path), "CUA_GYM_ADMIN_TOKEN": "sesame\r"})
    apps = {app["name"]: app["url"] for app in call(f"{hub.url}/_hub/apps").ok()["apps"]}
    assert (apps["notes"], hub.token) == ("https://example.org/hub/notes", "sesame")


@pytest.mark.parametrize(("value", "port"), [("tcp://10.96.0.7:80", 8700), ("9000\r", 9000)])
def test_the_port_of_a_kubernetes_service_is_not_the_hubs(monkeypatch, value, port):
    monkeypatch.setenv("CUA_HUB_PORT", value)
    assert serve.command.make_context("serve", []).params["port"] == port


def test_a_link_out_of_a_bundle_is_not_served(start_hub, copy_app, tmp_path):
    dist = copy_app("notes") / "dist"
    (tmp_path / "private.txt").write_text("private")
    (dist / "file.txt").symlink_to(tmp_path / "private.txt")
    (dist / "folder").symlink_to(tmp_path)
    (dist / "inside.svg").symlink_to("img/dot.svg")
    url = f"{start_hub('--apps', tmp_path / 'apps').url}/notes"
    paths = ("file.txt", "folder/private.txt", "inside.svg")
    assert [call(f"{url}/{path}").status for path in paths] == [404, 404, 200]


def test_create_app_serves_the_same_api_under_any_server(tmp_path):
    with TestClient(create_app(Settings(state_dir=tmp_path)), root_path="/hub") as client:
        client.post("/hub/gmail/post?sid=a", json={"state": {"n": 1}}).raise_for_status()
        assert client.get("/hub/gmail/go?sid=a").json()["current_state"] == {"n": 1}
        assert 'src="/hub/drive/_hub/runtime.js' in client.get("/hub/drive/").text
