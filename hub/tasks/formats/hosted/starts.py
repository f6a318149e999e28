"""Which pages a task starts on, going by what its setup seeded and opened."""

from collections.abc import Collection, Iterable
from pathlib import Path
from typing import NamedTuple
from urllib.parse import parse_qs, urlencode, urlsplit

from hub.client import Episode
from hub.errors import Abort
from hub.tasks.rig import Rig

#: Sids by app.
Seeded = dict[str, list[str]]


class Start(NamedTuple):
    app: str
    sid: str
    #: The part of its URL after the episode's.
    path: str


def seeded_sids(rig: Rig, episode: Episode, apps: Iterable[str]) -> Seeded:
    """In the order in which the task names its apps."""
    seeded: Seeded = {rig.app(app): [] for app in apps}
    for session in episode.report(accept_flags="all").sessions:
        if session.rev:
            seeded.setdefault(session.app, []).append(session.sid)
    return {app: sids for app, sids in seeded.items() if sids}


def sid_files(tmp: Path) -> list[Path]:
    """Those in which scripts leave a sid for each other, such as /tmp/task_web_sid."""
    return sorted(file for file in tmp.glob("*sid*") if file.is_file() and not file.is_symlink())


def written_sids(tmp: Path) -> set[str]:
    return {file.read_text(errors="replace").strip() for file in sid_files(tmp)}


def find_starts(
    rig: Rig, episode: Episode, seeded: Seeded, opened: Iterable[str], written: Collection[str]
) -> list[Start]:
    """The pages that the setup opened, then one for each other app that it seeded.

    `opened` are the words that it gave a browser, and `written` the sids that its scripts share.
    """
    # A script may write the URL without its scheme, or as the value of --app.
    base = episode.harness_url.partition("://")[2]
    paths = [word.partition(base)[2] for word in opened if f"{base}/" in word]
    starts = [_start(rig, path, seeded, written) for path in paths]
    for app in seeded:
        if all(start.app != app for start in starts):
            starts.append(_start(rig, f"/{app}/", seeded, written))
    if not starts:
        raise Abort("the setup seeded no app and opened no page")
    return list(dict.fromkeys(starts))


def _start(rig: Rig, path: str, seeded: Seeded, written: Collection[str]) -> Start:
    parts = urlsplit("/" + path.lstrip("/"))
    app = rig.app(parts.path.split("/")[1])
    sids = seeded.get(app, [])
    if named := parse_qs(parts.query).get("sid"):
        if sids and named[0] not in sids:
            raise Abort(f"the setup opens {app} with the sid {named[0]!r}, but seeded another")
        return Start(app, named[0], parts.geturl())
    if len(sids) > 1:
        sids = [sid for sid in sids if sid in written]
        if len(sids) != 1:
            raise Abort(f"the setup seeded several sids of {app}, and opened none of them")
    sid = sids[0] if sids else ""
    query = "&".join(filter(None, (parts.query, sid and urlencode({"sid": sid}))))
    return Start(app, sid, parts._replace(query=query).geturl())
