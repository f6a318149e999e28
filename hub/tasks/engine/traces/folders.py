"""Writing a trace's folder, unless the run keeps only some so as not to fill the disk."""

import hashlib
import json
import shutil
from pathlib import Path

from hub.errors import BadInput
from hub.pages import write_page
from hub.reports.results import trace_folder
from hub.tasks.engine.traces.atif import as_atif
from hub.tasks.engine.traces.marks import marked_steps
from hub.tasks.engine.traces.trace import Trace


def keep_trace(trace: Trace, folder: Path, which: str | float, label: int | str = "") -> None:
    """`which` is all, failures, none, or a share from 0 to 1, which picks by task and `label`."""
    try:
        if _is_kept(trace, label, which):
            write_trace(trace, folder)
            trace.folder = folder
        else:
            # An earlier run's trace would be taken for this rollout's.
            shutil.rmtree(folder, ignore_errors=True)
    except OSError as error:
        raise BadInput(f"cannot write a trace into {folder}: {error.strerror}") from None


def write_trace(trace: Trace, folder: Path) -> None:
    """Replace the folder with trace.json, the screenshots, trajectory.json and index.html."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    for name, data in trace.contents().items():
        (folder / name).write_bytes(data)
    (folder / "trajectory.json").write_text(json.dumps(as_atif(trace)) + "\n", encoding="utf-8")
    # A run's page is two folders up, and a verification's three. An engine's traces have none.
    pages = ("../../index.html", "../../../index.html")
    index = next((page for page in pages if (folder / page).exists()), None)
    write_page(folder, "trace.html", trace=trace, steps=marked_steps(trace), index=index)


def _is_kept(trace: Trace, label: int | str, which: str | float) -> bool:
    if trace.outcome.status == "skipped":
        return False
    if isinstance(which, str):
        return which == "all" or (which == "failures" and trace.outcome.reward != 1)
    # By name, so that two runs keep the same rollouts, and can be compared.
    name = trace_folder(trace.task, label).as_posix().encode()
    return int.from_bytes(hashlib.sha256(name).digest()[:4]) < which * 2**32
