"""A hub in a subprocess, and finding the one that is running on a state folder."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from hub.errors import Unavailable

RECORD_VERSION = 1

_RECORD = "hub.json"
_TOKEN = "admin-token"
_START_SECONDS = 120
_STOP_SECONDS = 30
# A private hub must not take on the settings of the user's own.
_SETTING_PREFIXES = ("CUA_HUB_", "CUA_GYM_ADMIN_TOKEN", "CUA_GYM_HARDENED", "CUA_GYM_LEGACY_COMPAT")


@dataclass(frozen=True)
class RunningHub:
    url: str
    token: str = field(repr=False)
    state_dir: Path
    process: "subprocess.Popen[bytes]"
    #: The file that takes the hub's output.
    log: Path


@contextmanager
def launch_hub(
    *flags: str | Path,
    state_dir: Path | None = None,
    env: Mapping[str, str] | None = None,
    cwd: Path | None = None,
) -> Iterator[RunningHub]:
    """Run `cua-hub serve` with these flags, on a free port and by default a temporary folder.

    `env` adds to this process's environment. Paths in `flags` are relative to `cwd`.
    """
    with ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="cua-hub-")))
        folder, log = Path(state_dir or scratch / "state").absolute(), scratch / "hub.log"
        inherited = {k: v for k, v in os.environ.items() if not k.startswith(_SETTING_PREFIXES)}
        serve = ["serve", "--port=0", f"--state-dir={folder}", "--until-stdin-closes", *flags]
        with log.open("wb") as output:
            process = subprocess.Popen(
                [sys.executable, "-m", "hub", *map(str, serve)],
                stdin=subprocess.PIPE,
                stdout=output,
                stderr=output,
                cwd=cwd,
                env=inherited | dict(env or {}),
                # Ctrl-C is for the caller, who may still need the hub to clean up.
                start_new_session=True,
            )
        stack.callback(_stop, process)
        deadline = time.monotonic() + _START_SECONDS
        while (record := _read_record(folder)) is None or record[2] != process.pid:
            if process.poll() is not None or time.monotonic() > deadline:
                cause = log.read_text(errors="replace").strip().removeprefix("Error: ")
                raise Unavailable(f"the hub did not start: {cause or 'it gave no reason'}")
            time.sleep(0.01)
        yield RunningHub(record[0], record[1], folder, process, log)


def find_hub(state_dir: Path) -> tuple[str, str] | None:
    """The URL and admin token of the hub that is running on this folder."""
    if record := _read_record(state_dir):
        with suppress(OSError):
            os.kill(record[2], 0)
            return record[:2]
    return None


def record_hub(state_dir: Path, url: str, token: str, pid: int) -> None:
    """The token goes first, so that whoever sees the record can read it."""
    state_dir.mkdir(parents=True, exist_ok=True)
    record = json.dumps({"version": RECORD_VERSION, "url": url, "pid": pid})
    for name, text in ((_TOKEN, token), (_RECORD, record)):
        # Only the owner can read a temporary file.
        with tempfile.NamedTemporaryFile("w", dir=state_dir, prefix=".", delete=False) as draft:
            draft.write(text + "\n")
        os.replace(draft.name, state_dir / name)


def forget_hub(state_dir: Path, pid: int) -> None:
    if (record := _read_record(state_dir)) and record[2] == pid:
        with suppress(OSError):
            (state_dir / _RECORD).unlink()


def _read_record(state_dir: Path) -> tuple[str, str, int] | None:
    try:
        record = json.loads((state_dir / _RECORD).read_bytes())
        return record["url"], (state_dir / _TOKEN).read_text().strip(), record["pid"]
    except (OSError, ValueError, LookupError, TypeError):
        return None


def _stop(process: "subprocess.Popen[bytes]") -> None:
    with process:
        process.terminate()
        try:
            process.wait(_STOP_SECONDS)
        except subprocess.TimeoutExpired:
            process.kill()
