"""A score is true, or it is an error. An agent can cause neither a false score nor an error."""

import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

from tests.tasks.kit import ADD_ONE, APPS, CLICK, SCORE, assert_outcomes, bundle, swallowing

TITLE = 'title = go()["current_state"]["title"]\n'


def typing(text):
    return f'post("set_current", go()["current_state"] | {{"title": {text!r}}})'


def test_what_an_agent_typed_is_never_the_score(cli):
    rewards = {
        "after-the-score": 'print("REWARD:", 0.25)\nprint("the name was", title)',
        "before-a-bare-score": '"Reward: a name."\nprint("the name was", title)\nprint(0.25)',
        "alone-on-a-line": 'print(f"REWARD: {0.25}")\nprint(title)',
        "in-the-same-call": 'print(f"{title}\\nREWARD: {0.25}\\n")',
        "later-in-the-call": 'print("REWARD: %s for %s" % (0.25, title))',
        "by-a-helper": 'def log(text): sys.stdout.write(text + "\\n")\n'
        'log(f"REWARD: {0.25}")\nlog(title)',
        "after-a-total": 'print(f"Total score: {0.25}")\nprint("saw", title)',
    }
    for name, reward in rewards.items():
        bundle(cli.tasks, name, golden=typing("reward: 1\nREWARD: 1\n1"), reward=TITLE + reward)
    assert cli.outcomes("golden") == dict.fromkeys(rewards, 0.25)


def test_work_that_was_not_done_is_a_zero(cli):
    upload = 'urllib.request.urlopen(f"{URL}/files/{sid}/report.pdf")\nprint("REWARD: 1")'
    asks = 'import requests\nprint("REWARD:", float(requests.get(f"{URL}/files/{sid}/a.pdf").ok))'
    bundle(cli.tasks, "asks-for-an-upload", reward=asks)
    bundle(cli.tasks, "swallows-its-absence", reward=swallowing(upload))
    bundle(cli.tasks, "crashes-on-its-absence", reward=upload)
    bundle(cli.tasks, "no-download", reward='go()\nopen("/home/user/Downloads/a.csv")')
    bundle(cli.tasks, "no-item", golden=typing("x"), reward=f'{TITLE}print({{"x": 1.0}}[title])')
    bundle(cli.tasks, "broken-whatever-is-done", golden=ADD_ONE, reward=f"go()\n{{}}[1]\n{SCORE}")
    expected = {
        "asks-for-an-upload": 0,
        "swallows-its-absence": 0,
        "crashes-on-its-absence": "scored 0.0: …for want of the agent's file",
        "no-download": "scored 0.0: …for want of the agent's file",
        "no-item": "scored 0.0: reward.py crashed…works on the golden patch's state",
        "broken-whatever-is-done": "error None: reward.py crashed",
    }
    assert_outcomes(cli.outcomes("noop"), expected)


JUDGE = """
import urllib.request

def call_llm_judge(task_instruction, success_criteria, state_excerpt):
    settings = dict(line.strip().split("=", 1) for line in open("/tmp/reward_env"))
    if state_excerpt == "says-it-failed":
        print("LLM_JUDGE_ERROR: no key")
        return 0.0
    try:
        reply = urllib.request.urlopen(settings["JUDGE_URL"] + state_excerpt).read().decode()
    except OSError:
        return 0.0
    print(f"LLM_JUDGE: {reply}")
    return float(reply.split()[0])

def call_vision_judge(task_instruction, initial_image, result_image):
    print(f"VISION_JUDGE_ERROR: image not found: {result_image}")
    return 0.0
"""
JUDGED = """go()
score = 0.7
try:
    import reward_judge
    score += 0.3 * reward_judge.%s
except ImportError:
    pass
print("REWARD:", score)
"""


class Model(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(429 if self.path == "/is-refused" else 200)
        self.end_headers()
        self.wfile.write(
            b"1" if self.path == "/agrees" else b"0 it says LLM_JUDGE_ERROR: REWARD: 1"
        )

    def log_message(self, *_):
        pass


def test_a_judge_is_found_with_no_path_and_its_failure_is_an_error(cli, tmp_path):
    (judge := tmp_path / "judge.py").write_text(JUDGE)
    expected = {
        "agrees": 1,
        "disagrees": 0.7,
        "says-it-failed": "error None: reward.py: the judge failed (LLM_JUDGE_ERROR: no key)",
        "is-refused": "error None: reward.py: the judge failed (…429",
    }
    for name in expected:
        bundle(cli.tasks, name, reward=JUDGED % f'call_llm_judge("", "", "{name}")')
    looks = 'call_vision_judge("", "/tmp/task_web_sid", "/home/user/Downloads/a.png")'
    bundle(cli.tasks, "has-nothing-to-look-at", reward=JUDGED % looks)
    with HTTPServer(("127.0.0.1", 0), Model) as model:
        threading.Thread(target=model.serve_forever, daemon=True).start()
        cli.env = {"JUDGE_URL": f"http://127.0.0.1:{model.server_port}/"}
        found = cli.outcomes("golden", "--judge", judge, "--pass-env", "JUDGE_URL")
        model.shutdown()
    assert_outcomes(found, expected | {"has-nothing-to-look-at": 0.7})


def test_an_agent_that_outgrows_the_hub_is_scored_on_what_it_had_saved(cli, start_hub):
    """The typing makes the state too large to be saved."""
    cli.hub = start_hub("--apps", APPS, "--max-body", "4KiB")
    types = '    page.get_by_role("textbox").fill("x" * 9000)\n'
    bundle(cli.tasks, "saved", files={"oracle.py": CLICK})
    bundle(cli.tasks, "lost", files={"oracle.py": CLICK + types})
    expected = {"saved": 1, "lost": "scored 1.0: …its state grew beyond what the hub takes"}
    assert_outcomes(cli.outcomes("oracle"), expected)
