"""The forms that tasks are published in besides the dataset's: each runs as it is."""

import json

from tests.tasks.kit import CLICK, SCORE, STEPS, assert_outcomes, bundle, write_files

URL = 'URL, sid = "__CUA_GYM_TALLY_URL__", "__CUA_GYM_SID__"'
HEAD = f"import json\nfrom urllib.request import urlopen\n{URL}\n"
SEED = (
    HEAD
    + """state = {"title": "Boxes in the store room", "count": 1}
urlopen(f"{URL}/post?sid={sid}", json.dumps({"action": "set", "state": state}).encode())
"""
)
READ = HEAD + 'data = json.load(urlopen(f"{URL}/go?sid={sid}"))\n'
COUNT = READ + 'print("REWARD:", data["current_state"]["count"])'


def generated(root, name, **options):
    folder = bundle(root, name, **options)
    (folder / "task.json").rename(folder / "config.json")


def row(name, *, cuagym=None, **more):
    scripts = {"app_dir": "tally_mock", "initial_setup": SEED, "eval_reward_code": COUNT}
    task = {"task_id": name, "intent": "Add one.\u2028", "sites": ["tally_mock"], "start_urls": []}
    return {"task_payload": task | {"cuagym": scripts | (cuagym or {})} | more}


def test_the_generators_and_the_communitys_config_json(cli, isolation):
    copies = "oss://bucket/tasks/generator"
    files = [{"url": f"{copies}/initial_setup.py", "path": "/home/user/setup.py"}]
    generated(
        cli.tasks,
        "generator",
        config=[{"type": "download", "parameters": {"files": files}}, STEPS[1]],
        evaluator={"type": "python", "url": f"{copies}/reward.py"},
    )
    generated(cli.tasks, "not-beside", evaluator={"url": f"{copies}/other.py"})
    for name, command in (
        ("list", ["python3", "initial_setup.py"]),
        ("text", "python ./initial_setup.py"),
    ):
        generated(
            cli.tasks,
            name,
            config=[{"type": "execute", "command": command}],
            setup='open("left.txt", "w").write(open("data.txt").read())',
            reward=f'assert open("left.txt").read() == "beside"\n{SCORE}',
            files={"data.txt": "beside"},
        )
    write_files(cli.tasks, {"config.json": '{"name": "Not a task"}'})
    expected = dict.fromkeys(("generator", "list", "text"), 1)
    expected["not-beside"] = "skipped None: needs a file from outside"
    assert_outcomes(cli.outcomes("golden", *isolation), expected)


def test_nemo_gyms_rows(cli):
    default = (
        READ + 'print("REWARD:", float(data["initial_state"]["title"] == "A tally with no seed"))'
    )
    rows = [
        row("plain"),
        {"verifier_metadata": {"task": row("in-metadata")["task_payload"]}},
        row("no-setup", cuagym={"initial_setup": None, "eval_reward_code": default}),
        row("deep", start_urls=["/shelf?row=2#top"]),
        row("near-miss", cuagym={"Initial_Setup": ""}),
        row("no-reward", cuagym={"eval_reward_code": None}),
        row("reads-tabs", cuagym={"eval_reward_code": "'CUA_GYM_FINAL_URLS'"}),
        row("generous", cuagym={"eval_reward_code": READ + 'print("REWARD: 1.25")'}),
    ]
    path = cli.tasks / "rows.jsonl"
    path.write_text("\n".join(json.dumps(each, ensure_ascii=False) for each in rows) + "\n\n{")
    expected = dict.fromkeys(("plain", "in-metadata", "no-setup", "deep", "generous"), 1) | {
        "near-miss": "error None: rows.jsonl:5 has the key 'Initial_Setup'",
        "no-reward": "error None: rows.jsonl:6 has no 'eval_reward_code'",
        "reads-tabs": "skipped None: its reward reads CUA_GYM_FINAL_URLS",
        "rows.jsonl:10": "error None: rows.jsonl:10 is not valid JSON",
    }
    assert_outcomes(cli.outcomes("noop", path=path), expected)
    assert cli.trace("deep")["steps"][0]["action"].startswith("open /tally/shelf?row=2&sid=")

    assert cli.trace("deep")["setup"]["viewport"] == [1920, 1080]
    cli.run("noop", "--id=plain", "--viewport=1280x720", "--resume", path=path, code=1)
    assert "plain differs in its viewport" in cli.last.stderr
    cli.run("noop", "--id=plain", "--viewport=1280x720", "--overwrite", path=path)
    assert cli.trace("plain")["setup"]["viewport"] == [1280, 720]

    listed = cli.listed(path=path)
    path.write_bytes(path.read_text().replace("\n", "\r\n").encode("utf-16"))
    assert cli.listed() == listed


def test_a_row_is_listed_and_neither_its_second_copy_nor_a_library(cli):
    spec = {"schema_version": 2, "instruction": "Add one.", "apps": [{"name": "tally"}]}
    reward = "def evaluate(evidence):\n    return 1"
    for name in ("twice", "no-row"):
        files = {"task.json": json.dumps(spec | {"task_id": name}), "reward.py": reward}
        write_files(cli.tasks / "folders" / name, files)
    write_files(cli.tasks / "library", {"__init__.py": "", "reward.py": reward})
    write_files(cli.tasks, {"rows.jsonl": json.dumps(row("twice"))})
    expected = {"twice": 1, "no-row": "skipped None: is written for another runner"}
    assert_outcomes(cli.outcomes("noop"), expected)


def test_a_hardened_setup_opens_its_launch_url(cli, isolation):
    setup = """
import requests
headers = {"X-CUA-Admin-Token": os.environ["CUA_GYM_ADMIN_TOKEN"]}
sid = os.urandom(8).hex()
open(os.environ["UDA_GYM_HARNESS_STATE_DIR"] + "/sessions.json", "w").write(sid)
body = {"action": "set", "state": {"title": "Boxes behind a token", "count": 0}}
reply = requests.post(f"{URL}/post?sid={sid}", json=body, headers=headers).json()
assert reply["status"] == "ok"
os.system(f'nohup sudo -u user env DISPLAY=:0 google-chrome "{URL}{reply["launch_url"]}" &')
while subprocess.run(["pgrep", "-f", "chrome"]).returncode:
    time.sleep(0.05)
"""
    reward = (
        f'sid = open(os.environ["UDA_GYM_HARNESS_STATE_DIR"] + "/sessions.json").read()\n{SCORE}'
    )
    bundle(cli.tasks, "hardened", setup=setup, reward=reward, files={"oracle.py": CLICK})
    assert cli.outcomes("oracle", *isolation) == {"hardened": 1}
