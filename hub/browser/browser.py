"""One Chromium process, which holds a private window for each rollout."""

import asyncio
import fcntl
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import Protocol

from hub.browser.chromium import direct_command, has_headless_shell
from hub.browser.devtools import Connection, Message, Session, SessionEnded
from hub.browser.profiles import Profiles
from hub.browser.scheduling import give_long_turns
from hub.errors import Unavailable

_START_SECONDS = 60
_OPENING_AT_ONCE = 12
# Chromium reads commands from descriptor 3 and answers on 4. It ends when they close, and so
# cannot outlive this process, however that ends. The shell first waits for a line, so that all
# that it starts inherits the scheduling that it is given meanwhile.
_WITH_PIPES = 'read line && exec "$@" 3<&0 4>&1 </dev/null >/dev/null'
# Chromium's GPU thread sets this for a moment. Adding a variable moves the whole environment, which
# now and then crashes a thread that is reading it. Changing one that is there does not.
_SET_BY_CHROMIUM = {"VK_ICD_FILENAMES": os.devnull}


class Context(Protocol):
    """The owner of one of the browser's private profiles."""

    def adopt(self, session: Session, target: Message) -> None: ...

    def hear(self, method: str, params: Message) -> None:
        """An event of the browser, which may be about another context."""


class Browser:
    def __init__(self, url: str, scratch: Path, *, headless: bool, timezone: str) -> None:
        self.headless, self._timezone = headless, timezone
        #: It is the headless shell, which has no windows or tab strip of its own.
        self.is_shell = headless and has_headless_shell()
        self.contexts: dict[str, Context] = {}
        self.folder = Path(tempfile.mkdtemp(prefix="chromium-", dir=scratch))
        self._url = url
        self.connection = Connection(self._tell_end)
        self.root = self.connection.browser
        self.root.listener = self._hear
        self.profiles = Profiles(self.connection)
        #: Turns to open start pages. Hundreds at once would all pass their time limit together.
        self.openings = asyncio.Semaphore(_OPENING_AT_ONCE)
        self._process: subprocess.Popen[bytes] | None = None
        #: The last question whether it is there, and when that was asked.
        self._asked: tuple[asyncio.Future[Message], float] | None = None

    @property
    def pid(self) -> int | None:
        return self._process.pid if self._process else None

    @property
    def silence(self) -> float:
        """The seconds for which it has left `answers_in` waiting."""
        return time.monotonic() - self._asked[1] if self._asked and not self._asked[0].done() else 0

    async def answers_in(self, seconds: float) -> bool:
        if self._asked is None or self._asked[0].done():
            self._asked = self.root.send("Browser.getVersion"), time.monotonic()
        return bool((await asyncio.wait([self._asked[0]], timeout=seconds))[0])

    async def start(self) -> None:
        argv = direct_command(self._url, self.folder / "profile", headless=self.headless)
        (commands, writing), (reading, replies) = os.pipe(), os.pipe()
        log = self.folder / "log"
        # Tabs ask for these too, but the first to close takes them from all in its renderer.
        place = {"TZ": self._timezone, "LC_ALL": "en_US.UTF-8"}
        with log.open("wb") as errors:
            self._process = subprocess.Popen(
                ["/bin/sh", "-c", _WITH_PIPES, "sh", *argv],
                stdin=commands,
                stdout=replies,
                stderr=errors,
                env=os.environ | place | _SET_BY_CHROMIUM | {"TMPDIR": "."},
                # Full Chromium makes a socket in TMPDIR, and dies if the path to that is long.
                cwd=self.folder,
                # Ctrl-C is for the engine, which must not take a closed browser for a result.
                start_new_session=True,
            )
        give_long_turns(self._process.pid)
        os.write(writing, b"\n")
        if sys.platform == "linux":
            # A screenshot then comes in one piece.
            with suppress(OSError):
                fcntl.fcntl(reading, fcntl.F_SETPIPE_SZ, 1 << 19)
        os.close(commands)
        os.close(replies)
        try:
            await self.connection.open(writing, reading)
            async with asyncio.timeout(_START_SECONDS):
                await self.root.send(
                    "Target.setAutoAttach",
                    autoAttach=True,
                    waitForDebuggerOnStart=True,
                    flatten=True,
                    filter=[{"type": "page"}],
                )
        except (SessionEnded, TimeoutError):
            cause = log.read_text(errors="replace").strip().rpartition("\n")[2]
            self.close()
            raise Unavailable(f"Chromium did not start: {cause or 'it gave no reason'}") from None
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        """It has nothing to save, so it is simply killed."""
        self.connection.close()
        if process := self._process:
            self._process = None
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()
        shutil.rmtree(self.folder, ignore_errors=True)

    def _hear(self, method: str, params: Message) -> None:
        if method == "Target.attachedToTarget":
            target = params["targetInfo"]
            session = self.connection.session(params["sessionId"])
            if context := self.contexts.get(target.get("browserContextId", "")):
                context.adopt(session, target)
            elif params["waitingForDebugger"]:
                session.send("Runtime.runIfWaitingForDebugger")
            return
        if method == "Target.detachedFromTarget":
            self.connection.session(params["sessionId"]).end("the tab was closed")
        for context in list(self.contexts.values()):
            context.hear(method, params)

    def _tell_end(self) -> None:
        for context in list(self.contexts.values()):
            context.hear("Browser.ended", {})
