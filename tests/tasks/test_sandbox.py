"""A program's limits, a sandbox that lasts, and scripts that are forked from a warm Python."""

import json
import sys
from contextlib import closing

import pytest

from hub.sandbox import Limits, Mount, Sandbox, View
from hub.settings import MIB
from tests.tasks.kit import LAUNCH, SCORE, bundle

# Each hog below stops by itself at a few times these, should its limit fail to stop it.
SMALL = Limits(memory=100 * MIB, processes=30, disk=4 * MIB, file_size=3 * MIB)
HOLD = "python3 -c 'import time; held = b\"x\" * (40 << 20); time.sleep(60)'"
DISK = "used more than 4 MiB of disk"


@pytest.fixture
def sandbox(isolation, tmp_path):
    with closing(Sandbox(isolation[1], tmp_path)) as opened:
        yield opened


@pytest.fixture
def view(tmp_path):
    (work := tmp_path / "work").mkdir()
    return View([Mount(work, "/task", writable=True)], work, tmp_path / "tmp")


@pytest.mark.parametrize(
    ("command", "overran"),
    [
        ("head -c 2M /dev/zero > a; sleep 0.3", None),
        ("for n in a b $TMPDIR/c; do head -c 2M /dev/zero > $n; done", DISK),
        ("seq 2000 | xargs touch", DISK),
        ("exec 3>a 4>b; rm a b; for n in 3 4; do head -c 3M /dev/zero >&$n; done; sleep 60", DISK),
        ("for n in $(seq 60); do (setsid sleep 60 &); done; sleep 60", "more than 30 processes"),
        (f"for n in 1 2 3 4; do {HOLD} & done; wait", "used more than 100 MiB of memory"),
    ],
)
def test_a_limit_is_on_all_that_a_program_starts(sandbox, view, command, overran):
    finished = sandbox.start(["sh", "-c", command], view, limits=SMALL).wait_blocking(60)
    assert finished.exhausted == bool(overran), finished
    assert overran in finished.overran if overran else finished.code == 0


def test_programs_that_share_a_sandbox_outlive_each_other_until_it_closes(bubblewrap, view):
    def run(command, place):
        return sandbox.start(["sh", "-c", command], place).wait_blocking(60)

    with closing(Sandbox("bubblewrap", view.cwd.parent)) as sandbox:
        with sandbox.enclose(view) as shared:
            left = run("while echo tick; do sleep 0.01; done >&2 & echo $!", shared).stdout
            assert run(f"sleep 0.1; kill -0 {left}", shared).code == 0
            assert run(f"kill -0 {left}", view).code == 1
        with pytest.raises(Exception, match="stopped"):
            run("true", shared)


#: What a script can learn of itself and of those before it.
PROBE = """
import builtins, random, requests, signal, tempfile, uuid
status = dict(line.split(":\\t", 1) for line in open("/proc/self/status"))
print(json.dumps({
    "chance": [random.random(), str(uuid.uuid4()), os.urandom(4).hex(), hash("a")],
    "left": [hasattr(requests, "mark"), "colorsys" in sys.modules, os.environ.get("MARK")],
    "descriptors": sorted(os.listdir("/proc/self/fd")),
    "status": {k: v for k, v in status.items() if k.startswith(("Cap", "NoNew", "SigIgn", "Uid"))},
    "main": __name__,
    "time": [time.time(), time.strftime("%H %Z")],
    "streams": [(s.encoding, s.errors, s.write_through) for s in (sys.stdout, sys.stderr)],
    "first": [os.path.basename(sys.argv[0]), sys.path[0] == os.path.dirname(__file__)],
}))
import colorsys
requests.mark = os.environ["MARK"] = "here"
"""


@pytest.mark.skipif(sys.platform != "linux", reason="scripts are forked only on Linux")
def test_a_forked_script_finds_what_a_new_python_would(cli, isolation):
    """With a flag of Python's own, a command is not forked."""
    for name, flags in {"cold": ["-u"], "warm": [], "warm-again": []}.items():
        script = {"type": "download", "files": [{"url": "initial_setup.py", "path": "setup.py"}]}
        run = {"type": "execute", "command": ["python3", *flags, "setup.py"]}
        told = 'print("cua_inside.launcher" in sys.modules, file=sys.stderr)'
        bundle(cli.tasks, name, setup=f"{PROBE}{told}", config=[script, run])
    flags = ("--time", "stepped", "--clock", "2031-01-02T03:00", "--timezone", "Asia/Tokyo")
    assert set(cli.outcomes("golden", *flags, "--seed", 1, "--jobs", 1, *isolation).values()) == {1}
    runs = [cli.trace(name)["scripts"][0] for name in ("cold", "warm", "warm-again")]
    assert [run["stderr"] for run in runs] == ["False\n", "True\n", "True\n"]
    cold, warm, again = (json.loads(run["stdout"]) for run in runs)
    assert warm == again
    # The flag is part of a program's random seed.
    assert cold | {"chance": cold["chance"][3]} == warm | {"chance": warm["chance"][3]}
    assert (warm["left"], warm["time"][1]) == ([False, False, None], "03 JST")


def test_forked_scripts_draw_their_own_random_numbers_and_end_as_python_does(cli, isolation):
    setup = f"""import atexit, random, threading
print(random.random())
unclosed = open("/tmp/unclosed", "w")
unclosed.write("a")
atexit.register(unclosed.write, "c")
threading.Thread(target=lambda: (time.sleep(0.1), unclosed.write("b"))).start()
{LAUNCH}"""
    reward = f'import idna\nassert idna.OWN and open("/tmp/unclosed").read() == "abc"\n{SCORE}'
    for name in "ab":
        bundle(cli.tasks, name, setup=setup, reward=reward, files={"idna.py": "OWN = True"})
    assert cli.outcomes("golden", "--time", "real", *isolation) == {"a": 1, "b": 1}
    assert len({cli.trace(name)["scripts"][0]["stdout"] for name in "ab"}) == 2


def test_a_forked_script_has_no_way_to_the_machines_python(cli, bubblewrap):
    setup = 'assert os.statvfs("/proc/self/exe").f_flag & os.ST_RDONLY\n'
    setup += 'assert len([name for name in os.listdir("/proc") if name.isdigit()]) == 3'
    bundle(cli.tasks, "looks", setup=setup)
    assert cli.outcomes("golden") == {"looks": 1}
