"""A running desktop: a display, a window manager, and the sandbox that its programs share.

with closing(Workstation(sandbox, folder, view, (1280, 720), patience=60)) as station:
    station.launch(programs.TERMINAL)
    png = station.display.picture("png")
"""

import math
import os
import re
import shutil
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from hub.desktop import programs
from hub.desktop.activity import Activity
from hub.desktop.chromium import WINDOW, Chromium, Site
from hub.desktop.devices import Devices
from hub.desktop.display import Display
from hub.desktop.fittings import BROWSER_REQUESTS, ENVIRONMENT, NOTES, UID, fit_out
from hub.errors import Abort, Skip
from hub.sandbox import Enclosure, Limits, Mount, Program, Sandbox, View
from hub.settings import MIB

#: For all of a desktop's programs together.
LIMITS = Limits(memory=4096 * MIB, disk=2048 * MIB)
#: Seconds with no work after which a desktop is quiet. Programs put some of theirs off by a timer.
LULL = 0.12
LONG_LULL = 0.4

_RUNTIME = "/tmp/.run"
_SESSION = {"XDG_RUNTIME_DIR": _RUNTIME, "DBUS_SESSION_BUS_ADDRESS": f"unix:path={_RUNTIME}/bus"}
# The shell stays, so that its supervisor holds all that is in the sandbox to the limits.
_START = """exec >/dev/null 2>&1
rm -rf "$XDG_RUNTIME_DIR"; mkdir -m 700 "$XDG_RUNTIME_DIR"
dbus-daemon --session --fork --address="$DBUS_SESSION_BUS_ADDRESS"
openbox --sm-disable &
while :; do sleep 1000000; done"""
#: Seconds with no work after which a program is not going to show a window.
_GIVEN_UP = 5


class Workstation:
    """Its calls block. A thread makes them within `in_use`, so that another may close it."""

    def __init__(
        self,
        sandbox: Sandbox,
        folder: Path,
        view: View,
        size: tuple[int, int],
        patience: float,
        *,
        is_bare: bool = False,
        has_browser: bool = False,
    ) -> None:
        """`folder` is made for its own files. `view` has the home and /tmp of its programs.

        A bare one runs no program, so nothing that is in the home can keep it from starting.
        With `has_browser`, its menu offers the one that `open_browser` is to start.
        """
        self._sandbox, self._patience, self._notes = sandbox, patience, folder / "notes"
        self._held, self._lock, self._is_closed = ExitStack(), threading.RLock(), False
        self._folder = folder
        self.browser: Chromium | None = None
        #: For each of its sandboxes, the program that holds all that is in it to the limits.
        self._sessions: list[Program] = []
        self._notes.mkdir(parents=True)
        self._held.callback(shutil.rmtree, folder / "display", ignore_errors=True)
        try:
            self.display = Display(sandbox, folder / "display", size, patience)
            self._held.callback(self.display.close)
            fittings = fit_out(folder / "fittings", has_browser=has_browser)
            #: For another sandbox that is to share its files and its display.
            self.view = replace(
                view,
                mounts=[*view.mounts, *fittings, self.display.mount],
                env={**ENVIRONMENT, **view.env},
                uid=UID,
            )
            self.devices = Devices(self.display, self.catch_up)
            self._enclose()
            if not is_bare:
                self._start_session(["sh", "-c", _START], self.enclosure)
                self._await(self.display.is_managed, "the window manager did not start")
        except BaseException:
            self._held.close()
            raise
        #: Whether `catch_up` has found the programs never to rest, since `settle` was last called.
        self._is_restless = False
        self._at_first: tuple[set[str], int] = set(), 0

    @property
    def ended(self) -> str | None:
        """How its programs have brought it to an end, if they have."""
        if limit := self.display.passed_limit:
            return f"the display {limit}"
        if session := next((each for each in self._sessions if each.has_ended), None):
            overran = session.wait_blocking(0).overran
            return f"the desktop's programs {overran}" if overran else "the desktop was ended"
        return None

    @contextmanager
    def in_use(self) -> Iterator[None]:
        with self._lock:
            if self._is_closed:
                raise Abort("the run was stopped")
            yield

    def catch_up(self, lull: float = 0) -> None:
        """Programs put off some input, and let what comes next overtake it."""
        self.display.sync()
        if not self._is_restless:
            self._is_restless = not self._activity.wait(lull, patience=2)

    def settle(self, lull: float = LULL, patience: float = 5) -> bool:
        """Wait until it is quiet. False if it is not going to be, as while a film plays."""
        self.display.sync()
        is_quiet, self._is_restless = self._activity.wait(lull, patience), False
        self.display.sync()
        return is_quiet

    def await_button(self) -> None:
        """A dialog's button that a key has pressed acts only a quarter of a second later."""
        if any(self.display.windows("WM_TRANSIENT_FOR")):
            self.catch_up(LONG_LULL)

    def launch(self, program: programs.Program) -> None:
        background = ["sh", "-c", '"$0" >/dev/null 2>&1 &', program.commands[0]]
        self._sandbox.start(background, self.enclosure).wait_blocking(self._patience)
        self._await_window(program.name, program.window)

    def open_browser(self, site: Site) -> None:
        """Returns when it shows, and the hub has begun to answer it."""
        os.mkfifo(self._folder / "fittings" / BROWSER_REQUESTS)
        self.browser = browser = Chromium(self._folder / "browser", self.view, site)
        enclosure = self._held.enter_context(self._sandbox.enclose(browser.view))
        self._activity.add(_proc_of(enclosure), browser.is_waiting)
        self._start_session(browser.argv, enclosure)
        self._await_window("Chromium", WINDOW)
        self._await(lambda: browser.answers > 0, "Chromium got no page from the hub")

    def shows(self, window: str) -> bool:
        """`window` is a part of a WM_CLASS, in lower case."""
        return any(window in each.lower() for each in self.display.windows("WM_CLASS"))

    def await_programs(self) -> None:
        """Until those that a trusted script has started show. Raises `Skip` if it lacked one."""
        self.settle(0.02, patience=1)
        self.check_needs()
        for program in map(programs.BY_COMMAND.__getitem__, self.take_notes("launched")):
            self._await_window(program.name, program.window)

    def begin(self) -> None:
        """The agent takes over."""
        if self.ended:
            raise Abort(f"before any action, {self.ended}")
        self._at_first = set(self.display.windows("WM_CLASS")), _kills_for_memory()

    def check_sound(self) -> None:
        """Raise if the machine ran out of memory, and may so have lost one of its programs."""
        windows, kills = self._at_first
        # A page that is killed leaves its window standing.
        may_lack = self.browser or not windows <= set(self.display.windows("WM_CLASS"))
        if may_lack and _kills_for_memory() > kills:
            raise Abort("the machine ran out of memory, and may have ended a desktop's program")
        if self.browser and self.browser.failure:
            raise Abort(f"Chromium could not reach the hub ({self.browser.failure})")

    def check_needs(self) -> None:
        if unmet := self.take_notes("unmet"):
            raise Skip(f"needs {unmet[0][:200]}")

    def close(self) -> None:
        """Every process of it has ended when this returns."""
        self._is_closed = True
        self.enclosure.close()
        self.display.stop()
        with self._lock:
            self._held.close()

    def _enclose(self) -> None:
        own = replace(
            self.view,
            mounts=[*self.view.mounts, Mount(self._notes, NOTES, writable=True)],
            env={**self.view.env, **_SESSION},
        )
        self.enclosure = self._held.enter_context(self._sandbox.enclose(own))
        self._activity = Activity(_proc_of(self.enclosure), self.display.pid)

    def _start_session(self, argv: list[str], enclosure: Enclosure) -> None:
        self._sessions.append(session := self._sandbox.start(argv, enclosure, limits=LIMITS))
        self._held.callback(session.kill)
        threading.Thread(target=_end_with, args=(session, enclosure), daemon=True).start()

    def _await_window(self, name: str, window: str) -> None:
        self._await(lambda: self.shows(window), f"{name} opened no window")

    def _await(self, has_happened: Callable[[], bool], failure: str) -> None:
        worked = began = time.monotonic()
        while not has_happened():
            looked = time.monotonic()
            if not self._activity.wait(0.02, patience=0.03) or time.monotonic() - looked > 0.1:
                worked = time.monotonic()
            now = time.monotonic()
            if (now - worked > _GIVEN_UP or now - began > self._patience) and not has_happened():
                raise Abort(failure)

    def take_notes(self, kind: str) -> list[str]:
        path = self._notes / kind
        if path.is_symlink() or not path.is_file():
            return []
        lines = path.read_text(errors="replace").splitlines()
        path.unlink()
        return list(dict.fromkeys(lines))


def _proc_of(enclosure: Enclosure) -> str:
    holder = enclosure.open()
    if not holder or not os.path.exists(first := f"/proc/{holder.pid}/root/proc/1"):
        raise Skip(
            "needs a sandbox with a /proc of its own. In Docker, that takes "
            "`--security-opt systempaths=unconfined`"
        )
    return os.path.dirname(first)


def _end_with(session: Program, enclosure: Enclosure) -> None:
    """Nothing may go on running that is no longer held to the limits."""
    with closing(enclosure), suppress(Abort):
        session.wait_blocking(math.inf)


def _kills_for_memory() -> int:
    found = re.search(r"oom_kill (\d+)", Path("/proc/vmstat").read_text())
    return int(found[1]) if found else 0
