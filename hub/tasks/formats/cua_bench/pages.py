"""What a task's windows load: its own files, and Tailwind and the icons from a cache of npm's."""

import json
import mimetypes
import re
import subprocess
import tarfile
import tempfile
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import parse_qs, quote, unquote, urlsplit

from filelock import FileLock

from hub.browser.requests import Request, Response
from hub.cache import cache_folder
from hub.errors import Abort

#: By the start of the address that pages use: the package, and its file.
_SCRIPTS = {
    "https://cdn.jsdelivr.net/npm/@tailwindcss/browser": (
        "@tailwindcss/browser@4.3.5",
        "dist/index.global.js",
    ),
    "https://cdn.jsdelivr.net/npm/iconify-icon": ("iconify-icon@3.0.2", "dist/iconify-icon.min.js"),
}
_ICON_HOST = "api.iconify.design"
_ICON_SET = re.compile(r"""icon["']?\s*[=,:]\s*["'`]([a-z0-9]+(?:-[a-z0-9]+)*):""")
_PINNED_ICON_SETS = {"mdi": "@1.2.3"}
_HEAD = '<!doctype html><html><head><meta charset="utf-8">{}</head><body>\n'.format(
    "".join(f'<script src="{url}"></script>' for url in _SCRIPTS)
)
_NPM_SECONDS = 300


class Pages:
    def __init__(self) -> None:
        self._windows: dict[str, Mapping[str, bytes]] = {}
        self._scripts: dict[str, bytes] = {}
        self._icon_sets: dict[str, dict[str, Any]] = {}

    @staticmethod
    def url(number: int) -> str:
        return f"http://window-{number}.localhost/"

    def add(self, files: Mapping[str, bytes]) -> str:
        """Returns the new window's URL. It blocks, to fill the cache with what the files name."""
        sources = (data for name, data in files.items() if name.endswith((".html", ".js")))
        text = b"".join(sources).decode(errors="replace")
        for url, (package, file) in _SCRIPTS.items():
            if url in text:
                self._scripts[url] = _from_npm(package, file)
        for prefix in set(_ICON_SET.findall(text)) if "<iconify-icon" in text else ():
            self._icon_sets[prefix] = _icon_set(prefix)
        url = self.url(len(self._windows) + 1)
        self._windows[url] = files
        return url

    async def answer(self, request: Request) -> Response | None:
        parts = urlsplit(request.url)
        if (files := self._windows.get(f"{parts.scheme}://{parts.netloc}/")) is not None:
            name = unquote(parts.path[1:]) or "index.html"
            return _reply(name, files[name]) if name in files else Response(404, {}, b"")
        if parts.netloc == _ICON_HOST:
            names = ",".join(parse_qs(parts.query).get("icons", ())).split(",")
            found = self._icon_sets.get(parts.path[1:].removesuffix(".json"))
            return _reply("icons.json", _icons(found, names)) if found else None
        script = next(
            (data for url, data in self._scripts.items() if request.url.startswith(url)), b""
        )
        return _reply("script.js", script) if script else None


def whole_page(html: str) -> bytes:
    """A fragment expects Tailwind and Iconify."""
    page = html if "<html" in html.lower() else f"{_HEAD}{html}\n</body></html>"
    return page.encode(errors="replace")


def _reply(name: str, body: bytes) -> Response:
    kind = mimetypes.guess_type(name)[0] or "application/octet-stream"
    headers = {"Content-Type": f"{kind}; charset=utf-8", "Access-Control-Allow-Origin": "*"}
    return Response(200, headers, body)


def _icons(icon_set: dict[str, Any], names: list[str]) -> bytes:
    """The part of a set that Iconify's API would give."""
    reply: dict[str, Any] = {"icons": {}, "aliases": {}, "not_found": []}
    for key in icon_set.keys() & {"prefix", "width", "height"}:
        reply[key] = icon_set[key]
    for name in names:
        while alias := icon_set.get("aliases", {}).get(name):
            reply["aliases"][name], name = alias, alias["parent"]
        if name in icon_set["icons"]:
            reply["icons"][name] = icon_set["icons"][name]
        else:
            reply["not_found"].append(name)
    return json.dumps(reply).encode()


@cache
def _icon_set(prefix: str) -> Any:
    package = f"@iconify-json/{prefix}{_PINNED_ICON_SETS.get(prefix, '')}"
    return json.loads(_from_npm(package, "icons.json"))


def _from_npm(package: str, file: str) -> bytes:
    """`npm pack` fetches with the user's own registry settings, and runs none of the package."""
    folder = cache_folder() / "npm"
    kept = folder / quote(f"{package}/{file}", safe="@")
    try:
        if not kept.exists():
            folder.mkdir(parents=True, exist_ok=True)
            with FileLock(folder / "lock"), tempfile.TemporaryDirectory(dir=folder) as scratch:
                if not kept.exists():
                    _unpack(package, file, Path(scratch)).replace(kept)
        return kept.read_bytes()
    except (OSError, KeyError, subprocess.SubprocessError, tarfile.TarError) as error:
        said = " ".join(str(getattr(error, "stderr", None) or error).split())[:200]
        raise Abort(
            f"its page needs {package}, which npm could not fetch ({said}): "
            f"run once with npm and a network, or copy {folder} from a machine that has"
        ) from None


def _unpack(package: str, file: str, scratch: Path) -> Path:
    argv = ["npm", "pack", "--ignore-scripts", "--loglevel=error", package]
    subprocess.run(
        argv, cwd=scratch, check=True, capture_output=True, errors="replace", timeout=_NPM_SECONDS
    )
    with tarfile.open(next(scratch.glob("*.tgz"))) as archive:
        if (member := archive.extractfile(f"package/{file}")) is None:
            raise KeyError(file)
        (scratch / "file").write_bytes(member.read())
    return scratch / "file"
