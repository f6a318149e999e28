"""The list of tasks to leave out, which `verify` writes and `--exclude` reads."""

import csv
import re
from collections.abc import Mapping
from pathlib import Path

from hub.errors import BadInput
from hub.textfile import read_text

_HEADER = "# cua-hub exclusion list, version 1: a task's id, a tab, and why"
_HEADING = re.compile(r"(task[ _-]?)?id|task", re.IGNORECASE)
#: The csv module refuses a longer field.
_LONGEST_LINE = 100_000


def write_exclusions(reasons: Mapping[str, str], path: Path) -> None:
    lines = [f"{task}\t{' '.join(reason.split())}" for task, reason in reasons.items()]
    path.write_text("\n".join([_HEADER, *lines, ""]), encoding="utf-8", errors="replace")


def read_exclusions(path: Path) -> frozenset[str]:
    """Also as a spreadsheet saves it. Ids are in the first column, or in the one headed `id`."""
    text = read_text(path)
    if "\0" in text:
        raise BadInput(f"{path} is not text: save it as CSV, or with an id on each line")
    lines = [line for line in map(str.strip, text.split("\n")) if line and line[:2] != "# "]
    is_tabbed = all("\t" in line for line in lines if re.search("[,;|]", line))
    ids, column = set[str](), None
    # Line by line, so that a stray quote in a reason cannot swallow the ids after it.
    for line in lines:
        cells = _cells(line, "\t" if is_tabbed else "[,;|]")
        headings = [place for place, cell in enumerate(cells) if _HEADING.fullmatch(cell)]
        if column is None and headings:
            column = headings[0]
        # The whole line may be an id that has a comma.
        ids |= {line.partition("\t")[0].strip(), *cells[column or 0 :][:1]}
    return frozenset(ids - {""})


def _cells(line: str, marks: str) -> list[str]:
    mark = re.search(marks, re.sub('^"[^"]*"', "", line))
    reader = csv.reader(
        [line[:_LONGEST_LINE]], delimiter=mark[0] if mark else "\t", skipinitialspace=True
    )
    # Opened as CSV, one of our own lines has its id and its reason in one cell.
    return [cell.partition("\t")[0].strip() for cell in next(reader)]
