"""Sessions as the plain JSON files of CUA-Gym-Hub's servers: their names, and finding them."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from difflib import get_close_matches
from pathlib import Path

from hub.catalog import app_name
from hub.errors import BadInput
from hub.state.actions import ACTIONS, POST_KEYS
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
# The keys of the API's replies, with the one that holds the state first.
_REPLIES = {
    "/go": ("current_state", "initial_state", "state_diff"),
    "/state": ("stored_state", "has_custom_state", "sid"),
    "/post": ("state", "success", "sid", "message"),
}
_BASELINE = re.compile(r"(.+)\.initial", re.IGNORECASE)
# With what a file manager adds to the name of a copy.
_LAST_WORD = re.compile(r"(.+?)([._ -])([a-z]+)(?:_state| copy| ?\(\d+\))?", re.IGNORECASE)


@dataclass
class PlainSession:
    baseline: Path | None = None
    current: Path | None = None
    uploads: dict[str, Path] = field(default_factory=dict)

    def states(self) -> tuple[bytes | None, bytes | None]:
        """The baseline and the current state. One alone stands for both."""
        paths = [path for path in (self.baseline, self.current) if path]
        if len(paths) == 2:
            return _state(paths[0], _read(paths[0])), _state(paths[1], _read(paths[1]))
        if not paths:
            return None, None
        members = _read(path := paths[0])
        for pair in _PAIRS:
            if members.keys() - {"state_diff"} == set(pair):
                both = [
                    require_object(members[name], f"{name} in {path}")
                    for name in pair
                    if members[name] != b"null"
                ]
                return (both[0], both[-1]) if both else (None, None)
        if "state" in members and members.keys() <= {"state", "merge"}:
            raise BadInput(
                f'{path} looks like the body of a /post: keep only the value of its "state". '
                "If it is the state, give the session both an .initial.json and a .json"
            )
        return (state := _state(path, members)), state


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
    if is_one_app and (found := _sessions_of(folder, known_apps)):
        return found
    found = {}
    for folder in _visible(root):
        sessions = _sessions_of(folder, known_apps) if folder.is_dir() else {}
        if twice := found.keys() & sessions.keys():
            raise BadInput(f"{min(twice)} is both in {folder} and in another folder: remove one")
        found |= sessions
    return found


def _is_project(folder: Path) -> bool:
    """An app's source or bundle, whose own JSON files are no sessions."""
    return (folder / STATES).exists() or _has_bundle(folder)


def _has_bundle(folder: Path) -> bool:
    """The hub can mount it, under whatever name it has."""
    return (folder / "dist").exists() or (folder / "index.html").exists()


def _sessions_of(folder: Path, known_apps: set[str]) -> dict[Key, PlainSession]:
    found: dict[str, PlainSession] = {}
    for sid, is_baseline, path in _state_files(folder):
        session = found.setdefault(sid, PlainSession())
        if other := session.baseline if is_baseline else session.current:
            raise BadInput(f"{other} and {path.name} are the same state of one session: remove one")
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
    is_doubtful = found and app not in known_apps and not _has_bundle(folder)
    if is_doubtful and (meant := _near(app, known_apps)):
        raise BadInput(
            f"{folder} is named after no known app: did you mean {meant}? "
            "Rename it, or make the app known with --apps or --catalog"
        )
    return {Key("", app, sid): session for sid, session in found.items()}


def _state_files(folder: Path) -> Iterator[tuple[str, bool, Path]]:
    """Each file's sid, whether it is a baseline, and its path."""
    for path in sorted(folder.iterdir()):
        if path.name.lower() in (f"{SHARED_STEM}.json", f"{SHARED_STEM}.initial.json"):
            yield "", ".initial" in path.name.lower(), path
        elif path.is_dir() and path.name != STATES and _near(path.name.lower(), [STATES], 0.9):
            raise BadInput(f"{path} would be left out: name it {STATES}")
    home = folder / STATES if _is_project(folder) else folder
    paths = [path for path in _visible(home) if path.suffix.lower() == ".json"]
    stems = {path.stem for path in paths}
    with_baseline = {named[1] for stem in stems if (named := _BASELINE.fullmatch(stem))}
    for path in paths:
        sid = _owner(path, stems, with_baseline)
        yield text_of(str(home), sid), sid != path.stem, path


def _owner(path: Path, stems: set[str], with_baseline: set[str]) -> str:
    """The stem of the session whose baseline this is; else the file's own."""
    if named := _BASELINE.fullmatch(path.stem):
        return named[1]
    parts = _LAST_WORD.fullmatch(path.stem)
    if parts is None or path.stem in with_baseline:
        return path.stem
    owner, separator, word = parts.groups()
    lacks_baseline = owner in stems and owner not in with_baseline
    # One server writes <sid>_initial.json, which could also be a sid of its own.
    if lacks_baseline and f"{separator}{word.lower()}" == "_initial":
        return owner
    if (lacks_baseline or separator == ".") and _near(word.lower(), ["initial", "init"]):
        raise BadInput(
            f"{path} looks like a baseline: name it {owner}.initial.json. "
            f"If it is a session of its own, copy it to {path.stem}.initial.json"
        )
    return path.stem


def _near(name: str, names: Iterable[str], likeness: float = 0.8) -> str | None:
    return next(iter(get_close_matches(name, names, 1, likeness)), None)


def _state(path: Path, members: dict[str, bytes]) -> bytes:
    """Refuses a saved request or reply, in which the state is only one member."""
    action = members.get("action", b"").strip(b'"').decode()
    if action in ACTIONS and members.keys() <= POST_KEYS | {"sid"}:
        raise BadInput(f'{path} is the body of a /post: keep only the value of its "state"')
    for route, (name, *others) in _REPLIES.items():
        if members.keys() == {name, *others}:
            raise BadInput(f'{path} is a reply of {route}: keep only the value of its "{name}"')
    return join(members)


def _is_note(path: Path) -> bool:
    return path.name.startswith("~") and path.suffix == ".name"


def _visible(folder: Path) -> list[Path]:
    """Without hidden files, such as the ._* that macOS adds to an archive."""
    paths = folder.iterdir() if folder.is_dir() else ()
    return sorted(path for path in paths if not path.name.startswith((".", "__MACOSX")))


def _read(path: Path) -> dict[str, bytes]:
    return read_members(path.read_bytes(), str(path))
