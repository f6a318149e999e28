"""A server under measurement, and what its processes consume."""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import urljoin, urlsplit

import psutil

from benchmarks.wire import connect
from hub.launch import launch_hub


@dataclass(frozen=True)
class Server:
    #: The app's address, to which `/post` and `/go` are added.
    url: str
    pid: int | None = None

    def cpu_seconds(self) -> float:
        return sum(sum(process.cpu_times()[:2]) for process in self.processes())

    def megabytes(self) -> float:
        return sum(process.memory_info().rss for process in self.processes()) / 1e6

    def processes(self) -> list[psutil.Process]:
        if self.pid is None:
            return []
        process = psutil.Process(self.pid)
        return [process, *process.children(recursive=True)]

    async def assets(self) -> list[str]:
        """The paths of the scripts and style sheets that the app's page loads from this server."""
        async with connect(self.url) as connection:
            page = await connection.get("/?sid=assets", keep=True)
        finder = _AssetFinder()
        finder.feed(page.decode())
        urls = [urlsplit(urljoin(f"{self.url}/", link)) for link in finder.links]
        own = [url for url in urls if url.netloc == urlsplit(self.url).netloc]
        return [url._replace(scheme="", netloc="").geturl() for url in own]


@dataclass(frozen=True)
class HubRecipe:
    app: str
    flags: tuple[str, ...]

    @contextlib.contextmanager
    def start(self, state_dir: Path | None = None) -> Iterator[Server]:
        with launch_hub(*self.flags, state_dir=state_dir) as hub:
            yield Server(f"{hub.url}/{self.app}", hub.process.pid)


class _AssetFinder(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.links: list[str] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        values = dict(attrs)
        if tag == "script" and (link := values.get("src")):
            self.links.append(link)
        if values.get("rel") in ("stylesheet", "modulepreload") and (link := values.get("href")):
            self.links.append(link)
