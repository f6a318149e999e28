"""`cua-hub import`: sessions from plain JSON files."""

import asyncio
import time
from pathlib import Path
from typing import Any

import click

from hub.bundles.sites import Sites
from hub.cli.options import settings_options
from hub.cli.plain_files import PlainSession, find_sessions
from hub.errors import BadInput, Conflict, NotFound
from hub.settings import Settings
from hub.state.report import same_state
from hub.state.session import Session, new_id
from hub.store.base import Key, Outdated, Store
from hub.store.opening import open_store

_FAULTS_SHOWN = 20


@click.command("import")
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--replace", is_flag=True, help="Also write over sessions that hold other states.")
@settings_options("state_dir", "store", "apps", "catalog")
def command(folder: Path, replace: bool, **options: Any) -> None:
    """Read sessions from an export, CUA-Gym-Hub's websites/, or one app's folder in either."""
    try:
        settings = Settings(**options)
        known = _known_apps(settings)
        found = find_sessions(folder, known)
        if not found:
            raise NotFound(
                f"there are no sessions in {folder}: "
                "expected <app>/<sid>.json or <app>/.mock-states/<sid>.json"
            )
        asyncio.run(_import(settings, found, replace=replace))
    except OSError as error:
        raise BadInput(f"cannot read {error.filename}: {error.strerror}") from None
    click.echo(f"Imported {len(found)} {'session' if len(found) == 1 else 'sessions'}")
    if unknown := sorted({key.app for key in found} - known):
        names = ", ".join(unknown)
        click.echo(f"Warning: a hub serves these only if it mounts their apps: {names}", err=True)


def _known_apps(settings: Settings) -> set[str]:
    """Every name under which a hub with these settings would serve an app."""
    return {site.name for site in Sites(settings).all()}


async def _import(settings: Settings, found: dict[Key, PlainSession], *, replace: bool) -> None:
    store = open_store(settings)
    try:
        await store.open()
    except Conflict:
        raise Conflict(f"a hub is running on {settings.state_dir}: stop it, then import") from None
    try:
        # Every file is read twice, so that a bad one stops all, without all being held in memory.
        faults = []
        for key, files in found.items():
            try:
                states = files.states()
            except BadInput as error:
                faults.append(str(error))
                continue
            stored = None if replace else await store.load(key)
            if stored and stored.current and not _holds(stored, *states):
                faults.append(f"{key} holds another state: add --replace to write over it")
        if faults:
            more = [f"and {len(faults) - _FAULTS_SHOWN} more"] * (len(faults) > _FAULTS_SHOWN)
            raise BadInput("\n".join(["nothing was imported:", *faults[:_FAULTS_SHOWN], *more]))
        for key, files in found.items():
            await _write(store, key, files)
    finally:
        await store.close()


async def _write(store: Store, key: Key, files: PlainSession) -> None:
    baseline, current = files.states()
    stored = await store.load(key)
    if stored is None or not _holds(stored, baseline, current):
        session = Session(
            baseline=baseline,
            current=current,
            stamp=new_id(),
            rev=(stored.rev if stored else 0) + (current is not None),
            time=time.time(),
            action="import",
            epoch=new_id(),
            injected=baseline is not None,
            seeded=baseline is not None,
            # Otherwise the next page load would move the baseline over the recorded work.
            settling=same_state(baseline, current),
            private=bool(stored and stored.private),
        )
        try:
            await store.commit(key, stored, session)
        except Outdated:
            raise Conflict(f"a hub changed {key} during the import: run it again") from None
    for name, path in files.uploads.items():
        with path.open("rb") as content:
            await store.put_upload(key, name, content)


def _holds(stored: Session, baseline: bytes | None, current: bytes | None) -> bool:
    """Whether there is nothing to write: the states are the stored ones, or there are none."""
    return current is None or (
        same_state(stored.baseline, baseline) and same_state(stored.current, current)
    )
