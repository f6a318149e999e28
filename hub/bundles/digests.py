"""A digest of all that an app serves or runs, so that a run notices any edit of it."""

import hashlib
import os
from contextlib import suppress
from functools import cache
from pathlib import Path

from hub.bundles.sites import Bundle


def digest_of(bundle: Bundle) -> str:
    files = {path.relative_to(bundle.dist): path for path in bundle.dist.rglob("*")}
    beside = [
        bundle.folder / "mock.defaults.json",
        *(bundle.folder.glob("*.py") if bundle.logic_file else ()),
    ]
    files |= {Path("..", path.name): path for path in beside}
    digest = hashlib.sha256()
    for name, path in sorted(files.items()):
        # What cannot be read is not served either.
        with suppress(OSError):
            if path.is_file():
                content = _digest_of_file(path, path.stat().st_ctime_ns)
                digest.update(b"%b\0%b" % (os.fsencode(name), content))
    return digest.hexdigest()[:32]


@cache
def _digest_of_file(path: Path, changed: int) -> bytes:
    """A file is read again only once the time of its last change is another."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()
