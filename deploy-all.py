#!/usr/bin/env python3
"""Install cua-hub, start it, write .env.cua-gym and print the apps' URLs.

Any other flag goes to `cua-hub serve`, for example: --apps ../CUA-Gym-Hub/websites --port 8700
"""

# Only the standard library, and no syntax that an old Python would refuse before it can say so.
from __future__ import annotations

import argparse
import contextlib
import hashlib
import json
import os
import signal
import subprocess
import sys
import time
import urllib.request
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / "bin" / "python"
STAMP = VENV / "cua-hub.installed"
ENV_FILE = ROOT / ".env.cua-gym"
START_SECONDS = 120
STOP_SECONDS = 60


def parse() -> tuple[argparse.Namespace, list[str]]:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter, allow_abbrev=False
    )
    parser.add_argument("--skip-install", action="store_true", help="use the environment as it is")
    parser.add_argument("--skip-build", action="store_true", help="use the built-in apps as built")
    parser.add_argument("--no-attach", action="store_true", help="leave the hub in the background")
    parser.add_argument("--stop", action="store_true", help="end the hub on the state folder")
    parser.add_argument("--rollout", action="store_true", help="set up, and score one rollout")
    options, serve_flags = parser.parse_known_args()

    # These flags of `serve` matter here too.
    shared = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    shared.add_argument("--apps", action="append", default=[])
    shared.add_argument("--catalog", action="append", default=[])
    shared.add_argument("--public-url", default=os.environ.get("CUA_HUB_PUBLIC_URL", "").strip())
    state_dir = os.environ.get("CUA_HUB_STATE_DIR", "").strip() or ROOT / ".mock-states"
    shared.add_argument("--state-dir", type=Path, default=state_dir)
    shared.parse_known_args(serve_flags, options)
    options.state_dir = Path(os.path.expanduser(options.state_dir))
    return options, [*serve_flags, f"--state-dir={options.state_dir}"]


def run(command: list[Any], advice: str) -> None:
    if subprocess.run(command, check=False).returncode:
        sys.exit(f"Failed: {' '.join(map(str, command))}\n{advice}")


def install() -> None:
    wanted = hashlib.sha256(bytes(ROOT) + (ROOT / "pyproject.toml").read_bytes()).hexdigest()
    if PYTHON.exists() and STAMP.is_file() and STAMP.read_text() == wanted:
        return
    print(f"Installing into {VENV}", flush=True)
    if not (PYTHON.exists() and (VENV / "bin" / "pip").exists()):
        run([sys.executable, "-m", "venv", VENV], "On Debian or Ubuntu, install python3-venv.")
    pip = [PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    run([*pip, "--editable", f"{ROOT}[playwright,redis]"], "pip names the cause above.")
    STAMP.write_text(wanted)


def hub_command(*arguments: str) -> list[str]:
    return [str(PYTHON) if PYTHON.exists() else sys.executable, "-m", "hub", *arguments]


def running_hub(state_dir: Path) -> dict[str, Any] | None:
    """The hub's record of itself, unless that process is gone and its id perhaps reused."""
    try:
        record: dict[str, Any] = json.loads((state_dir / "hub.json").read_bytes())
    except (OSError, ValueError):
        return None
    words = process_words(record["pid"])
    return record if "serve" in words and any(w.endswith("hub") for w in words) else None


def process_words(pid: int) -> list[str]:
    """The command line of a process; nothing once it has ended."""
    if Path("/proc/self").exists():
        with contextlib.suppress(OSError):
            return os.fsdecode(Path(f"/proc/{pid}/cmdline").read_bytes()).split("\0")
        return []
    listing = ["ps", "-ww", "-o", "command=", "-p", str(pid)]
    return subprocess.run(listing, capture_output=True, text=True, check=False).stdout.split()


def stop(state_dir: Path) -> None:
    record = running_hub(state_dir)
    if record is None:
        print(f"No hub is running on {state_dir}.")
        return
    os.kill(record["pid"], signal.SIGTERM)
    deadline = time.monotonic() + STOP_SECONDS
    while "serve" in process_words(record["pid"]):
        if time.monotonic() > deadline:
            sys.exit(f"The hub (process {record['pid']}) has not ended after {STOP_SECONDS} s.")
        time.sleep(0.05)
    print("Stopped the hub.")


def wait_for_apps(hub: subprocess.Popen[bytes], state_dir: Path) -> tuple[str, list[Any]] | None:
    """The hub's URL and its apps; None if it ends instead."""
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    deadline = time.monotonic() + START_SECONDS
    while hub.poll() is None:
        if time.monotonic() > deadline:
            sys.exit(f"The hub did not answer within {START_SECONDS} s.")
        if (record := running_hub(state_dir)) and record["pid"] == hub.pid:
            listing = f"{record['url']}/_hub/apps"
            with contextlib.suppress(OSError), direct.open(listing, timeout=10) as reply:
                return record["url"], json.load(reply)["apps"]
        time.sleep(0.05)
    return None


def app_flags(options: argparse.Namespace) -> list[str]:
    flags = [f"--{name}={path}" for name in ("apps", "catalog") for path in getattr(options, name)]
    return [*flags, f"--state-dir={options.state_dir}"]


def announce(url: str, apps: list[Any], options: argparse.Namespace) -> None:
    url = (options.public_url or url).rstrip("/")
    command = hub_command("env", f"--url={url}", *app_flags(options))
    variables = subprocess.run(command, stdout=subprocess.PIPE, check=False)
    if variables.returncode:
        sys.exit(f"Could not write {ENV_FILE}.")
    ENV_FILE.write_bytes(variables.stdout)

    shown = [app["name"] for app in apps if app["kind"] != "missing"]
    print()
    for name in shown:
        print(f"  {name:<20} {url}/{name}/")
    if missing := len(apps) - len(shown):
        print(f"\n{missing} more answer the state API only: mount their bundles with --apps DIR.")
    print(f"\nAll apps:  {url}/\nVariables: {ENV_FILE}", flush=True)


def capture_defaults(apps: list[Any], options: argparse.Namespace) -> None:
    """In the background, since it takes a page load for each app."""
    missing = [app for app in apps if app["kind"] != "missing" and not app["has_default"]]
    if not missing:
        return
    log = options.state_dir / "capture.log"
    print(f"Capturing the default state of {len(missing)} of the apps: see {log}", flush=True)
    start(hub_command("defaults", "capture", f"--state-dir={options.state_dir}"), log)


def start(command: list[str], log: Path | None) -> subprocess.Popen[bytes]:
    """With a log, the process outlives this one and its terminal."""
    if log is None:
        return subprocess.Popen(command)
    try:
        log.parent.mkdir(parents=True, exist_ok=True)
        # The hub's log holds the dashboard's URL, and so the admin token.
        output = os.open(log, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600)
    except OSError as error:
        sys.exit(f"Cannot write {log}: {error.strerror}. Choose another --state-dir.")
    with open(output, "wb") as file:
        return subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=file, stderr=file, start_new_session=True
        )


def serve(options: argparse.Namespace, serve_flags: list[str]) -> int:
    log = options.state_dir / "hub.log" if options.no_attach else None
    hub = start(hub_command("serve", *serve_flags), log)
    try:
        started = wait_for_apps(hub, options.state_dir)
        if started is None:
            sys.exit(log.read_text(errors="replace").strip() if log else hub.returncode)
        announce(*started, options)
        capture_defaults(started[1], options)
        if log is None:
            return hub.wait()
        print(f"Log, with the dashboard's URL: {log}\nEnd it with --stop.")
        return 0
    except BaseException as error:
        hub.terminate()
        hub.wait()
        if isinstance(error, KeyboardInterrupt):
            return 0
        raise


def first_rollout() -> int:
    # The built-in tasks need no sandbox, so they run even where the doctor cannot supply one.
    subprocess.run(hub_command("doctor", "--fix"), check=False)
    task = ("builtin:examples", "--id=food-order-pizza", "--agent=oracle")
    out = (f"--out={ROOT / 'first-run.jsonl'}", "--overwrite")
    return subprocess.run(hub_command("tasks", "run", *task, *out), check=False).returncode


def main() -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(f"cua-hub needs Python 3.11 or later; this is {sys.version.split()[0]}.")
    if os.name != "posix":
        sys.exit("This script needs Linux, macOS or WSL.")
    options, serve_flags = parse()
    if options.stop:
        stop(options.state_dir)
        return 0
    if not options.rollout and (record := running_hub(options.state_dir)):
        sys.exit(f"A hub is already running at {record['url']}: end it with --stop.")
    if not options.skip_install:
        install()
    if not options.skip_build:
        build = [sys.executable, ROOT / "scripts" / "build-apps", "--stale"]
        run(build, "Add --skip-build to serve the last build.")
    # Without this, --skip-install would run whichever copy the interpreter has installed.
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [str(ROOT), os.getenv("PYTHONPATH")]))
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    return first_rollout() if options.rollout else serve(options, serve_flags)


if __name__ == "__main__":
    sys.exit(main())
