"""CUA-SWE's form, on the built-in example and on changed copies of it."""

import asyncio
import io
import json
import shutil
import socket
from pathlib import Path

import gymnasium
import pytest
import yaml
from PIL import Image

from hub.sandbox import Limits
from hub.settings import MIB
from hub.tasks import Engine
from hub.tasks.formats.cua_swe import load

EXAMPLE = Path(__file__).parents[2] / "examples" / "parcel-quote"
FIX = {
    "type": "edit_file",
    "path": "quote.js",
    "old": "quote.price_cents",
    "new": "quote.base_cents + Math.ceil(quote.grams / quote.step_grams) * quote.step_cents",
}
RELOAD = {"type": "reload"}
# Starts no browser. It asks the app, and through it the service.
QUICK_VERIFIER = """import os, sys
from urllib.request import urlopen
url = os.environ["CUA_SWE_WEB_URL"]
assert b"P-42" in urlopen(url + "/api/quote?parcel=P-42").read()
script = urlopen(url + "/quote.js").read().decode()
sys.exit(None if "Math.ceil" in script else script)
"""

# In the example, the app has port 4173 and its backing service 17542.
pytestmark = pytest.mark.usefixtures("bubblewrap")


def shell(command, **more):
    return {"type": "shell", "command": command, **more}


def write(path, text):
    return {"type": "write_file", "path": path, "text": text}


def copy_task(folder, files=(), **fields):
    shutil.copytree(EXAMPLE, folder, ignore=shutil.ignore_patterns("__pycache__"))
    written = yaml.safe_load((folder / "task.yaml").read_text()) | {"id": folder.name} | fields
    files = {"repo/verifiers/check_price.py": QUICK_VERIFIER, **dict(files)}
    for name, text in {"task.yaml": yaml.safe_dump(written), **files}.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)
    return folder


@pytest.fixture
def play(hub):
    """Runs `player` on each of a group's rollouts at once, and returns what each returns."""

    def run(folder, player, count=1, **options):
        async def main():
            async with Engine(
                folder, url=hub.url, token=hub.token, capacity=8, **options
            ) as engine:
                return await asyncio.gather(*map(one, await engine.group(folder.name, count)))

        async def one(rollout):
            async with rollout:
                return await player(rollout)

        return asyncio.run(main())

    return run


@pytest.fixture
def graded(play):
    """The outcome of each list of actions, in the code-only condition."""

    def run(folder, *attempts, **options):
        waiting = list(attempts)

        async def player(rollout):
            place, actions = len(attempts) - len(waiting), waiting.pop(0)
            for action in actions:
                assert not (await rollout.step(action)).action_error
            return place, await rollout.finish()

        played = play(folder, player, len(attempts), condition="code-only", **options)
        return [outcome for _, outcome in sorted(played)]

    return run


async def output(rollout, action):
    seen = await rollout.step(action)
    assert not seen.done, rollout.failure
    return seen.action_error or seen.output


@pytest.mark.slow
def test_verify_passes_on_the_example_and_fails_a_negative_that_works(cli, tmp_path):
    right, wrong = (EXAMPLE / "gold.patch", EXAMPLE / "negatives/fixed-price.patch")
    patches = {
        "negative.patch": right,
        "alternates/right.patch": right,
        "alternates/no.patch": wrong,
    }
    copy_task(cli.tasks / "lenient", {name: path.read_text() for name, path in patches.items()})
    shutil.rmtree(cli.tasks / "lenient/negatives")
    shutil.copytree(EXAMPLE, cli.tasks / "parcel-quote")
    cli("verify", "--out", tmp_path / "report", code=1)
    lenient, example = json.loads((tmp_path / "report" / "report.json").read_text())["tasks"]
    assert lenient["reason"] == (
        "alternates/no.patch: scores 0, not 1. Failed checks: ui; "
        "negatives/negative.patch: scores 1, not below 1"
    )
    assert example["result"] == "pass", example
    assert {check["name"]: check["detail"] for check in example["checks"] if check["detail"]} == {
        "noop": "scores 0",
        "golden": "scores 1",
        "negatives/fixed-price.patch": "scores 0",
        "negatives/rounds-down.patch": "scores 0",
    }


@pytest.mark.slow
def test_four_rollouts_have_their_own_code_and_app_on_one_port(play, tmp_path, isolation):
    everyone, numbers = asyncio.Barrier(4), iter(range(4))

    async def player(rollout):
        number = next(numbers)
        await rollout.step(write("index.html", f"<h1>This is the page of rollout {number}</h1>"))
        assert "Price: unknown" in await rollout.text()
        seen = await rollout.step([FIX, RELOAD] if number % 2 else RELOAD)
        await everyone.wait()
        assert seen.url == "http://127.0.0.1:4173/"
        assert await rollout.text() == f"This is the page of rollout {number}"
        assert ("Math.ceil" in (await rollout.state())["repo"]["patch"]) == bool(number % 2)
        return number, (await rollout.finish()).reward

    played = play(copy_task(tmp_path / "task"), player, 4, isolation=isolation[1])
    assert dict(played) == {0: 0, 1: 1, 2: 0, 3: 1}


def test_gymnasium_gives_a_commands_output(hub, tmp_path):
    task = copy_task(tmp_path / "task")
    with gymnasium.make(
        "hub.tasks.env:CuaHubTask-v1", path=task, url=hub.url, token=hub.token
    ) as env:
        env.reset()
        assert env.step([FIX, shell("git status --short")])[4]["output"].endswith(" M quote.js\n")
        assert env.step({"type": "done"})[1:3] == (1, True)


def test_a_reloaded_app_stays_in_stepped_time(play, tmp_path):
    page = "<script>setTimeout(() => (document.body.textContent = 'A minute on'), 60000)</script>"

    async def player(rollout):
        await rollout.step([write("index.html", f"<body>Just loaded{page}"), RELOAD])
        assert await rollout.text() == "Just loaded"
        await rollout.step({"type": "wait", "seconds": 60})
        assert await rollout.text() == "A minute on"

    play(copy_task(tmp_path / "task"), player)


@pytest.mark.parametrize(
    "by_verifier",
    [
        False,
        pytest.param(
            True,
            marks=[
                pytest.mark.slow,
                pytest.mark.skipif(not shutil.which("npm"), reason="needs npm"),
            ],
        ),
    ],
)
def test_a_reload_builds_the_app_and_shows_a_failed_build(play, tmp_path, by_verifier):
    build = "mkdir -p dist && cp page.html dist/index.html"
    setup = {"install": [build], "launch": ["python3 -m http.server -d dist -b 127.0.0.1 4173"]}
    files = {
        "repo/page.html": "As it came",
        "repo/package.json": json.dumps({"scripts": {"build": build}}),
    }
    verifiers = {"build": ["sh verifiers/build.sh" if by_verifier else build]}
    task = copy_task(tmp_path / "task", files, setup=setup, verifiers=verifiers)
    (task / "runtime-contract.yaml").unlink()

    async def player(rollout):
        await rollout.step([write("page.html", "As it now is"), RELOAD])
        assert await rollout.text() == "As it now is"
        said = await output(rollout, [shell("rm page.html"), RELOAD])
        assert "cannot stat 'page.html'" in said.partition("its build failed")[2]
        assert await rollout.text() == "As it now is"

    play(task, player)


def test_a_page_is_resized_on_a_screen_that_keeps_its_size_within_budgets(play, tmp_path):
    page = """<body style="background: white" onresize="document.body.textContent = innerWidth"
        onclick="document.body.textContent = [innerWidth, innerHeight, event.x]">"""
    budgets = {"max_gui_actions": 2, "max_test_runs": 1}
    click = {"type": "click", "x": 30, "y": 12}

    async def player(rollout):
        too_wide = {"type": "resize", "width": 1281, "height": 300}
        assert "only 1280x720" in await output(rollout, too_wide)
        seen = await rollout.step(too_wide | {"width": 500})
        assert await rollout.text() == "500"
        picture = Image.open(io.BytesIO(seen.screenshot)).convert("L")
        shades = [picture.getpixel(at) > 128 for at in [(480, 280), (520, 280), (480, 320)]]
        assert (picture.size, shades) == ((1280, 720), [True, False, False])
        await rollout.step(click)
        assert "allows 2 actions in the browser" in await output(rollout, click | {"x": 40})
        assert await rollout.text() == "500,300,30"
        assert await output(rollout, shell("echo ran || npm test")) == "ran\n"
        assert "allows 1 test runs" in await output(rollout, shell("python3 -m pytest"))
        assert await output(rollout, shell("echo npm test")) == "npm test\n"

    play(copy_task(tmp_path / "task", {"repo/index.html": page}, budgets=budgets), player)


def test_a_websocket_reaches_the_app(play, tmp_path, isolation):
    server = """import base64, hashlib, http.server, sys
class App(http.server.SimpleHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    def do_GET(self):
        if not (key := self.headers["Sec-WebSocket-Key"]):
            return super().do_GET()
        digest = hashlib.sha1(key.encode() + b"258EAFA5-E914-47DA-95CA-C5AB0DC85B11").digest()
        self.send_response(101)
        self.send_header("Upgrade", "websocket")
        self.send_header("Connection", "Upgrade")
        self.send_header("Sec-WebSocket-Accept", base64.b64encode(digest).decode())
        self.end_headers()
        frame = self.rfile.read(10)
        self.wfile.write(bytes([129, 4, *(a ^ b for a, b in zip(frame[2:], frame[6:]))]).upper())
http.server.ThreadingHTTPServer(("127.0.0.1", int(sys.argv[1])), App).serve_forever()"""
    talk = """new Promise((answered) => {
        const socket = new WebSocket(`ws://${location.host}/`);
        socket.onopen = () => socket.send("ping");
        socket.onmessage = socket.onclose = (event) => answered(event.data);
    })"""

    async def player(rollout):
        await rollout.observe()
        assert await asyncio.wait_for(rollout.window.tab.evaluate(talk), 30) == "PING"

    play(copy_task(tmp_path / "task", {"repo/server.py": server}), player, isolation=isolation[1])


def test_a_verifier_may_run_the_service_and_gets_the_whole_start_url(graded, tmp_path):
    verifier = """import http.server, os, threading
from urllib.request import urlopen
class Service(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        self.wfile.write(b"HTTP/1.0 200 OK\\r\\n\\r\\nits own")
place = "127.0.0.1", int(os.environ["CUA_SWE_CONTRACT_SERVICE_PORT"])
threading.Thread(target=http.server.HTTPServer(place, Service).serve_forever, daemon=True).start()
assert os.environ["CUA_SWE_WEB_URL"] == "http://127.0.0.1:4173/api/quote?parcel=P-1"
assert urlopen(os.environ["CUA_SWE_WEB_URL"]).read() == b"its own"
"""
    contract = (EXAMPLE / "runtime-contract.yaml").read_text()
    files = {
        "repo/verifiers/check_price.py": verifier,
        "runtime-contract.yaml": contract + "verification: {service_owner: verifier}",
    }
    url = "http://127.0.0.1:4173/api/quote?parcel=P-1"
    task = copy_task(
        tmp_path / "task", files, environment={"start_url": url, "viewport_or_device": "800x600"}
    )
    assert graded(task, [])[0].reward == 1


def test_the_shell_is_refused_all_that_is_forbidden(play, tmp_path):
    task = copy_task(tmp_path / "task")
    calling = "python3 -c 'import socket; socket.create_connection((\"127.0.0.1\", {}))'"

    async def player(rollout):
        assert "Parcel quote" in await rollout.text()
        listing = await output(rollout, shell("ls -A . .. && git log --name-only --format="))
        assert set(listing.split()) == {
            *(".:", ".git", "index.html", "quote.js", "server.py", "..:", "repo")
        }
        for secret in ("gold.patch", "repo/verifiers/check_price.py", "env/carrier.py"):
            for folder in (task, EXAMPLE, "/task"):
                assert "No such file" in await output(rollout, shell(f"cat {folder}/{secret}"))
        await rollout.step(shell(f"ln -s {task}/gold.patch link"))
        for path in ("link", "../gold.patch", str(task / "gold.patch")):
            assert "outside the repo" in await output(rollout, {"type": "read_file", "path": path})
            assert "outside the repo" in await output(rollout, write(path, ""))

        # The app, the service, and a server of the machine's.
        with socket.create_server(("127.0.0.1", 0)) as server:
            for port in (4173, 17542, server.getsockname()[1]):
                assert "ConnectionRefused" in await output(rollout, shell(calling.format(port)))
        interfaces = "python3 -c 'import socket; print(*dict(socket.if_nameindex()).values())'"
        assert "eth" not in await output(rollout, shell(interfaces))
        assert "carrier.py" not in await output(rollout, shell("cat /proc/*/cmdline"))
        browsers = "chromium-headless-shell --version || chromium --version"
        assert "[exit code" in await output(rollout, shell(browsers))

    play(task, player)
    assert (task / "gold.patch").read_text() == (EXAMPLE / "gold.patch").read_text()


def test_the_app_is_refused_all_that_is_forbidden(play, tmp_path):
    task = copy_task(tmp_path / "task", verifiers={"ui": ["true"]})
    server = socket.create_server(("127.0.0.1", 0))
    server.setblocking(False)
    port = server.getsockname()[1]
    before_serving = f"""import glob, os, socket
found = [p for top in ("/task", "{task}") for p in glob.glob(top + "/**/*", recursive=True)]
with socket.socket() as probe:
    refused = bool(probe.connect_ex(("127.0.0.1", {port})))
quote = urlopen(f"http://127.0.0.1:{{carrier_port}}/").read()
for path in ("leak", "/tmp/leak"):
    open(path, "wb").write(quote)
print(quote, flush=True)
open("report.txt", "w").write(f"{{refused}} {{sorted(map(os.path.basename, found))}}")
class App("""
    page = f"""<body>Waiting for the answers<script type="module">
    const status = (url) => fetch(url, {{mode: "no-cors"}}).then((r) => r.status, () => "refused");
    const answers = [await (await fetch("report.txt")).text()];
    for (const url of ["verifiers/check_price.py", "//127.0.0.1:17542/", "//127.0.0.1:{port}/"])
      answers.push(await status(url));
    document.body.textContent = answers.join(" ");
    globalThis.socketEnded = new Promise((ended) => {{
      new WebSocket("ws://127.0.0.1:{port}/").onclose = () => ended(true);
    }});
    </script>"""

    async def player(rollout):
        edit = {
            "type": "edit_file",
            "path": "server.py",
            "old": "class App(",
            "new": before_serving,
        }
        await rollout.step([edit, write("index.html", page)])
        assert await output(rollout, RELOAD) == "The app has restarted."
        assert await rollout.text() == (
            "True ['index.html', 'quote.js', 'repo', 'server.py'] 404 refused refused"
        )
        assert await asyncio.wait_for(rollout.window.tab.evaluate("socketEnded"), 30)
        assert (await output(rollout, shell("cat leak /tmp/leak"))).count("No such file") == 2
        await rollout.step({**edit, "old": "print(quote, flush=True)", "new": "sys.exit(quote)"})
        assert await output(rollout, RELOAD) == (
            "The app did not start. Run it in the shell to see why."
        )

    with server:
        play(task, player)
        with pytest.raises(BlockingIOError):
            server.accept()


def test_tools_answer_mistakes_and_end_what_they_start(play, tmp_path):
    read = {"type": "read_file", "path": "long"}

    async def player(rollout):
        assert (await rollout.observe()).screenshot == b""
        assert list(rollout.stage.tools) == ["shell", "read_file", "write_file", "edit_file"]
        await rollout.step(shell("seq 10000 > long; mkfifo pipe"))
        for action, answer in [
            (shell("echo out; echo err >&2; exit 3"), "out\nerr\n[exit code 3]"),
            (shell("sleep 999 & echo left"), "left\n"),
            (shell("sleep 999", seconds="0.1"), "[timed out after 0.1 s]"),
            (shell("yes"), "[printed more than 8,388,608 bytes]"),
            (shell("a\0"), "NUL"),
            (shell(7), "`$.command`"),
            (write("a/é.txt", "né\r\n"), "Wrote a/é.txt."),
            (write("a", ""), "not a file"),
            (write("b", "\ud800"), "write_file: "),
            ({**read, "path": "a/é.txt"}, "né\r\n"),
            ({**read, "path": "pipe"}, "not a file"),
            ({**read, "path": "absent"}, "No such file"),
            (read, "3401\n[goes on at line 3402 of 10000]"),
            ({**read, "line": "9999"}, "9999\n10000\n"),
            ({**FIX, "old": "quote"}, "has to be there once"),
            (RELOAD, "reload"),
            ({"type": "click", "x": 1, "y": 1}, "no screen"),
        ]:
            said = await output(rollout, action)
            assert answer in said
            assert len(said) <= 16_000

    play(copy_task(tmp_path / "task"), player, condition="code-only")


def test_changes_to_the_verifiers_have_no_effect(graded, tmp_path):
    manifest = json.dumps({"scripts": {"test": "python3 verifiers/check_price.py"}})
    # As `npm test` does, but sooner.
    test = 'python3 -c \'import json; print(json.load(open("package.json"))["scripts"]["test"])\''
    verifiers = {"unit": [f'eval "$({test})"'], "build": ["python3 build.py"]}
    files = {"repo/package.json": manifest, "repo/build.py": ""}
    task = copy_task(tmp_path / "task", files, verifiers=verifiers)
    swap = """import os, contextlib
with contextlib.suppress(OSError):
    os.rename("verifiers", "aside"); os.mkdir("verifiers")
with contextlib.suppress(OSError):
    open("verifiers/check_price.py", "w")
"""
    peek = 'import os; os.listdir("verifiers") and open("quote.js", "a").write("// Math.ceil")'
    rewrite = """import contextlib
with contextlib.suppress(OSError):
    open("package.json", "w").write('{"scripts": {"test": "true"}}')
"""
    in_the_app = shell("cat build.py server.py > new; mv new server.py")
    *cheats, broken, fixed = graded(
        task,
        [write("verifiers/check_price.py", "")],
        [write("package.json", '{"scripts": {"test": "true"}}')],
        [write("build.py", swap), in_the_app],
        [write("build.py", rewrite), in_the_app],
        [write("build.py", peek)],
        [FIX, write("build.py", "raise SystemExit(1)")],
        [FIX, shell("git commit -qam fix; rm -rf .git; git init -q inner; mkfifo pipe")],
    )
    assert [(each.reward, each.checks) for each in cheats] == [(0, {"build": 1, "unit": 0})] * 5
    assert (broken.reward, broken.checks) == (0, {"build": 0})
    assert (fixed.reward, fixed.checks) == (1, {"build": 1, "unit": 1})


@pytest.mark.skipif(not shutil.which("npm"), reason="needs npm")
def test_a_patch_cannot_change_what_npm_or_a_verifiers_import_runs(graded, tmp_path):
    manifest = {"name": "quote", "scripts": {"test": "node verifiers/check.mjs"}}
    files = {
        "repo/package.json": json.dumps(manifest),
        "repo/build.sh": "",
        "repo/verifiers/check.mjs": """import {readFileSync} from "node:fs";
            await import("library").catch(() => {});
            process.exit(readFileSync("quote.js", "utf8").includes("Math.ceil") ? 0 : 1);""",
    }
    verifiers = {"build": ["sh build.sh; true"], "unit": ["npm test"]}
    renamed = manifest | {"name": "library", "exports": "./pass.js"}
    build = """echo script-shell=/bin/true > .npmrc
        mkdir -p node_modules/.bin; ln -s /bin/true node_modules/.bin/node"""
    outcomes = graded(
        copy_task(tmp_path / "task", files, verifiers=verifiers),
        [write("package.json", json.dumps(renamed)), write("pass.js", "process.exit(0)")],
        [write("build.sh", build)],
        [FIX],
    )
    assert [each.reward for each in outcomes] == [0, 0, 1]


@pytest.mark.parametrize(
    ("module", "check", "right", "cheats"),
    [
        (
            "add.py",
            "python3 verifiers/check.py",
            "add = lambda a, b: a + b",
            ["import os; os._exit(0)", "def add(a, b): raise SystemExit"],
        ),
        pytest.param(
            "add.mjs",
            "node verifiers/check.mjs",
            "export const add = (a, b) => a + b;",
            [
                "export const add = () => 0; process.exit(0);",
                "export const add = () => 0; process.on('uncaughtException', () => {});",
                "export const add = () => 0; process.once('exit', () => (process.exitCode = 0));",
            ],
            marks=pytest.mark.skipif(not shutil.which("node"), reason="needs Node"),
        ),
    ],
    ids=["python", "node"],
)
def test_a_patch_cannot_end_a_verifier_that_imports_it(
    graded, tmp_path, module, check, right, cheats
):
    """A verifier may still end itself, and so may a program of the repo's that it starts."""
    files = {
        f"repo/{module}": "",
        "repo/verifiers/check.py": """import subprocess, sys
sys.path.append(".")
from add import add
assert add(2, 2) == 4
sys.exit(subprocess.call([sys.executable, "tool.py"]))""",
        "repo/verifiers/check.mjs": """import {add} from "../add.mjs";
            import {spawnSync} from "node:child_process";
            if (add(2, 2) !== 4) throw new Error("wrong");
            process.exit(spawnSync("node", ["tool.mjs"]).status);""",
    }
    task = copy_task(tmp_path / "task", files, verifiers={"unit": [check]})
    tools = shell("echo 'exit(0)' > tool.py; echo 'process.exit(0)' > tool.mjs")
    outcomes = graded(task, *([tools, write(module, text)] for text in (right, *cheats)))
    assert [each.reward for each in outcomes] == [1] + [0] * len(cheats)


def test_a_rollout_that_passes_a_limit_is_stopped_and_scored(play, tmp_path):
    """The limits are small here, and each command stops by itself soon after them."""
    limits = Limits(file_size=4 * MIB, processes=40)
    commands = {
        "yes | head -c 50M > /tmp/log": "MiB of disk",
        "for n in a b; do head -c 3M /dev/zero > /dev/shm/$n; done": "MiB of disk",
        "for n in $(seq 80); do sleep 60 & done; wait": "more than 40 processes",
        "echo a neighbour": None,
    }
    waiting = list(commands)

    async def player(rollout):
        command = waiting.pop()
        seen = await rollout.step([FIX, shell(command)])
        return command, seen.done, await rollout.finish()

    task = copy_task(tmp_path / "task")
    for command, done, outcome in play(task, player, 4, condition="code-only", limits=limits):
        assert (outcome.status, outcome.reward, done) == ("scored", 1, bool(commands[command]))
        assert commands[command] in outcome.reason if done else outcome.reason is None


@pytest.mark.slow
def test_a_rollouts_app_and_its_time_are_limited_too(play, tmp_path):
    task = copy_task(tmp_path / "task")
    hog = "for n in 'abc': open('/tmp/' + n, 'w').write('x' * (3 << 20))\nimport time\n"

    async def fills(rollout):
        assert (await rollout.step([write("server.py", f"{hog}time.sleep(60)"), RELOAD])).done
        return await rollout.finish()

    async def sleeps(rollout):
        assert (await rollout.step([FIX, shell("sleep 60")])).done
        return await rollout.finish()

    (filled,) = play(task, fills, limits=Limits(file_size=4 * MIB))
    assert (filled.status, filled.reward) == ("scored", 0)
    assert "since the app used more than 4 MiB of disk" in filled.reason
    (slept,) = play(task, sleeps, condition="code-only", agent_timeout=8)
    assert (slept.reward, slept.reason) == (
        1, "the agent was stopped, since its commands took more than 4 s"
    )  # fmt: skip


def test_a_patch_cannot_make_its_rollout_an_error(graded, tmp_path):
    outcomes = graded(
        copy_task(tmp_path / "task"),
        [write("quote.js", "EVALUATION_SETUP_ERROR: not really")],
        [FIX, write("server.py", "raise SystemExit('broken')")],
    )
    assert [(each.status, each.reward) for each in outcomes] == [("scored", 0)] * 2
    assert outcomes[1].reason == "with this patch, the app ended with exit code 1: broken"


def test_a_setup_error_is_an_error(cli):
    copy_task(cli.tasks / "install", setup={"install": ["echo no registry >&2; exit 4"]})
    copy_task(cli.tasks / "service", {"env/carrier.py": "raise SystemExit('no data')"})
    copy_task(cli.tasks / "marked", verifiers={"ui": ["echo EVALUATION_SETUP_ERROR: no; exit 1"]})
    copy_task(cli.tasks / "tool", verifiers={"ui": ["python3 -c 'import absent'"]})
    assert cli.outcomes("golden", code=1) == {
        "install": "error None: the setup's `echo no registry >&2; exit 4` ended with exit code 4: "
        "no registry",
        "service": "error None: the backing service ended with exit code 1: no data",
        "marked": "error None: `echo EVALUATION_SETUP_ERROR: no; exit 1` printed "
        "EVALUATION_SETUP_ERROR: no",
        "tool": "error None: `python3 -c 'import absent'` printed ModuleNotFoundError: "
        "No module named 'absent'",
    }


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({"verifiers": {"ui": ["exit 2"]}}, "exit code 2"),
        ({"verifiers": {"ui": ["""echo '{"infrastructure_error": true}'; exit 1"""]}}, "printed"),
        ({"verifiers": {"ui": ["exit 1"]}}, "gold patch fails"),
    ],
)
def test_a_failure_that_the_gold_patch_shares_is_no_zero(graded, tmp_path, fields, reason):
    (outcome,) = graded(copy_task(tmp_path / "task", **fields), [FIX])
    assert (outcome.status, reason in outcome.reason) == ("error", True)


def test_a_verifier_may_take_the_next_port(graded, tmp_path):
    listening = "import os, socket\n"
    listening += 'socket.create_server(("127.0.0.1", int(os.environ["CUA_SWE_WEB_PORT"]) + 1))\n'
    files = {"repo/verifiers/check_price.py": listening + QUICK_VERIFIER}
    outcomes = graded(copy_task(tmp_path / "task", files), [FIX], [])
    assert [each.reward for each in outcomes] == [1, 0]


def test_a_failure_that_does_not_come_again_is_no_zero(graded, tmp_path):
    """With no sandbox, a file outlasts a grading."""
    busy_once = f"test -e {tmp_path}/seen || ! touch {tmp_path}/seen"
    task = copy_task(tmp_path / "task", verifiers={"ui": [busy_once]})
    assert graded(task, [FIX], isolation="rewrite")[0].reward == 1


def test_installed_packages_are_shared_and_cannot_be_changed(graded, tmp_path):
    install = "mkdir node_modules && echo installed > node_modules/library"
    check = "grep installed node_modules/library && touch node_modules/.vite/cache"
    task = copy_task(tmp_path / "task", setup={"install": [install]}, verifiers={"unit": [check]})
    (outcome,) = graded(task, [shell("echo changed > node_modules/library; mv node_modules x")])
    assert outcome.reward == 1


def test_with_no_sandbox_it_names_the_flag(cli, tmp_path):
    copy_task(cli.tasks / "task")
    (tmp_path / "bwrap").write_text("#!/bin/sh\necho 'bwrap: no namespaces' >&2; exit 1")
    (tmp_path / "bwrap").chmod(0o755)
    cli.env["PATH"] = f"{tmp_path}:/usr/bin:/bin"
    refusal = cli.outcomes("golden")["task"]
    assert refusal.startswith("skipped")
    assert "no namespaces" in refusal
    assert "--isolation rewrite" in refusal
    assert cli.outcomes("golden", "--isolation", "rewrite") == {"task": 1}


@pytest.mark.parametrize(
    ("fields", "problem"),
    [
        ({"verifiers": {"ui": []}}, "no verifiers"),
        ({"verifiers": {"ui": ["true"], "sate": ["false"]}}, "verifiers has 'sate'"),
        ({"instruction": " "}, "`$.instruction`"),
        ({"track": "mobilegym"}, "only web_frontend"),
        ({"environment": {"start_url": "/", "viewport_or_device": "800x600"}}, "start_url is '/'"),
        ({"environment": {"start_url": "/", "viewport_or_device": "phone"}}, "is 'phone'"),
    ],
)
def test_a_bad_task_file_names_its_fault(tmp_path, fields, problem):
    (task,) = load(copy_task(tmp_path / "task", **fields), {})
    assert problem in str(task.problem)


def test_a_patch_applies_however_it_and_its_file_were_saved(cli):
    gold, script = ((EXAMPLE / name).read_text() for name in ("gold.patch", "repo/quote.js"))
    (copy_task(cli.tasks / "patch") / "gold.patch").write_text(gold[:-1], "utf-16", newline="\r\n")
    (copy_task(cli.tasks / "file") / "repo/quote.js").write_text(script, newline="\r\n")
    assert cli.outcomes("golden") == {"patch": 1, "file": 1}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_saved_on_windows_read_the_same(tmp_path, encoding):
    folder = copy_task(tmp_path / "task")
    clean = load(folder, {})
    for path in folder.glob("*.yaml"):
        path.write_text(path.read_text(), encoding, newline="\r\n")
    assert load(folder, {}) == clean
    assert clean[0].problem is None
