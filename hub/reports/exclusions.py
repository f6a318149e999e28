"""The list of tasks to leave out, which `verify` writes and `--exclude` reads."""

from collections.abc import Mapping
from pathlib import Path

from hub.textfile import read_text

_HEADER = "# cua-hub exclusion list, version 1: a task's id, a tab, and why"


def write_exclusions(reasons: Mapping[str, str], path: Path) -> None:
    lines = [f"{task}\t{' '.join(reason.split())}" for task, reason in reasons.items()]
    path.write_text("\n".join([_HEADER, *lines, ""]), encoding="utf-8", errors="replace")


def read_exclusions(path: Path) -> frozenset[str]:
    ids = (line.strip().partition("\t")[0].strip() for line in read_text(path).split("\n"))
    return frozenset(each for each in ids if each and not each.startswith("# "))
