"""A task in one of CUA-Gym's forms, whose scripts have placeholders for its apps' addresses."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from hub.tasks.formats.hosted.task import HostedTask
from hub.tasks.options import RunOptions
from hub.tasks.sources import SCRIPT_SUFFIXES, files_of, read_script, script_bytes

_DATA_SUFFIXES = (".json", ".txt", ".md", ".html", ".csv", ".yaml", ".yml")


@dataclass(frozen=True, kw_only=True)
class CuaGymTask(HostedTask):
    HAS_ID_IN_FILES = True
    COMPAT = "legacy"

    #: Its scripts by name, if they are texts in a row and not files in its folder.
    texts: dict[str, str] | None = None

    def files(self, fill: Callable[[str, str], str]) -> Iterator[tuple[str, bytes]]:
        for name, text in (self.texts or {}).items():
            yield name, script_bytes(fill(text, name))
        for name, path in ({} if self.texts else files_of(self.folder)).items():
            if name.endswith(SCRIPT_SUFFIXES):
                yield name, script_bytes(fill(read_script(path), name))
            elif name.endswith(_DATA_SUFFIXES):
                yield (
                    name,
                    script_bytes(fill(path.read_bytes().decode(errors="surrogateescape"), "")),
                )
            else:
                yield name, path.read_bytes()

    def parts(self, judge: Path | None) -> dict[str, str | Path]:
        own = self.texts | {"its steps": repr(self.setup)} if self.texts else super().parts(judge)
        return {**own, **({"the judge": judge} if judge and self.needs_judge else {})}


@dataclass(frozen=True, kw_only=True)
class FullScreenTask(CuaGymTask):
    """With the rules that NeMo Gym's rows and OSWorker's tasks were written for."""

    CAPS_SCORE = True

    viewport: tuple[int, int] | None = (1920, 1080)

    def under(self, options: RunOptions) -> Self:
        return replace(self, viewport=None) if options.viewport_is_given else self

    def parts(self, judge: Path | None) -> dict[str, str | Path]:
        own = {"its viewport": repr(self.viewport)} if self.viewport else {}
        return {**super().parts(judge), **own}
