"""The table of what desktop tasks need."""

import tempfile
from contextlib import closing
from functools import partial
from pathlib import Path

from hub.browser.programs import find_chromium
from hub.desktop import programs
from hub.doctor.installers import Apt, PlaywrightInstall
from hub.doctor.needs import Need
from hub.errors import HubError, Unavailable
from hub.sandbox import Mount, Sandbox, View
from hub.sandbox.view import HOME


def _program(program: programs.Program) -> str:
    if not program.is_installed():
        raise Unavailable("it is not installed")
    return "it is installed"


def _browser() -> str:
    return str(find_chromium(headless=False))


def _extra() -> str:
    if lacking := [name for name in programs.MODULES if not programs.has_module(name)]:
        raise Unavailable(f"Python lacks {', '.join(lacking)}: run `{programs.EXTRA}`")
    return "Python has its packages"


def _desktop() -> str:
    try:
        from hub.desktop.workstation import Workstation

        with (
            tempfile.TemporaryDirectory(prefix="cua-doctor-") as name,
            closing(sandbox := Sandbox("bubblewrap", folder := Path(name).resolve())),
        ):
            (home := folder / "home").mkdir()
            view = View([Mount(home, HOME, writable=True)], home, folder / "tmp", {"HOME": HOME})
            with closing(Workstation(sandbox, folder / "own", view, (640, 480), 60)) as station:
                station.launch(programs.TERMINAL)
    except (HubError, ImportError, OSError) as error:
        raise Unavailable(str(error)) from None
    return "it starts in the sandbox, and shows a terminal"


DESKTOP = (
    *(
        Need(each.name, partial(_program, each), (Apt(each.packages),))
        for each in programs.PROGRAMS
        # VS Code is in no distribution, and most tasks do without it.
        if each not in (programs.OFFICE, programs.CODE)
    ),
    Need(
        "Chromium with a window",
        _browser,
        (Apt("chromium"), PlaywrightInstall("--with-deps --no-shell chromium")),
    ),
    Need("The extra `desktop`", _extra, ()),
    Need("A desktop", _desktop, ()),
)
