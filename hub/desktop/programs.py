"""The programs of a desktop, and what brings each to a machine."""

import shutil
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from hub.browser.programs import find_chromium
from hub.errors import Unavailable

#: Where a sandbox finds the system's programs.
PATH = "/usr/local/bin:/usr/bin:/bin"
EXTRA = "pip install 'cua-hub[desktop]'"


class Program(NamedTuple):
    name: str
    #: The first is the one to start it by.
    commands: tuple[str, ...]
    #: Of Debian and Ubuntu, separated by spaces. Empty if they have none.
    packages: str
    #: A part of its windows' WM_CLASS, in lower case. Empty if it opens none.
    window: str = ""
    #: The endings of the files that it opens, separated by spaces.
    opens: str = ""
    #: Beside its command, for one that is a part of a suite.
    library: str = ""

    def is_installed(self) -> bool:
        found = shutil.which(self.commands[0], path=PATH)
        suite = shutil.which("libreoffice", path=PATH) if self.library else None
        return bool(found) if not suite else Path(suite).resolve().with_name(self.library).exists()

    @property
    def remedy(self) -> str:
        return f"apt-get install {self.packages}" if self.packages else "its .deb, and not its snap"


def _office(name: str, opens: str, library: str) -> Program:
    packages = f"libreoffice-{name.lower()} libreoffice-gtk3"
    return Program(name, (f"lo{name.lower()}",), packages, "libreoffice", opens, library)


TERMINAL = Program("xterm", ("xterm",), "xterm fonts-dejavu-core", "xterm")
#: Every desktop has these.
BASE = (
    Program("Xvfb", ("Xvfb",), "xvfb"),
    Program("Openbox", ("openbox",), "openbox"),
    Program("D-Bus", ("dbus-daemon",), "dbus"),
    TERMINAL,
)
OFFICE = Program("LibreOffice", ("libreoffice", "soffice"), "libreoffice-common", "libreoffice")
CALC = _office("Calc", "xlsx xlsm xls ods csv tsv", "libsclo.so")
WRITER = _office("Writer", "docx doc odt ott rtf", "libswuilo.so")
IMPRESS = _office("Impress", "pptx ppt odp otp", "libPresentationMinimizerlo.so")
PDF_VIEWER = Program("Evince", ("evince",), "evince", "evince", "pdf")
EDITOR = Program("gedit", ("gedit",), "gedit", "gedit", "txt md log json py sh")
FILES = Program("Files", ("nautilus",), "nautilus", "nautilus", "/")
GIMP = Program("GIMP", ("gimp",), "gimp", "gimp", "xcf png jpg jpeg")
VLC = Program("VLC", ("vlc",), "vlc", "vlc", "mp4 mkv avi mp3 wav ogg flac")
CODE = Program("VS Code", ("code",), "", "code")
APPLICATIONS = (
    OFFICE,
    CALC,
    WRITER,
    IMPRESS,
    PDF_VIEWER,
    FILES,
    EDITOR,
    Program("Terminal", ("gnome-terminal",), "gnome-terminal", "gnome-terminal"),
    GIMP,
    VLC,
    CODE,
)
#: What scripts run, and that opens no window.
TOOLS = (
    Program("xdotool", ("xdotool",), "xdotool"),
    Program("wmctrl", ("wmctrl",), "wmctrl"),
    Program("procps", ("pkill", "pgrep"), "procps"),
    Program("Poppler", ("pdftotext", "pdfinfo", "pdfimages", "pdftoppm"), "poppler-utils"),
    Program("FFmpeg", ("ffmpeg", "ffprobe"), "ffmpeg"),
)
PROGRAMS = (*BASE, *APPLICATIONS, *TOOLS)
BY_COMMAND = {command: program for program in PROGRAMS for command in program.commands}
#: Tasks start these too, but a desktop is not fitted for them.
UNSUPPORTED = ("thunderbird", "blender", "okular")
#: Each stands for the Chromium that shows mock apps.
BROWSERS = ("google-chrome", "google-chrome-stable", "chrome", "chromium", "chromium-browser",
            "firefox")  # fmt: skip

#: What the extra `desktop` brings, by the names that scripts import.
MODULES = ("xcffib", "pyautogui", "openpyxl", "docx", "pptx", "odf", "fitz", "pymupdf", "pypdf",
           "PyPDF2", "pikepdf", "pdfplumber", "reportlab", "fpdf", "pandas", "numpy", "lxml",
           "mutagen")  # fmt: skip


def opener_of(path: str) -> Program | None:
    ending = Path(path).suffix.lower()[1:] or "/"
    return next((each for each in APPLICATIONS if ending in each.opens.split()), None)


def has_browser() -> bool:
    """The headless shell, which web tasks use, has no window."""
    try:
        return bool(find_chromium(headless=False))
    except Unavailable:
        return False


def has_module(name: str) -> bool:
    return find_spec(name) is not None
