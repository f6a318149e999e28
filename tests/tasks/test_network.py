"""In the sandbox, a script and its programs reach their own episode, and a judge its model."""

import shutil
import socket
import threading
from contextlib import closing
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace

import httpx2
import pytest

from hub.sandbox import Door, Mount, Sandbox, View
from hub.tasks.formats.hosted.gate import Gate
from hub.tasks.judge import hosts_of
from tests.tasks.kit import LAUNCH, SCORE, assert_outcomes, bundle

pytestmark = pytest.mark.usefixtures("bubblewrap")

CURL = """
def curl(*words):
    command = ["curl", "-s", "--path-as-is", "-o", "/tmp/reply", "-w", "%{http_code}", *words]
    return subprocess.run(command, capture_output=True, text=True).stdout
"""
needs_curl = pytest.mark.skipif(not shutil.which("curl"), reason="needs curl")


def unrewritten(url):
    """The runner takes a literal URL for an app's."""
    return f"bytes.fromhex('{url.encode().hex()}').decode()"


@pytest.fixture
def server():
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            listening.asked.append(self.path)
            self.send_response(200)
            self.end_headers()
            self.wfile.write(b"1")

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as listening:
        listening.asked, listening.url = [], f"http://127.0.0.1:{listening.server_port}"
        threading.Thread(target=listening.serve_forever, args=(0.02,), daemon=True).start()
        yield listening
        listening.shutdown()


@needs_curl
def test_curl_reaches_its_episode_and_nothing_else(cli, admin, server):
    other = admin.post("/_hub/episodes", json={}).json()["harness_url"]
    large = """json.dump({"action": "set_current", "state": {"count": 1, "pad": "x" * 2_000_000}},
        open("/tmp/body", "w"))
"""
    golden = f"""{CURL}{large}
assert curl({unrewritten(server.url)}) == "000"
for framing in ("Expect: 100-continue", "Transfer-Encoding: chunked"):
    assert curl("-H", framing, "--data-binary", "@/tmp/body", f"{{URL}}/post?sid={{sid}}") == "200"
"""
    bundle(cli.tasks, "own", golden=golden)
    strays = {
        "route": unrewritten(f"{cli.hub.url}/_hub/apps"),
        "session": unrewritten(f"{cli.hub.url}/tally/go?sid=a"),
        "episode": unrewritten(f"{other}/tally/go?sid=a"),
        "upward": 'URL + "/../../../apps"',
        "encoded": 'URL + "/%2e%2e/%2e%2e/%2e%2e/apps"',
    }
    for name, url in strays.items():
        bundle(cli.tasks, name, reward=f"{CURL}curl({url})\n{SCORE}")
    refused = "error None: reward.py: a call to the hub failed (GET …was answered 403"
    assert_outcomes(cli.outcomes("golden"), {"own": 1} | dict.fromkeys(strays, refused))
    assert server.asked == []


@needs_curl
@pytest.mark.slow
def test_an_oracle_reaches_its_relay_and_nothing_else(cli, server):
    oracle = f"""import subprocess{CURL}
def solve(page):
    assert curl({unrewritten(server.url)}) == "000"
    assert page.request.get(page.url).ok
    page.get_by_role("button", name="Add").click()
"""
    bundle(cli.tasks, "plain", files={"oracle.py": oracle})
    assert cli.outcomes("oracle") == {"plain": 1}
    assert server.asked == []


@needs_curl
def test_only_a_reward_reaches_the_judges_model(cli, server, tmp_path):
    (judge := tmp_path / "judge.py").write_text(f"""from urllib.request import urlopen
def call_llm_judge(url):
    return float(urlopen(url or "{server.url}/judge").read())
""")
    setup = f"{CURL}assert curl({unrewritten(server.url)}) == '000'\n{LAUNCH}"
    reward = "import reward_judge\ngo()\nprint('REWARD:', reward_judge.call_llm_judge({}))"
    bundle(cli.tasks, "named", setup=setup, reward=reward.format(None))
    with socket.create_server(("127.0.0.1", 0)) as unnamed:
        url = f"http://127.0.0.1:{unnamed.getsockname()[1]}"
        bundle(cli.tasks, "unnamed", reward=reward.format(unrewritten(url)))
        found = cli.outcomes("golden", "--judge", judge)
    refused = f"error None: reward.py: the judge failed (it may not reach {url[7:]}…--pass-env"
    assert_outcomes(found, {"named": 1, "unnamed": refused})
    assert server.asked == ["/judge"]


def test_a_judges_hosts_are_those_that_it_names():
    source = (
        'from openai import OpenAI\nURL = "https://key@Models.example/v1"\nBAD = "http://a:99999"'
    )
    assert hosts_of(source, ["secret", "10.1.2.3:8000", "http://[::1]:81/v1"]) == [
        ("models.example", 443), ("10.1.2.3", 8000), ("::1", 81), ("api.openai.com", 443)
    ]  # fmt: skip


def test_a_door_can_have_any_name_address_and_port(tmp_path):
    """Only those at 127.0.0.1 are called. The others are looked for among the listeners."""
    places = [("hub.localhost", 80), ("localhost", 81), ("model.example", 443), ("192.0.2.7", 80)]
    doors = [Door(*at, lambda line, at=at: line.sendall(at[0].encode())) for at in places]
    code = f"""import socket
for at in {places[:2]}:
    print(socket.create_connection(at).recv(99).decode())
print(open("/etc/hosts").read(), open("/proc/net/tcp").read())"""
    view = View([Mount(tmp_path, "/task")], tmp_path, tmp_path / "tmp", doors=doors)
    with closing(Sandbox("bubblewrap", tmp_path)) as sandbox:
        said = sandbox.start(["python3", "-c", code], view).wait_blocking(60).stdout
    assert said.startswith("hub.localhost\nlocalhost\n")
    named = next(line.split()[0] for line in said.splitlines() if line.endswith(" model.example"))
    for address, port in ((named, 443), places[-1]):
        assert f"{socket.inet_aton(address)[::-1].hex()}:{port:04x}".upper() in said


def test_a_hub_behind_tls_is_plain_to_scripts_and_keeps_its_own_url_in_states():
    base, asked = "https://hub.example/_hub/e", []

    def echo(request):
        asked.append((str(request.url), request.content))
        return httpx2.Response(200, content=request.content)

    episode = SimpleNamespace(harness_url=f"{base}/h-1", page_url=f"{base}/p-1")
    gate = Gate(httpx2.Client(transport=httpx2.MockTransport(echo)), episode)
    assert (gate.url, gate.door[:2]) == ("http://hub.example/_hub/e/h-1", ("hub.example", 80))
    ours, theirs = socket.socketpair()
    with ours, theirs:
        head = f"POST /_hub/e/h-1/mail/post HTTP/1.1\r\nContent-Length: {len(gate.url)}\r\n\r\n"
        ours.sendall(f"{head}{gate.url}GET /_hub/apps HTTP/1.1\r\n\r\n".encode())
        gate.door.serve(theirs)
        assert ours.recv(999).endswith(b"\r\n\r\n" + gate.url.encode())
    assert asked == [(f"{base}/h-1/mail/post", episode.harness_url.encode())]
