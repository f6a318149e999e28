"""What a desktop task needs of a machine, and the tasks that no machine can score soundly."""

import shutil
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from hub.desktop import programs
from hub.desktop.programs import Program
from hub.errors import Skip
from hub.tasks.formats.desktop.reading import Uses

#: By a word of a task's `app_type`.
_BY_TYPE = {
    "calc": programs.CALC,
    "writer": programs.WRITER,
    "impress": programs.IMPRESS,
    "gimp": programs.GIMP,
    "vlc": programs.VLC,
    "vs": programs.CODE,
    "vscode": programs.CODE,
}
_FETCHERS, _INSTALLERS = {"curl", "wget"}, {"npm", "npx"}
#: What a reward may run. None runs a file of the agent's as code, or looks for its processes.
_HARMLESS = {"xdotool", "wmctrl", "sleep", "sync", "true", "echo", "cat", "ls", "stat", "file",
             "grep", "head", "tail", "wc", "diff", "cmp", "md5sum", "sha256sum", "unzip", "which",
             "pdftotext", "pdfinfo", "pdfimages", "pdftoppm", "ffprobe", "ffmpeg", "libreoffice",
             "soffice"}  # fmt: skip
_BROWSER = "Chromium with a window (cua-hub doctor --desktop --fix)"


class Needs(NamedTuple):
    programs: frozenset[Program] = frozenset()
    #: Other programs, that its reward runs.
    commands: frozenset[str] = frozenset()
    modules: frozenset[str] = frozenset()
    browser: bool = False

    def lacking(self) -> list[str]:
        """Each with the way to install it."""
        absent = (each for each in (*programs.BASE, *self.programs) if not _is_installed(each))
        modules = [name for name in ("xcffib", *self.modules) if not _has_module(name)]
        return sorted(
            {f"{each.name} ({each.remedy})" for each in absent}
            | ({_BROWSER} if self.browser and not _has_browser() else set())
            | {f"the program {name}" for name in self.commands if not _has_command(name)}
            | {
                f"the extra `desktop` ({programs.EXTRA})"
                if name in programs.MODULES
                else f"the Python module {name}"
                for name in modules
            }
        )


def needs_of(
    types: Iterable[str], opened: Iterable[str], setup: Uses, reward: Uses, *, has_apps: bool
) -> Needs:
    """Raises `Skip` for a task that installing does not help."""
    words = {word for name in types for word in name.split("_")}
    named = setup.commands | reward.commands | words
    if unsupported := sorted(named.intersection(programs.UNSUPPORTED)):
        raise Skip(f"needs {unsupported[0]}, which a desktop here cannot run")
    if not has_apps and not named.isdisjoint(programs.BROWSERS):
        raise Skip("needs a browser for other pages than mock apps")
    calls_out = setup.goes_online or reward.goes_online or named & _FETCHERS
    if named & _INSTALLERS or (calls_out and not has_apps):
        raise Skip("needs a network, which a desktop does not have")
    if reward.reads_browser:
        raise Skip("its reward looks inside the browser, which it is kept apart from")
    if reward.reads_processes:
        raise Skip("its reward looks at the desktop's processes, which it is kept apart from")
    if others := sorted(reward.commands - _HARMLESS) or ["code that it loads"] * reward.runs_code:
        raise Skip(f"its reward runs {others[0]}, which is not known to be safe beside the score")
    found = {programs.BY_COMMAND.get(name) for name in setup.commands | reward.commands}
    found |= {_BY_TYPE.get(word) for word in words}
    for path in opened:
        if not (opener := programs.opener_of(path)):
            raise Skip(f"needs a program that opens {path}")
        found.add(opener)
    if reward.reads_pdf_forms and programs.PDF_VIEWER in found:
        # Release 43 does. That would be scored as the agent's doing.
        raise Skip("fills in a form in Evince, which can crash between two fields")
    if found & {programs.CALC, programs.WRITER, programs.IMPRESS}:
        found.discard(programs.OFFICE)
    return Needs(
        frozenset(filter(None, found)),
        frozenset(reward.commands - programs.BY_COMMAND.keys()),
        frozenset(setup.modules | reward.modules),
        has_apps,
    )


_is_installed = cache(Program.is_installed)
_has_browser = cache(programs.has_browser)
_has_module = cache(programs.has_module)


@cache
def _has_command(name: str) -> bool:
    return shutil.which(name, path=programs.PATH) is not None
