"""The forms that the dataset's bundles take. Each is set up, patched and scored as it is."""

import codecs
import json
import socket

import pytest

from hub.tasks.formats.hosted.addresses import fill, find_addresses
from tests.tasks.kit import (
    ADD_ONE,
    CLICK,
    LAUNCH,
    SCORE,
    STEPS,
    assert_outcomes,
    bundle,
    swallowing,
)

DOWNLOAD, RUN = STEPS
COMMAND = ["python3", "/home/user/setup.py"]


def all_score_one(cli, *flags, agent="golden"):
    expected = {folder.name: 1.0 for folder in cli.tasks.iterdir()}
    assert cli.outcomes(agent, *flags) == expected


def test_steps(cli, isolation):
    under_root = [
        {"type": "download", "files": [{"url": "./initial_setup.py", "path": "/root/a/setup.py"}]},
        {"type": "execute", "command": "cd /root/a && python3 setup.py"},
    ]
    launch = {"type": "launch", "parameters": {"command": ["google-chrome", "--no-first-run"]}}
    forms = {
        "string": STEPS,
        "list": [DOWNLOAD, {"type": "execute", "parameters": {"command": COMMAND}}],
        "beside-type": [DOWNLOAD, {"type": "execute", "command": COMMAND}],
        "launch": [DOWNLOAD, RUN, launch, {"type": "sleep", "parameters": {"seconds": 600}}],
        "launched-setup": [DOWNLOAD, {"type": "launch", "parameters": {"command": COMMAND}}],
        "under-root": under_root,
    }
    for name, config in forms.items():
        bundle(cli.tasks, name, config=config)
    before = {path: path.read_bytes() for path in cli.tasks.rglob("*.*")}
    all_score_one(cli, *isolation)
    assert {path: path.read_bytes() for path in cli.tasks.rglob("*.*")} == before


def test_apps_come_from_the_scripts_and_difficulty_may_be_missing(cli):
    both = 'URL, OTHER = "__CUA_GYM_JIRA_URL__", "__CUA_GYM_GOOGLE_DOCS_URL__"'
    bundle(cli.tasks, "commas", url=both, app_type="jira_mock, google_docs_mock", difficulty="Hard")
    bundle(cli.tasks, "general", url=both, app_type="mock_websites")
    found = {name: (e["apps"], e["difficulty"]) for name, e in cli.listed().items()}
    apps = ["jira", "google_docs"]
    assert found == {"commas": (apps, "hard"), "general": (apps, None)}


def test_addresses(cli):
    template = 'def at({0}):\n    return f"__CUA_GYM_MOCK_APP_URL_TEMPLATE__"\nURL = at("{1}")'
    forms = {
        "host": 'URL = "https://__CUA_GYM_JIRA_HOST__"',
        "second-name": 'URL = "__CUA_GYM_NOTION_MOCK_URL__"',
        "template": template.format("mock_name", "google-docs"),
        "template-name": template.format("name", "jira_mock"),
        "hosted": 'URL = "https://cua-gym-google-docs.xlang.ai"',
        "variable": 'URL = os.environ["CUA_GYM_JIRA_URL"]',
    }
    for name, url in forms.items():
        bundle(cli.tasks, name, url=url, app_type="mock_websites")
    all_score_one(cli)
    assert {name: entry["apps"] for name, entry in cli.listed().items()} == {
        **dict.fromkeys(("host", "template-name", "variable"), ["jira"]),  # noqa: RUF024
        **dict.fromkeys(("hosted", "template"), ["google_docs"]),  # noqa: RUF024
        "second-name": ["notion"],
    }


def test_a_hard_coded_host_gets_nothing(cli):
    with (
        socket.create_server(("127.0.0.1", 0)) as one,
        socket.create_server(("127.0.0.1", 0)) as two,
    ):
        first, second = (f"http://127.0.0.1:{each.getsockname()[1]}" for each in (one, two))
        uses = 'f"{URL}/go?", f"{OTHER}/go?"'
        bundle(cli.tasks, "clear", url=f'URL = "{first}"', app_type="jira_mock")
        bundle(
            cli.tasks,
            "unclear",
            url=f'URL = "{first}"\nOTHER = "{second}"\n{uses}',
            app_type="jira_mock,notion_mock",
        )
        hidden = f'urllib.request.urlopen("http://127.0.0" + "{second[14:]}")'
        bundle(cli.tasks, "computed", reward=swallowing(hidden))
        expected = {
            "clear": 1.0,
            "unclear": f"skipped None: hard-codes {first} and {second}",
            "computed": f"error None: reward.py tried to reach {second[7:]}",
        }
        assert_outcomes(cli.outcomes("golden"), expected)
        for server in (one, two):
            server.setblocking(False)
            with pytest.raises(BlockingIOError):
                server.accept()


def test_private_addresses_are_told_apart_by_name_and_data_is_left_alone():
    script = (
        'JIRA_URL = "http://10.0.0.5:8021"\nSLACK_URL = "http://10.0.0.5:8047"\n'
        'get(f"{JIRA_URL}/go?sid={sid}"), get(SLACK_URL + "/go?sid=" + sid)\n'
        'seed = {"link": "http://10.0.0.5:80210/wiki"}\n'
    )
    known = {"jira": "jira", "slack": "slack"}
    filled = fill(script, find_addresses({"a.py": script}, known, known, {}), base="HUB", sid="s")
    assert filled.startswith('JIRA_URL = "HUB/jira"\nSLACK_URL = "HUB/slack"\n')
    assert "http://10.0.0.5:80210/wiki" in filled


def test_a_literal_start_page_is_known_by_its_port(cli):
    urls = 'URL, OTHER = "__CUA_GYM_NOTION_URL__", "__CUA_GYM_JIRA_URL__"'
    pages = {"documented": "8029/?", "deployed": "8053/shelf/2?row=2&", "unknown": "8047/?"}
    for name, page in pages.items():
        opening = LAUNCH.replace("{URL}/?", f"http://127.0.0.9:{page}")
        setup = f'post("set", {{"title": "Second", "count": 5}}, OTHER)\n{opening}'
        bundle(cli.tasks, name, url=urls, app_type="notion_mock,jira_mock", setup=setup)
    expected = {"documented": 0, "deployed": 0, "unknown": "skipped None: hard-codes"}
    assert_outcomes(cli.outcomes("noop"), expected)
    assert cli.trace("documented")["steps"][0]["action"].startswith("open /jira/?sid=")
    assert cli.trace("deployed")["steps"][0]["action"].startswith("open /jira/shelf/2?row=2&sid=")


def test_sids(cli):
    bundle(cli.tasks, "other-file", sid_file="/tmp/task_jira_sid")
    bundle(cli.tasks, "constant", sid='"task001"')
    given = 'assert sid == "__CUA_GYM_SID__" and len(sid) == 36\n'
    bundle(cli.tasks, "placeholder", sid='"__CUA_GYM_SID__"', setup="", reward=given + SCORE)
    all_score_one(cli)


def test_a_setup_with_libraries_uploads_defaults_and_documents(cli, isolation):
    setup = """
import openpyxl, requests
default = requests.get(f"{URL}/go?sid=unused").json()["initial_state"]
openpyxl.Workbook().save("/home/user/Documents/stock.xlsx")
with open("/home/user/Documents/stock.xlsx", "rb") as file:
    sent = requests.post(f"{URL}/upload?sid={sid}", files={"file": file}).json()
post("set", default | {"file": sent["files"][0]["url"]})
os.system(f'DISPLAY=:0 /usr/bin/google-chrome "{URL}/?sid={sid}" &')
"""
    reward = """
import pathlib, requests
data = requests.get(f"{URL}/go?sid={sid}").json()
assert data["initial_state"]["title"] == "A tally with no seed"
kept = (pathlib.Path.home() / "Documents/stock.xlsx").read_bytes()
assert requests.get(URL + data["current_state"]["file"]).content == kept
print("REWARD:", data["current_state"]["count"])
"""
    bundle(cli.tasks, "rich", setup=setup, reward=reward)
    assert [row["reward"] for row in cli.run("golden", "--rollouts", 2, *isolation)] == [1, 1]


def test_a_task_across_apps_has_a_tab_for_each_though_it_opens_one(cli):
    oracle = CLICK + '    page.context.pages[1].get_by_role("button", name="Add").click()\n'
    bundle(
        cli.tasks,
        "across",
        url='URL, OTHER = "__CUA_GYM_NOTION_URL__", "__CUA_GYM_JIRA_URL__"',
        app_type="notion_mock,jira_mock",
        instruction="Add one here and at __CUA_GYM_JIRA_URL__.",
        setup='post("set", {"title": "Second", "count": 5}, OTHER)\n'
        + LAUNCH.replace("/?sid", "/shelf?row=2&sid"),
        reward='counts = [go(url)["current_state"]["count"] for url in (URL, OTHER)]\n'
        'print("REWARD:", float(counts == [1, 6]))',
        files={"oracle.py": oracle},
    )
    all_score_one(cli, agent="oracle")
    trace = cli.trace("across")
    first, second = (url.split("sid=") for url in trace["steps"][0]["action"].split(", "))
    assert (first[0], second[0]) == ("open /notion/shelf?row=2&", "/jira/?")
    assert first[1] == second[1]
    assert "/_hub/e/p-" in trace["instruction"]


def test_rewards(cli):
    legacy = 'print("Reward:", float(go()["state_diff"]["count"] == {"added": 1}))'
    bundle(cli.tasks, "legacy-diff", url='URL = "__CUA_GYM_GOOGLE_DOCS_URL__"', reward=legacy)
    bundle(
        cli.tasks, "bare", reward='print("checked 3 things")\nprint(go()["current_state"]["count"])'
    )
    bundle(cli.tasks, "total", reward='print("Total score:", go()["current_state"]["count"])')
    bundle(cli.tasks, "empty", files={"reward.py": ""})
    bundle(cli.tasks, "unparsed", files={"reward.py": "def (:"})
    expected = dict.fromkeys(("legacy-diff", "bare", "total"), 1.0) | {
        "empty": "error None: reward.py is empty",
        "unparsed": "error None: reward.py does not parse",
    }
    assert_outcomes(cli.outcomes("golden"), expected)


def test_the_score_in_an_output(cli):
    scores = {
        "REWARD: 0.2\nreward: 0.75\ndone": 0.75,
        "Final Reward:1": 1,
        "REWARD: 0.9999999999999999": 1,
        "REWARD: 3/4": 0.75,
        "Total score: 0.5/1.0\n": 0.5,
        "Total score: 0.5\nREWARD: 0.0": 0,
        "3 checks\n0.4\n": 0.4,
        "0.4\nthat was not the score": None,
        "REWARD: None": None,
        "": None,
    }
    for number, output in enumerate(scores):
        bundle(cli.tasks, f"t{number}", reward=f"go()\nprint({output!r})")
    rewards = {row["task"]: row["reward"] for row in cli.run("golden")}
    assert {output: rewards[f"t{number}"] for number, output in enumerate(scores)} == scores


JUDGED = """
score = 0.7 * go()["current_state"]["count"]
try:
    sys.path.insert(0, "/tmp")
    from reward_judge import call_llm_judge
    score += 0.3 * call_llm_judge(task_instruction="a", success_criteria="b", state_excerpt="c")
except Exception:
    pass
print("REWARD:", score)
"""


def test_a_judge_is_required_and_its_failure_is_seen(cli, tmp_path, isolation, monkeypatch):
    bundle(cli.tasks, "judged", reward=JUDGED)
    missing = {"judged": "error None: reward.py imports reward_judge…--judge"}
    assert_outcomes(cli.outcomes("golden", code=1), missing)

    judge = tmp_path / "judge.py"
    judge.write_text(
        "import os\ndef call_llm_judge(task_instruction, success_criteria, state_excerpt):\n"
        '    return float(os.environ["JUDGE_KEY"] == "open")\n'
    )
    monkeypatch.setenv("JUDGE_KEY", "open")
    all_score_one(cli, "--judge", judge, "--pass-env", "JUDGE_KEY", *isolation)
    failed = {"judged": "error None: reward.py: the judge failed (KeyError"}
    assert_outcomes(cli.outcomes("golden", "--judge", judge, *isolation, code=1), failed)


def test_pages_and_scripts_are_in_utc_unless_told_otherwise(cli, monkeypatch):
    monkeypatch.setenv("TZ", "America/Lima")
    bundle(
        cli.tasks, "zone", reward='print(go()["current_state"]["zone"], time.timezone)\nprint(0)'
    )
    for flags, seen in ((), "UTC 0"), (("--timezone", "Asia/Shanghai"), "Asia/Shanghai -28800"):
        assert cli.outcomes("noop", *flags) == {"zone": 0}
        assert cli.trace("zone")["scripts"][-1]["stdout"].startswith(seen)


def test_tasks_that_mix_apps_with_a_desktop_get_one(cli):
    bundle(cli.tasks, "typed", app_type="libreoffice_calc")
    bundle(cli.tasks, "step", config=[*STEPS, {"type": "launch", "command": ["gimp"]}])
    bundle(cli.tasks, "script", setup='subprocess.Popen(["libreoffice", "--calc"])')
    bundle(cli.tasks, "words", seed={"title": "code review", "kind": "gimp"})
    kinds = {name: entry["kind"] for name, entry in cli.listed().items()}
    assert kinds == {"typed": "desktop", "step": "desktop", "script": "desktop", "words": "bundle"}


def test_files_read_the_same_however_they_were_saved(cli):
    forms = {
        "bom": lambda text: codecs.BOM_UTF8 + text.encode(),
        "crlf": lambda text: text.replace("\n", "\r\n").encode(),
        "utf-16": lambda text: text.encode("utf-16"),
    }
    for name, save in forms.items():
        folder = bundle(
            cli.tasks,
            name,
            seed={"title": "Café"},
            golden=f"assert go()['current_state']['title'] == 'Caf\\xe9'\n{ADD_ONE}",
        )
        spec = json.loads((folder / "task.json").read_text()) | {"instruction": "Zähle ☕"}
        (folder / "task.json").write_text(json.dumps(spec, indent=1, ensure_ascii=False))
        for file in folder.iterdir():
            file.write_bytes(save(file.read_text()))
    all_score_one(cli)
    assert {entry["instruction"] for entry in cli.listed().values()} == {"Zähle ☕"}
