"""Which apps a hub serves, and the bundle behind each."""

import hashlib
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal

from hub.catalog import RESOURCES, App, app_name, load_catalog
from hub.errors import BadInput, NotFound
from hub.settings import Settings

Kind = Literal["mounted", "built_in", "stand_in", "missing"]

#: `import(?` is no call: it is in a regular expression, as syntax highlighters have.
_ASKS_FOR_ITS_ADDRESS = re.compile(rb"import(\.meta|\((?!\?))")


@dataclass(frozen=True)
class Bundle:
    folder: Path

    @cached_property
    def dist(self) -> Path:
        return (self.folder / "dist").resolve()

    @cached_property
    def hash(self) -> str:
        """Vite names each asset by its content, so names, sizes and the page identify a build."""
        digest = hashlib.sha256()
        try:
            digest.update((self.dist / "index.html").read_bytes())
            for path in sorted(self.dist.rglob("*.js")):
                name = os.fsencode(path.relative_to(self.dist))
                digest.update(b"%b %d\n" % (name, path.stat().st_size))
        except OSError as error:
            raise NotFound(f"cannot read the bundle in {self.dist}: {error.strerror}") from None
        return digest.hexdigest()[:32]

    @cached_property
    def lone_script(self) -> str | None:
        """Its only script, if that never asks for its own address, and so runs the same at any."""
        with suppress(OSError, ValueError):
            (path,) = (each for each in self.dist.rglob("*") if each.suffix in (".js", ".mjs"))
            is_module = b'type="module"' in (self.dist / "index.html").read_bytes()
            if is_module and not _ASKS_FOR_ITS_ADDRESS.search(path.read_bytes()):
                return path.relative_to(self.dist).as_posix()
        return None

    def is_among(self, copies: tuple[str, ...]) -> bool:
        """By its build, or else by its source, since other tools may build that differently."""
        return bool(copies) and any(
            folder_digest(self.folder / part) in copies for part in ("dist", "src")
        )

    @cached_property
    def logic_file(self) -> Path | None:
        path = self.folder / "logic.py"
        # A broken link counts too: as an ordinary app, this one would show its page the world.
        return path if os.path.lexists(path) else None


@dataclass(frozen=True)
class Site:
    """An app at one name."""

    name: str
    #: How the app answers a harness.
    app: App
    #: What the bundle expects: a stand-in's own entry, else the same as `app`.
    page: App
    bundle: Bundle | None
    kind: Kind

    @property
    def has_logic(self) -> bool:
        """Whether the app's state is hidden from its page, which only gets views of it."""
        return self.bundle is not None and self.bundle.logic_file is not None

    @property
    def build(self) -> str | None:
        """Names this app with this bundle, so that a rebuilt app does not inherit a default."""
        return f"{self.name}-{self.bundle.hash}" if self.bundle else None

    @cached_property
    def shipped_default(self) -> Path | None:
        if self.bundle is None:
            return None
        # A stand-in's demo data has other names under the original's name.
        name = "dist/stand-in.defaults.json" if self.kind == "stand_in" else "mock.defaults.json"
        return path if (path := self.bundle.folder / name).is_file() else None

    @property
    def built_in(self) -> str | None:
        """The name of the built-in app that is served here, if one is."""
        return self.page.name if self.kind in ("built_in", "stand_in") else None


class Sites:
    def __init__(self, settings: Settings) -> None:
        catalog = load_catalog(settings.catalog)
        self._roots = settings.apps
        self._sites = {name: Site(name, app, app, None, "missing") for name, app in catalog.items()}
        for name, folder in _mounted(settings.apps).items():
            app = catalog.get(name) or App(name=name)
            self._sites[name] = Site(name, app, app, Bundle(folder), "mounted")

        built_ins = [app for app in catalog.values() if app.built_in]
        replaced = _replaced(settings.stand_in, built_ins)
        for app in built_ins:
            bundle = Bundle(RESOURCES / "apps" / app.name)
            if not _is_built(bundle.folder):
                continue
            if self._sites[app.name].bundle is None:
                self._sites[app.name] = Site(app.name, app, app, bundle, "built_in")
            other = self._sites.get(app_name(app.stands_in_for or ""))
            if other and replaced is not None and (app.name in replaced or _needs_stand_in(other)):
                self._sites[other.name] = Site(other.name, other.app, app, bundle, "stand_in")
        aliases = {app_name(a): site for site in self.all() for a in site.app.aliases}
        self._by_name = aliases | self._sites

    def all(self) -> list[Site]:
        return sorted(self._sites.values(), key=lambda site: site.name)

    @cached_property
    def with_logic(self) -> list[Site]:
        return [site for site in self.all() if site.has_logic]

    def find(self, name: str) -> Site | None:
        return self._by_name.get(name) or self._by_name.get(app_name(name))

    def get(self, name: str) -> Site:
        if site := self.find(name):
            return site
        raise NotFound(f"there is no app named {name[:100]!r}: /_hub/apps lists them")

    def in_port_order(self) -> list[Site | None]:
        """The `*_mock` folders, built or not; with none mounted, those of the catalog."""
        folders = {f.name for root in self._roots for f in _folders(root)}
        folders = {name for name in folders if name.endswith("_mock")}
        folders = folders or {site.app.dir for site in self.all() if site.app.dir}
        return [self.find(name) for name in sorted(folders, key=os.fsencode)]


def is_inside(path: str | Path, real_folder: Path) -> bool:
    """Whether the path is still in the folder once its symbolic links are followed."""
    return os.path.realpath(path).startswith(os.path.join(real_folder, ""))


def folder_digest(folder: Path) -> str:
    """Of its files' names and contents, without hidden files or the line ends that Git may add."""
    digest = hashlib.sha256()
    for name in sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*")):
        if "/." not in f"/{name}":
            with suppress(OSError):
                content = (folder / name).read_bytes().replace(b"\r\n", b"\n")
                digest.update(b"%b %d\n%b" % (os.fsencode(name), len(content), content))
    return digest.hexdigest()[:16]


def _needs_stand_in(site: Site) -> bool:
    return site.bundle is None or site.bundle.is_among(site.app.broken_copies)


def _is_built(folder: Path) -> bool:
    return os.path.isfile(folder / "dist" / "index.html")


def _folders(root: Path) -> Iterator[Path]:
    try:
        return (path for path in sorted(root.iterdir()) if os.path.isdir(path))
    except OSError as error:
        raise BadInput(f"cannot read the --apps folder {root}: {error.strerror}") from None


def _mounted(roots: tuple[Path, ...]) -> dict[str, Path]:
    found: dict[str, Path] = {}
    for root in roots:
        built = [f for f in _folders(root) if not f.name.startswith(("_", ".")) and _is_built(f)]
        if not built:
            advice = "name the folder above it" if _is_built(root) else "build the apps first"
            raise BadInput(f"nothing is built in {root}: there is no */dist/index.html; {advice}")
        for folder in built:
            first = found.setdefault(name := app_name(folder.name), folder)
            if not first.samefile(folder):
                raise BadInput(f"{first} and {folder} would both be the app {name}: rename one")
    return found


def _replaced(wanted: tuple[str, ...], built_ins: list[App]) -> set[str] | None:
    """The built-in apps that `--stand-in` asks for, by either of their names. None for `none`."""
    standing = [app for app in built_ins if app.stands_in_for]
    owners = {
        app_name(n): app.name for app in standing for n in (app.name, app.stands_in_for or "")
    }
    names = set(map(app_name, wanted))
    if "none" in names:
        if names != {"none"}:
            raise BadInput("--stand-in none cannot go with another --stand-in: leave one out")
        return None
    if unknown := names - owners.keys() - {"all"}:
        choices = ", ".join(sorted(app.stands_in_for or "" for app in standing))
        raise BadInput(f"there is no stand-in for {min(unknown)!r}: use all, none, {choices}")
    return set(owners.values()) if "all" in names else {owners[name] for name in names}
