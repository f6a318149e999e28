"""`cua-hub export`: sessions as plain JSON files."""

import asyncio
import shutil
from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import click

from hub.catalog import app_name
from hub.cli import plain_files as plain
from hub.cli.options import settings_options
from hub.errors import BadInput, Conflict, Damaged, NotFound, Unavailable
from hub.settings import Settings
from hub.store.base import Key, Store
from hub.store.opening import open_store


@click.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.argument("apps", nargs=-1, metavar="[APP]...")
@click.option("--episode", metavar="ID", default="", help="Export this episode's sessions instead.")
@settings_options("state_dir", "store")
def command(folder: Path, apps: tuple[str, ...], episode: str, **options: Any) -> None:
    """Write each session to FOLDER/<app>/<sid>.json and <sid>.initial.json."""
    try:
        if folder.is_dir() and any(folder.iterdir()):
            raise BadInput(f"{folder} is not empty: name a new folder")
        asyncio.run(_export(Settings(**options), folder, set(map(app_name, apps)), episode))
    except OSError as error:
        raise Unavailable(f"cannot export to {folder}: {error}") from None


async def _export(settings: Settings, folder: Path, apps: set[str], episode: str) -> None:
    async with _readable(settings) as store:
        sids = defaultdict(list)
        for key, _ in await store.sessions(episode):
            if not apps or key.app in apps:
                sids[key.app].append(key.sid)
        if missing := apps - sids.keys():
            raise NotFound(f"there are no sessions of {', '.join(sorted(missing))}")
        if episode and not sids:
            raise NotFound(f"there are no sessions in episode {episode!r}")

        count, damaged = 0, []
        for app, name in plain.disk_names(list(sids), plain.PLAIN_NAME).items():
            plain.make_room(folder, app, name)
            for sid, stem in plain.disk_names(sids[app], plain.PLAIN_SID).items():
                try:
                    count += await _write(store, Key(episode, app, sid), folder / name, stem)
                except Damaged as error:
                    damaged.append(str(error))
    click.echo(f"Exported {count} {'session' if count == 1 else 'sessions'} to {folder}")
    if damaged:
        raise Damaged("these were left out:\n" + "\n".join(damaged))


async def _write(store: Store, key: Key, folder: Path, stem: str) -> bool:
    session, uploads = await store.load(key), await store.uploads(key)
    if session is None or not (uploads or session.baseline or session.current):
        return False
    plain.make_room(folder, key.sid, stem)
    for suffix, state in ((".initial.json", session.baseline), (".json", session.current)):
        if state is not None:
            (folder / f"{stem if key.sid else plain.SHARED_STEM}{suffix}").write_bytes(state)

    home = folder / plain.UPLOADS / (stem if key.sid else plain.SHARED_UPLOADS)
    for name, written in plain.disk_names([u.name for u in uploads], plain.PLAIN_NAME).items():
        plain.make_room(home, name, written)
        content = await store.get_upload(key, name)
        if isinstance(content, Path):
            shutil.copyfile(content, home / written)
        elif content is not None:
            (home / written).write_bytes(content)
    return True


@asynccontextmanager
async def _readable(settings: Settings) -> AsyncIterator[Store]:
    """The store, or a copy of it while a hub owns the folder: a log is valid cut anywhere."""
    if settings.store is None and not settings.state_dir.is_dir():
        raise NotFound(f"there is no state folder {settings.state_dir}: name it with --state-dir")
    async with AsyncExitStack() as stack:
        store = open_store(settings)
        try:
            await store.open()
        except Conflict:
            copy = Path(stack.enter_context(TemporaryDirectory()))
            _copy(settings.state_dir, copy)
            store = open_store(replace(settings, state_dir=copy))
            await store.open()
        stack.push_async_callback(store.close)
        yield store


def _copy(source: Path, target: Path) -> None:
    for path in list(source.iterdir()):
        # The hub may remove a session meanwhile.
        with suppress(FileNotFoundError):
            if path.is_dir():
                (target / path.name).mkdir()
                _copy(path, target / path.name)
            else:
                shutil.copyfile(path, target / path.name)
