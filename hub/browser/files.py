"""What a file chooser lists: the files of a rollout's home folder."""

import os
from collections.abc import Collection
from pathlib import Path

_MOST_ENTRIES = 5000


def listed_files(home: Path | None, unlisted: Collection[str]) -> list[str]:
    """Paths from `home`, folders first. A folder's ends with a slash. Links may lead out of it."""
    entries: list[str] = []
    for folder, folders, files in os.walk(home) if home else ():
        for names, ending in ((folders, "/"), (files, "")):
            names[:] = sorted(n for n in names if n[0] != "." and not Path(folder, n).is_symlink())
            entries += [os.path.relpath(Path(folder, name), home) + ending for name in names]
        if len(entries) > _MOST_ENTRIES:
            break
    return [entry for entry in entries[:_MOST_ENTRIES] if entry not in unlisted]
