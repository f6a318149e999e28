"""Sessions as the plain JSON files of CUA-Gym-Hub's servers: their names, and finding them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from hub.catalog import app_name
from hub.errors import BadInput
from hub.state.codec import join, read_members, require_object
from hub.store.base import Key
from hub.store.names import file_name, keep_text, text_of

STATES = ".mock-states"
UPLOADS = ".mock-files"
#: The session with no sid: the stem of its states, and the folder of its uploads.
SHARED_STEM = ".mock-state"
SHARED_UPLOADS = "_default"

PLAIN_SID = re.compile(r"[A-Za-z0-9_-]{1,200}")
PLAIN_NAME = re.compile(r"(?![.~@])[^\x00-\x1f/\\%:*?\"<>|\ud800-\udfff]+")

# Some servers keep both states in one file, under these keys.
_PAIRS = (("initial_state", "current_state"), ("initial", "current"))


@dataclass
class PlainSession:
    baseline: Path | None = None
    current: Path | None = None
    uploads: dict[str, Path] = field(default_factory=dict)

    def states(self) -> tuple[bytes | None, bytes | None]:
        """The baseline and the current state. One alone stands for both."""
        if self.current is None:
            baseline = join(_read(self.baseline)) if self.baseline else None
            return baseline, baseline
        members = _read(self.current)
        if self.baseline:
            return join(_read(self.baseline)), join(members)
        for pair in _PAIRS:
            if members.keys() - {"state_diff"} == set(pair):
                both = [
                    require_object(members[name], f"{name} in {self.current}")
                    for name in pair
                    if members[name] != b"null"
                ]
                return (both[0], both[-1]) if both else (None, None)
        return join(members), join(members)


def disk_names(texts: list[str], plain: re.Pattern[str]) -> dict[str, str]:
    """Each text as it is, or encoded if it is odd or differs from another only in case."""
    names, taken = {}, set()
    for text in sorted(texts, key=lambda text: text != text.casefold()):
        is_plain = plain.fullmatch(text) and len(text.encode()) <= 200
        names[text] = text if is_plain and text.casefold() not in taken else file_name(text)
        taken.add(text.casefold())
    return names


def make_room(folder: Path, text: str, name: str) -> None:
    """Make the folder, and note `text` there if `name` is only its hash."""
    folder.mkdir(parents=True, exist_ok=True)
    if name != text:
        keep_text(str(folder), text)


def find_sessions(root: Path, known_apps: set[str]) -> dict[Key, PlainSession]:
    """Those of one app, if `root` is its folder; else those of each folder in `root`."""
    root = root.resolve()
    folder = root.parent if root.name == STATES and any(root.glob("*.json")) else root
    is_one_app = _is_project(folder) or app_name(folder.name) in known_apps
    if is_one_app and (found := _sessions_of(folder)):
        return found
    found = {}
    for folder in _visible(root):
        sessions = _sessions_of(folder) if folder.is_dir() else {}
        if twice := found.keys() & sessions.keys():
            raise BadInput(f"{min(twice)} is both in {folder} and in another folder: remove one")
        found |= sessions
    return found


def _is_project(folder: Path) -> bool:
    """An app's source or bundle, whose own JSON files are no sessions."""
    return any((folder / name).exists() for name in (STATES, "dist", "index.html"))


def _sessions_of(folder: Path) -> dict[Key, PlainSession]:
    found: dict[str, PlainSession] = {}
    for sid, is_baseline, path in _state_files(folder):
        session = found.setdefault(sid, PlainSession())
        if is_baseline:
            session.baseline = path
        else:
            session.current = path
    for uploads in filter(Path.is_dir, _visible(folder / UPLOADS)):
        sid = "" if uploads.name == SHARED_UPLOADS else text_of(str(folder), uploads.name)
        paths = [path for path in _visible(uploads) if path.is_file() and not _is_note(path)]
        # With no shared session, that folder holds only what the app's demo data links.
        if paths and (sid or sid in found):
            names = {text_of(str(uploads), path.name): path for path in paths}
            found.setdefault(sid, PlainSession()).uploads = names
    app = app_name(text_of(str(folder.parent), folder.name))
    return {Key("", app, sid): session for sid, session in found.items()}


def _state_files(folder: Path) -> Iterator[tuple[str, bool, Path]]:
    """Each file's sid, whether it is a baseline, and its path."""
    for suffix in (".json", ".initial.json"):
        if (path := folder / f"{SHARED_STEM}{suffix}").is_file():
            yield "", suffix != ".json", path
    home = folder / STATES if _is_project(folder) else folder
    paths = {path.stem: path for path in _visible(home) if path.suffix.lower() == ".json"}
    for name, path in paths.items():
        stem = name.removesuffix(".initial")
        # One server writes <sid>_initial.json, which could also be a sid of its own.
        owner = name.removesuffix("_initial")
        if owner in paths and not {f"{owner}.initial", f"{name}.initial"} & paths.keys():
            stem = owner if stem == name else stem
        yield text_of(str(home), stem), stem != name, path


def _is_note(path: Path) -> bool:
    return path.name.startswith("~") and path.suffix == ".name"


def _visible(folder: Path) -> list[Path]:
    """Without hidden files, such as the ._* that macOS adds to an archive."""
    paths = folder.iterdir() if folder.is_dir() else ()
    return sorted(path for path in paths if not path.name.startswith((".", "__MACOSX")))


def _read(path: Path) -> dict[str, bytes]:
    return read_members(path.read_bytes(), str(path))
