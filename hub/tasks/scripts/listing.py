"""Running a task's own code to learn its variants, before there is a hub or a rollout.

with listing(root, "auto"):
    found = run_listing(files_of(folder), ["python3", "-m", "some.reader"])
"""

import json
import os
import shutil
import site
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from functools import cached_property
from pathlib import Path
from typing import Any

from hub.errors import BadInput, Unavailable
from hub.settings import MIB
from hub.tasks.model import BUNDLE, HOME, TOOLS
from hub.tasks.scripts.isolation import PRIVATE, Isolation, IsolationMode
from hub.tasks.scripts.process import Limits, Processes

_LARGEST_LISTING = 256 * MIB
_ANSWER = "/cua/log/listing.json"


class _Listing:
    """The sandbox is made when a task first needs it: most kinds of task do not."""

    def __init__(self, root: Path | None, mode: IsolationMode, stack: ExitStack) -> None:
        self.root, self.mode, self._stack = root, mode, stack

    @cached_property
    def isolation(self) -> Isolation:
        return Isolation(self._stack.enter_context(_scratch()), self.mode, None)


_current: ContextVar[_Listing | None] = ContextVar("listing", default=None)


@contextmanager
def listing(root: Path | None, isolation: IsolationMode = "auto") -> Iterator[None]:
    """The tasks that are loaded within it are those under `root`, and share a sandbox's tools."""
    with ExitStack() as stack:
        stack.callback(_current.reset, _current.set(_Listing(root, isolation, stack)))
        yield


def listed_root() -> Path | None:
    """The folder whose tasks are being loaded."""
    current = _current.get()
    return current.root if current else None


def run_listing(
    files: Mapping[str, Path], argv: Sequence[str], *, require_sandbox: bool = False
) -> Any:
    """Run a program among a copy of the files, with no network. It writes JSON to $CUA_LISTING.

    The copy is in $CUA_BUNDLE. With `require_sandbox`, only the user can waive the sandbox.
    """
    if (current := _current.get()) is None:
        with listing(None):
            return run_listing(files, argv, require_sandbox=require_sandbox)
    isolation, limits = current.isolation, Limits()
    if require_sandbox and current.mode == "auto" and not isolation.sandboxed:
        raise Unavailable(
            "this task's code needs a sandbox, and bubblewrap does not work here: "
            "if you trust the task, add --isolation rewrite"
        )
    with _scratch() as root:
        for name in PRIVATE.values():
            (root / name).mkdir()
        for name, source in files.items():
            target = root / PRIVATE[BUNDLE] / name
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, target)
        words = [sys.executable if word in ("python", "python3") else word for word in argv]
        sandbox = [word for word in isolation.confine([], root) if word != "--share-net"]
        finished = Processes(limits).run(
            [*sandbox, *limits.wrap(words)],
            _environment(isolation, root),
            root / PRIVATE[HOME],
            linger=False,
        )
        answer = root / PRIVATE["/cua/log"] / Path(_ANSWER).name
        # This process is not in the sandbox, so it follows no link that was left there.
        if finished.code or answer.is_symlink() or not answer.is_file():
            last = finished.stderr.strip().rpartition("\n")[2][:300]
            cause = finished.overran or f"ended with exit code {finished.code}: {last}"
            raise BadInput(f"listing its variants {cause}".removesuffix(": "))
        if answer.stat().st_size > _LARGEST_LISTING:
            raise BadInput(f"its variants take more than {_LARGEST_LISTING // MIB} MiB")
        try:
            return json.loads(answer.read_bytes())
        except (ValueError, RecursionError) as error:
            raise BadInput(f"the list of its variants is not JSON: {error}") from None


@contextmanager
def _scratch() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="cua-list-", ignore_cleanup_errors=True) as folder:
        yield Path(folder).resolve()


def _environment(isolation: Isolation, root: Path) -> dict[str, str]:
    rewrites = isolation.rewrites(root)
    bundle, tools, log = (rewrites.get(seen, seen) for seen in (BUNDLE, TOOLS, "/cua/log"))
    inherited = dict(os.environ)
    if isolation.sandboxed:
        inherited = {"HOME": HOME, "PATH": "/usr/local/bin:/usr/bin:/bin", "LANG": "C.UTF-8"} | {
            name: value for name, value in inherited.items() if name == "LD_LIBRARY_PATH"
        }
    return inherited | {
        "PYTHONPATH": f"{tools}/lib",
        "PYTHONUSERBASE": site.getuserbase(),
        "PYTHONUTF8": "1",
        "PYTHONDONTWRITEBYTECODE": "1",
        "PYTHONHASHSEED": "0",
        "OPENBLAS_NUM_THREADS": "1",
        "CUA_BUNDLE": bundle,
        "CUA_LISTING": f"{log}/{Path(_ANSWER).name}",
    }
