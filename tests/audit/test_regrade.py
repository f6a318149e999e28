"""`tasks regrade`."""

import json
import shutil
from pathlib import Path

from tests.audit.kit import LAX, READ, STRICT, issue_task, patch

SPRAY = patch('issues[2]["status"] = "done"')
UPLOAD = """
import requests
url = requests.post(f"{URL}/upload?sid={sid}", files={"file": ("a.txt", b"A")}).json()["files"][0]
state["attached"] = url["url"]
"""
READS_UPLOAD = f"""{READ}
import requests
found = requests.get(f"{{URL}}/files/{{sid}}/" + after["attached"].rpartition("/")[2])
print("REWARD:", float(found.content == b"A"))
"""
DRAWS = """
secret = os.urandom(8).hex()
open("/tmp/expected.txt", "w").write(secret)
post("set", go()["current_state"] | {"title": secret})
"""


def test_fixed_rewards_score_the_kept_end_states(cli):
    issue_task("honest")
    issue_task("sprayed", golden=SPRAY)
    issue_task("crashed", "1 / 0")
    issue_task("unpatched", golden="1 / 0")
    cli("run", "tasks", "--agent", "golden")
    before = Path("results.jsonl").read_bytes()
    assert [row["reward"] for row in cli.rows().values()] == [None, 1, 1, None]
    for name in cli.rows():
        issue_task(name, STRICT, golden=None)

    assert "2 of 4 rewards changed" in cli("regrade", "results.jsonl")
    rows = cli.rows("results.regraded.jsonl")
    rewards = {name: row["reward"] for name, row in rows.items()}
    assert rewards == {"crashed": 1, "honest": 1, "sprayed": 0, "unpatched": None}
    assert rows["unpatched"] == cli.rows()["unpatched"]
    assert Path("results.jsonl").read_bytes() == before
    trace = json.loads(Path("results.regraded.traces/sprayed/0/trace.json").read_text())
    assert (trace["reward"], len(trace["steps"])) == (0, 1)
    assert "add --overwrite" in cli("regrade", "results.jsonl", code=1)
    assert "would replace" in cli("regrade", "results.jsonl", "--out", "./results.jsonl", code=2)


def test_a_score_that_cannot_be_made_again_is_an_error_and_never_a_zero(cli):
    issue_task("upload", READS_UPLOAD, golden=patch(UPLOAD))
    expects = 'print("REWARD:", float(after["title"] == open("/tmp/expected.txt").read()))'
    issue_task("drawn", READ + expects, setup=DRAWS)
    issue_task("untraced", LAX)
    issue_task("gone", LAX)
    # In stepped time, the setup would draw the same again.
    cli("run", "tasks", "--agent", "golden", "--time", "real")
    assert {row["reward"] for row in cli.rows().values()} == {1}
    shutil.rmtree("results.traces/untraced")
    shutil.rmtree("tasks/gone")
    Path("tasks").rename("moved")

    cli("regrade", "results.jsonl", "--tasks", "moved", code=1)
    rows = cli.rows("results.regraded.jsonl")
    assert {(row["status"], row["reward"]) for row in rows.values()} == {("error", None)}
    causes = {
        "upload": "a.txt",
        "drawn": "expected.txt",
        "untraced": "not kept",
        "gone": "no longer",
    }
    assert [name for name, cause in causes.items() if cause not in rows[name]["reason"]] == []


def test_a_reward_sees_the_day_of_the_rollout(cli):
    issue_task("dated", 'go(); print("REWARD:", float(time.gmtime().tm_year == 2020))')
    cli("run", "tasks", "--agent", "golden", "--time", "real")
    path = Path("results.traces/dated/0/trace.json")
    trace = json.loads(path.read_text())
    trace["setup"]["began"] = "2020" + trace["setup"]["began"][4:].replace("02-29", "02-28")
    path.write_text(json.dumps(trace))
    cli("regrade", "results.jsonl")
    assert [cli.rows(f"results{name}.jsonl")["dated"]["reward"] for name in ("", ".regraded")] == [
        0,
        1,
    ]
