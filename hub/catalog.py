"""What differs from app to app, read from apps/catalog.toml and the user's own catalogs."""

import tomllib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Literal

import msgspec

from hub.errors import BadInput
from hub.textfile import read_text

CATALOG_VERSION = 1
_FIRST_PORT = 8000

_PACKAGE = Path(__file__).parent
#: Holds apps/, schemas/ and static/: the package in a wheel, its parent in a checkout.
RESOURCES = _PACKAGE if (_PACKAGE / "static").is_dir() else _PACKAGE.parent

LegacyDiff = Literal[
    "flat",
    "top_added_modified",
    "top_added_modified_by_presence",
    "top_modified_only",
    "top_added_or_old_new",
    "top_old_new_no_removals",
    "top_old_new",
    "top_from_to",
]
StateReply = Literal[
    "envelope",
    "bare_or_empty",
    "bare_or_empty_keeps_null",
    "bare_or_null",
    "bare_or_404",
    "same_as_go",
    "current_initial",
    "absent",
]


class Legacy(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """How the app's own server answers a harness."""

    diff: LegacyDiff = "flat"
    second_set: Literal["keeps_baseline", "replaces_baseline"] = "replaces_baseline"
    reset: Literal["restores", "deletes", "deletes_current"] = "restores"


class App(msgspec.Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    """One catalog entry; docs/catalog.md describes the fields."""

    name: str
    dir: str | None = None
    documented_port: int | None = None
    category: str = "Other"
    dataset: bool = False
    aliases: tuple[str, ...] = ()
    built_in: bool = False
    stands_in_for: str | None = None
    blank_on_load: bool = False
    broken_copies: tuple[str, ...] = ()

    legacy: Legacy = Legacy()
    fresh_go: Literal["default", "empty", "null", "404", "html"] = "default"
    state_reply: StateReply = "envelope"
    uploads: Literal["multipart", "none", "raw_global", "raw_per_sid", "query_files"] = "multipart"
    default_files: tuple[str, ...] = ()
    generated_paths: tuple[str, ...] = ()

    page_needs_bare_state: bool = False
    fill_defaults: bool = False
    preseed_keys: tuple[str, ...] = ()
    preseed_wrapper: dict[str, Any] | None = None
    mirror_key: str | None = None
    volatile: tuple[str, ...] = ()
    incidental: tuple[str, ...] = ()


def app_name(text: str) -> str:
    """The canonical name for a folder, a URL segment or a task's `app_type`."""
    return text.strip().lower().replace("-", "_").removesuffix("_mock")


def numbered_ports(catalog: Mapping[str, App], first: int) -> dict[int, str]:
    """Where CUA-Gym-Hub deploys its apps: in the order of their folders, from `first` up."""
    folders = sorted((app.dir, app.name) for app in catalog.values() if app.dir)
    return {port: name for port, (_, name) in enumerate(folders, first)}


def usual_ports(catalog: Mapping[str, App]) -> dict[int, set[str]]:
    """The apps that a task's author may have meant by each port."""
    ports = {port: {name} for port, name in numbered_ports(catalog, _FIRST_PORT).items()}
    for app in catalog.values():
        if app.documented_port:
            ports.setdefault(app.documented_port, set()).add(app.name)
    return ports


def load_catalog(extra: Iterable[Path] = ()) -> dict[str, App]:
    """The built-in catalog; each extra file adds apps, or overrides single fields of one."""
    fields: dict[str, dict[str, Any]] = {}
    apps: dict[str, App] = {}
    for path in (RESOURCES / "apps" / "catalog.toml", *extra):
        for written_name, entry in _read_entries(path).items():
            name = app_name(written_name)
            if not name or name.startswith(("_", ".")) or "/" in name:
                raise BadInput(f"{path}: {written_name!r} cannot be an app's name")
            known = fields.get(name, {})
            fields[name] = {**known, **entry, "name": name}
            if isinstance(entry.get("legacy"), dict):
                fields[name]["legacy"] = {**known.get("legacy", {}), **entry["legacy"]}
            try:
                apps[name] = msgspec.convert(fields[name], App)
            except msgspec.ValidationError as error:
                raise BadInput(f"{path}: [apps.{written_name}]: {error}") from None
    return apps


def _read_entries(path: Path) -> dict[str, dict[str, Any]]:
    try:
        document = tomllib.loads(read_text(path))
    except tomllib.TOMLDecodeError as error:
        raise BadInput(f"{path} is not valid TOML: {error}") from None
    version = document.pop("version", CATALOG_VERSION)
    if str(version) != str(CATALOG_VERSION):
        raise BadInput(f"{path} has version {version!r}; this release reads {CATALOG_VERSION}")
    entries = document.pop("apps", {})
    if document:
        raise BadInput(f"{path}: unknown key {next(iter(document))!r}; write [apps.NAME] tables")
    if not isinstance(entries, dict) or not all(isinstance(e, dict) for e in entries.values()):
        raise BadInput(f"{path}: write each app as a table, [apps.NAME]")
    return entries
