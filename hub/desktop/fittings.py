"""What a desktop's programs find besides the system: settings, a user, and shims."""

import shlex
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path
from xml.sax.saxutils import quoteattr

from hub.desktop import programs
from hub.sandbox import Mount

#: Where a sandbox shows them.
FITTINGS = "/cua/desktop"
#: A pipe among them, if the desktop has a browser. It takes addresses to open.
BROWSER_REQUESTS = "browser-requests"
#: Shims tell the runner what was `launched` or `browsed`, or of a need that was `unmet`.
NOTES = "/cua/notes"
#: The user's number, even if the runner is root, under which some programs refuse to start.
UID = 1000

_FILES = Path(__file__).with_name("files")
_SYSTEM = ("etc/libreoffice", "etc/X11", "etc/xdg", "etc/gtk-*", "etc/gimp", "etc/vlc",
           "etc/dbus-1", "etc/papersize", "etc/bash.bashrc", "etc/inputrc", "etc/terminfo",
           "var/lib/libreoffice", "var/spool/libreoffice", "var/cache/fontconfig",
           "var/lib/dpkg/status", "opt/libreoffice*")  # fmt: skip
_NOTE = f'note() {{ echo "$2" 2>/dev/null >> {NOTES}/$1; }}'
_SECOND_NAMES = {
    "apt-get": ("apt",),
    "browser": programs.BROWSERS,
    "pip": ("pip3",),
    "systemctl": ("service", "snap"),
}
_OFFICE = (programs.OFFICE, programs.CALC, programs.WRITER, programs.IMPRESS)

ENVIRONMENT = {
    "PATH": f"{FITTINGS}/bin:{programs.PATH}",
    "DISPLAY": ":0",
    "XAUTHORITY": f"{FITTINGS}/etc/Xauthority",
    "USER": "user",
    "LOGNAME": "user",
    "SHELL": "/bin/bash",
    "XDG_CONFIG_DIRS": f"{FITTINGS}/etc:/etc/xdg",
    "XDG_SESSION_TYPE": "x11",
    "XENVIRONMENT": f"{FITTINGS}/etc/Xresources",
    "SAL_USE_VCLPLUGIN": "gtk3",
    "GTK_OVERLAY_SCROLLING": "0",
    # A program draws faster by itself than by asking the display to.
    "GDK_RENDERING": "image",
    "GSK_RENDERER": "cairo",
    "GIO_USE_VFS": "local",
    "NO_AT_BRIDGE": "1",
    "GTK_A11Y": "none",
}


def fit_out(folder: Path, *, has_browser: bool) -> list[Mount]:
    """Write them there, and return what a sandbox has to be shown."""
    shutil.copytree(_FILES / "etc", etc := folder / "etc")
    (etc / "Xauthority").touch()
    (etc / "passwd").write_text(f"user:x:{UID}:{UID}::/home/user:/bin/bash\n")
    (etc / "group").write_text(f"user:x:{UID}:\n")
    (etc / "machine-id").write_text("c0a" * 10 + "00\n")
    (etc / "openbox/menu.xml").write_text(_menu(has_browser))
    (folder / "bin").mkdir()
    for name, body in _shims().items():
        (folder / "bin" / name).write_text(f"#!/bin/sh\n{_NOTE}\n{body}\n", encoding="utf-8")
        (folder / "bin" / name).chmod(0o755)
    system = (path for pattern in _SYSTEM for path in Path("/").glob(pattern))
    return [
        Mount(folder, FITTINGS),
        *(Mount(etc / name, f"/etc/{name}") for name in ("passwd", "group", "machine-id")),
        *(Mount(path, str(path)) for path in system if path.exists()),
        *_gimp_layouts(etc),
    ]


def _gimp_layouts(etc: Path) -> Iterator[Mount]:
    """By its own, GIMP undoes its window's maximizing, and ends up mostly off the screen."""
    for layout in Path("/etc/gimp").glob("*/sessionrc"):
        text = layout.read_text().replace('(maximized "no")', '(maximized "yes")')
        (ours := etc / f"gimp-{layout.parent.name}").write_text(text)
        yield Mount(ours, str(layout))


def furnish(home: Path) -> None:
    """A home as a user has it who has started each program before."""
    shutil.copytree(_FILES / "home", home)
    for name in ("Desktop", "Documents", "Downloads", "Music", "Pictures", "Videos"):
        (home / name).mkdir()


def _shims() -> dict[str, str]:
    written = {path.name: path.read_text() for path in (_FILES / "bin").iterdir()}
    launch = written.pop("launch")
    preludes = dict.fromkeys(_OFFICE, written.pop("office")) | {programs.CODE: written.pop("code")}
    shims = dict.fromkeys(("python", "python3"), f'exec {shlex.quote(sys.executable)} "$@"')
    for name, body in written.items():
        shims |= dict.fromkeys((name, *_SECOND_NAMES.get(name, ())), body)
    for name in programs.UNSUPPORTED:
        shims[name] = _refusal(f"{name}, which a desktop here cannot run")
    for name, program in programs.BY_COMMAND.items():
        if not program.is_installed():
            shims[name] = _refusal(f"{program.name} ({program.remedy})")
        elif program.window:
            real = f"real={shutil.which(name, path=programs.PATH)}\n"
            shims[name] = real + preludes.get(program, "") + launch
    cases = (
        f'{"|".join(f"*.{ending}" for ending in each.opens.split())}) {each.commands[0]} "$1" &;;'
        for each in programs.APPLICATIONS
        if each.opens and each is not programs.FILES
    )
    shims["xdg-open"] = shims["xdg-open"].replace("# By ending", "\n".join(cases))
    return shims


def _refusal(what: str) -> str:
    return f'note unmet {shlex.quote(what)}; echo "${{0##*/}}: not found" >&2; exit 127'


def _menu(has_browser: bool) -> str:
    commands = {
        each.name: each.commands[0]
        for each in (*programs.APPLICATIONS, programs.TERMINAL)
        if each.is_installed() and each is not programs.OFFICE
    }
    items = "".join(
        f'<item label={quoteattr(name)}><action name="Execute">'
        f"<command>{command}</command></action></item>"
        for name, command in (commands | ({"Chromium": "browser"} if has_browser else {})).items()
    )
    menu = f'<menu id="programs" label="Programs">{items}<menu id="client-list-menu"/></menu>'
    return f'<openbox_menu xmlns="http://openbox.org/3.4/menu">{menu}</openbox_menu>'
