import json
import subprocess

from hub.catalog import load_catalog


def test_every_app_and_irregular_name_has_a_url_and_a_host_with_its_prefix(cli):
    variables = json.loads(cli("env", "--url", "https://example.org/hub/", "--format", "json"))
    for name in load_catalog():
        assert variables[f"CUA_GYM_{name.upper()}_URL"] == f"https://example.org/hub/{name}"
        assert variables[f"CUA_GYM_{name.upper()}_HOST"] == f"example.org/hub/{name}"
    assert variables["CUA_GYM_NOTION_MOCK_URL"] == "https://example.org/hub/notion"
    assert variables["CUA_GYM_MOCK_APP_URL_TEMPLATE"] == "https://example.org/hub/{mock_name}"


def test_a_shell_reads_the_exports_of_the_running_hub(cli, hub):
    exports = cli("env", "--format", "export", "--state-dir", hub.state_dir)
    script = f'{exports}\necho "$CUA_GYM_SLACK_URL $CUA_GYM_MOCK_APP_URL_TEMPLATE"'
    printed = subprocess.run(["sh", "-c", script], capture_output=True, text=True).stdout
    assert printed == f"{hub.url}/slack {hub.url}/{{mock_name}}\n"


def test_a_url_that_could_break_a_script_is_refused(cli):
    assert "write it like" in cli("env", "--url", 'http://example.org/"$(id)', status=1)
