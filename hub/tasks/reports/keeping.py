"""Which rollouts' traces are written, so that a long run does not fill the disk."""

import hashlib
import shutil
from pathlib import Path

from hub.errors import BadInput
from hub.tasks.reports.trace import Trace
from hub.tasks.reports.views import write_trace


def keep_trace(trace: Trace, folder: Path, which: str | float) -> None:
    """`which` is all, failures, none, or a share from 0 to 1."""
    try:
        if _is_kept(trace, folder, which):
            write_trace(trace, folder)
            trace.folder = folder
        else:
            # An earlier run's trace would be taken for this rollout's.
            shutil.rmtree(folder, ignore_errors=True)
    except OSError as error:
        raise BadInput(f"cannot write a trace into {folder}: {error.strerror}") from None


def _is_kept(trace: Trace, folder: Path, which: str | float) -> bool:
    if trace.outcome.status == "skipped":
        return False
    if isinstance(which, str):
        return which == "all" or (which == "failures" and trace.outcome.reward != 1)
    # By name, so that two runs keep the same rollouts, and can be compared.
    name = f"{folder.parent.name}/{folder.name}".encode()
    return int.from_bytes(hashlib.sha256(name).digest()[:4]) < which * 2**32
