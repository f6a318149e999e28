"""Running a task's own code to learn its variants, before there is a hub or a rollout."""

import json
import shutil
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from hub.errors import BadInput
from hub.sandbox import Isolation, Mount, Sandbox, View
from hub.sandbox.bubblewrap import PACKAGE
from hub.sandbox.view import BUNDLE, LOG, TOOLS
from hub.settings import MIB

_LARGEST_LISTING = 256 * MIB


@dataclass(frozen=True)
class Listing:
    """What a format is given, to load the tasks that it has found."""

    #: The hub's name for each name and alias of an app.
    apps: Mapping[str, str]
    #: The folder or file whose tasks are being loaded.
    root: Path
    isolation: Isolation = "auto"
    #: Whether the tasks came with cua-hub, and so need no sandbox.
    built_in: bool = False
    #: The apps that are usually found at each port.
    ports: Mapping[int, set[str]] = field(default_factory=dict)

    def run(self, files: Mapping[str, Path], argv: Sequence[str]) -> Any:
        """Run a program with no network, and return the JSON that it writes to $CUA_LISTING.

        A copy of the files is in $CUA_BUNDLE.
        """
        with (
            tempfile.TemporaryDirectory(prefix="cua-list-", ignore_cleanup_errors=True) as folder,
            closing(Sandbox(self.isolation, scratch := Path(folder).resolve())) as sandbox,
        ):
            if not self.built_in:
                sandbox.require()
            view = _lay_out(files, scratch, sandbox)
            finished = sandbox.start(argv, view).wait_blocking(sandbox.limits.seconds)
            answer = scratch / "log/listing.json"
            # This process is not in the sandbox, so it follows no link that was left there.
            if finished.code or answer.is_symlink() or not answer.is_file():
                raise BadInput(f"listing its variants {finished.failure}")
            if answer.stat().st_size > _LARGEST_LISTING:
                raise BadInput(f"its variants take more than {_LARGEST_LISTING // MIB} MiB")
            try:
                return json.loads(answer.read_bytes())
            except (ValueError, RecursionError) as error:
                raise BadInput(f"the list of its variants is not JSON: {error}") from None


def _lay_out(files: Mapping[str, Path], scratch: Path, sandbox: Sandbox) -> View:
    places = {"bundle": BUNDLE, "log": LOG, "tools": TOOLS}
    mounts = [Mount(scratch / name, seen, writable=True) for name, seen in places.items()]
    for name in places:
        (scratch / name).mkdir()
    (scratch / "tools/hub").symlink_to(PACKAGE)
    for name, source in files.items():
        (target := scratch / "bundle" / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, target)
    bundle, log, tools = map(sandbox.path_of, mounts)
    env = {"PYTHONPATH": tools, "CUA_BUNDLE": bundle, "CUA_LISTING": f"{log}/listing.json"}
    return View(mounts, cwd=scratch / "log", tmp=scratch / "tmp", env=env)
