"""A run's folder of traces. It may keep only some of them, so as not to fill the disk."""

import hashlib
import json
import shutil
import threading
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from hub.errors import BadInput
from hub.pages import render, write_page
from hub.reports.results import Row, trace_folder
from hub.status import Status, is_solved
from hub.tasks.engine.traces.atif import as_atif
from hub.tasks.engine.traces.marks import marked_steps
from hub.tasks.engine.traces.trace import Trace

#: A list of siblings is written again with each of them, so a long run has several.
_SIBLINGS_IN_A_LIST = 128

Label = int | str


class _Sibling(NamedTuple):
    status: Status
    reward: float | None
    is_kept: bool


class TraceFolder:
    """Each trace is at TASK/LABEL, where the label is a rollout's number or a check's name."""

    def __init__(
        self, root: Path, which: str | float, *, index: str | None, earlier: Iterable[Row] = ()
    ) -> None:
        """`which` is all, failures, none, or a share from 0 to 1, which picks by task and label.

        `index` is the page that lists the traces, from `root`. With none, they link to nothing.
        """
        self._root, self._which, self._index = root, which, index
        self._siblings: dict[Path, dict[Label, _Sibling]] = defaultdict(dict)
        self._lock = threading.Lock()
        for row in earlier:
            is_kept = (root / trace_folder(row.task, row.rollout)).is_dir()
            listed = self._siblings[_list_of(row.task, row.rollout)]
            listed[row.rollout] = _Sibling(row.status, row.reward, is_kept)

    def keep(
        self, trace: Trace, label: Label, *, failed: bool | None = None, name: str | None = None
    ) -> None:
        """Sets `trace.folder` if it is kept. By default, any reward but 1 has `failed`.

        `name` is for its folder, where the label may not be its alone.
        """
        folder = self._root / trace_folder(trace.task, name or label)
        trace.rollout = label if isinstance(label, int) else None
        failed = not is_solved(trace.reward) if failed is None else failed
        try:
            if self._wants(trace, label, failed):
                index = self._index and f"../../{self._index}"
                siblings = index and f"../{_list_of(trace.task, label).name}#{folder.name}"
                write_trace(trace, folder, index=index, siblings=siblings)
                trace.folder = folder
            else:
                # An earlier run's trace would be taken for this rollout's.
                shutil.rmtree(folder, ignore_errors=True)
            if self._index:
                self._list(trace, label)
        except OSError as error:
            raise BadInput(f"cannot write a trace into {folder}: {error.strerror}") from None

    def _wants(self, trace: Trace, label: Label, failed: bool) -> bool:
        if trace.status == "skipped":
            return False
        if isinstance(self._which, str):
            return self._which == "all" or (self._which == "failures" and failed)
        # By name, so that two runs keep the same rollouts, and can be compared.
        name = trace_folder(trace.task, label).as_posix().encode()
        return int.from_bytes(hashlib.sha256(name).digest()[:4]) < self._which * 2**32

    def _list(self, trace: Trace, label: Label) -> None:
        """Traces show this page in a frame, since their later siblings were unknown to them."""
        page = _list_of(trace.task, label)
        with self._lock:
            listed = self._siblings[page]
            listed[label] = _Sibling(trace.status, trace.reward, trace.folder is not None)
            if any(each.is_kept for each in listed.values()):
                labels = sorted(listed, key=lambda each: each if isinstance(each, int) else 0)
                rows = [(n, trace_folder(trace.task, n).name, listed[n]) for n in labels]
                (self._root / page).parent.mkdir(exist_ok=True)
                (self._root / page).write_text(render("siblings.html", siblings=rows), "utf-8")


def write_trace(
    trace: Trace, folder: Path, *, index: str | None = None, siblings: str | None = None
) -> None:
    """Replace the folder with trace.json, the screenshots, trajectory.json and index.html."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    for name, data in trace.contents().items():
        (folder / name).write_bytes(data)
    (folder / "trajectory.json").write_text(json.dumps(as_atif(trace)) + "\n", encoding="utf-8")
    steps = marked_steps(trace)
    write_page(folder, "trace.html", trace=trace, steps=steps, index=index, siblings=siblings)


def _list_of(task: str, label: Label) -> Path:
    first = label - label % _SIBLINGS_IN_A_LIST if isinstance(label, int) else 0
    return trace_folder(task, label).with_name(f"siblings-{first}.html")
