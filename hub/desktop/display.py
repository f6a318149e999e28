"""An X display with no monitor, in a sandbox of its own, where no agent can end or replace it."""

import io
import os
import select
import socket
import struct
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, cast

import xcffib
import xcffib.xproto
import xcffib.xtest
from PIL import Image

from hub.desktop.png import PngEncoder
from hub.errors import Abort
from hub.sandbox import Mount, Sandbox, View

SOCKETS = "/tmp/.X11-unix"
# A key that repeats would depend on the machine's load. Shared memory cannot cross sandboxes, and
# OpenGL would double the server's memory.
_FLAGS = "-nolisten tcp -noreset -r -s 0 -dpi 96 -extension GLX -extension MIT-SHM -fbdir /tmp"
_LONGEST_PROPERTY = 1024


class DisplayGone(Abort):
    pass


class Display:
    """`:0`, for any sandbox that is given `mount`. One thread at a time may use it."""

    def __init__(
        self, sandbox: Sandbox, folder: Path, size: tuple[int, int], patience: float
    ) -> None:
        self.size = size
        self.mount = Mount(folder / Path(SOCKETS).name, SOCKETS)
        self._held = ExitStack()
        self._png = PngEncoder(size)
        try:
            self._start(sandbox, folder, patience)
            self._connect(folder)
        except BaseException:
            self.close()
            raise

    @property
    def passed_limit(self) -> str | None:
        """Its clients can make it hold any amount of memory."""
        finished = self._server.wait_blocking(0) if self._server.has_ended else None
        return finished.overran if finished and finished.exhausted else None

    def send(self, event: int, detail: int, x: int = 0, y: int = 0) -> None:
        """An event of the keyboard or the mouse. It has arrived only after `sync`."""
        with self._talking():
            self._test.FakeInput(event, detail, 0, self._root, x, y, 0)

    def sync(self) -> None:
        with self._talking():
            self._x.core.GetInputFocus().reply()
            # Every client is told of a change to the keyboard.
            with suppress(xcffib.Error):
                while self._x.poll_for_event():
                    pass

    def keyboard(self) -> dict[int, list[int]]:
        """By key code, the symbols that it types: plain, with Shift, and so on."""
        with self._talking():
            first, last = self._x.setup.min_keycode, self._x.setup.max_keycode
            reply = self._x.core.GetKeyboardMapping(first, last - first + 1).reply()
        symbols, each = list(reply.keysyms), reply.keysyms_per_keycode
        return {first + n: symbols[n * each : (n + 1) * each] for n in range(last - first + 1)}

    def assign(self, code: int, symbol: int) -> None:
        with self._talking():
            self._x.core.ChangeKeyboardMapping(1, code, 2, [symbol, symbol])

    def is_managed(self) -> bool:
        return bool(self._property(self._root, "_NET_SUPPORTING_WM_CHECK"))

    def windows(self, name: str) -> list[str]:
        """A property of each window, such as WM_CLASS, or _NET_WM_NAME for its title."""
        listed = memoryview(self._property(self._root, "_NET_CLIENT_LIST"))
        ids = listed[: len(listed) // 4 * 4].cast("I")
        return [self._property(window, name).decode(errors="replace") for window in ids]

    def picture(self, kind: str) -> bytes:
        """As `png` or `jpeg`, with the pointer in it."""
        self.sync()
        length = 4 * self.size[0] * self.size[1]
        pixels = os.pread(self._frame, length, os.fstat(self._frame).st_size - length)
        if kind == "png":
            return self._png.encode(pixels)
        image, file = Image.frombytes("RGB", self.size, pixels, "raw", "BGRX"), io.BytesIO()
        image.save(file, kind, quality=80)
        return file.getvalue()

    def stop(self) -> None:
        """From any thread. What is under way raises `DisplayGone`."""
        self._server.kill()

    def close(self) -> None:
        self._held.close()

    def _start(self, sandbox: Sandbox, folder: Path, patience: float) -> None:
        (folder / Path(SOCKETS).name).mkdir(parents=True, exist_ok=True)
        view = View([], folder, folder)
        ready, told = os.pipe()
        with open(ready, "rb", buffering=0) as answer:
            screen = ["-screen", "0", "{}x{}x24".format(*self.size), "-displayfd", str(told)]
            with open(told, "wb"):
                self._server = sandbox.start(
                    ["Xvfb", ":0", *screen, *_FLAGS.split()], view, fds=[told]
                )
            self._held.callback(self._end_server)
            waiting = select.poll()
            waiting.register(answer)
            # It ends if the line that it writes is not read to its end.
            if not (waiting.poll(1000 * patience) and answer.readline()):
                raise Abort(
                    f"the display did not start: Xvfb {self._server.wait_blocking(1).failure}"
                )

    def _end_server(self) -> None:
        self._server.kill()
        with suppress(Abort):
            self._server.wait_blocking(0)

    def _connect(self, folder: Path) -> None:
        self._frame = os.open(folder / "Xvfb_screen0", os.O_RDONLY)
        self._held.callback(os.close, self._frame)
        # A socket's path may have only 108 bytes.
        near = os.open(folder / Path(SOCKETS).name, os.O_PATH)
        self._held.callback(os.close, near)
        with socket.socket(socket.AF_UNIX) as line, self._talking():
            line.connect(f"/proc/self/fd/{near}/X0")
            peer = line.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, struct.calcsize("3i"))
            self.pid: int = struct.unpack("3i", peer)[0]
            self._x: Any = cast(Any, xcffib.Connection)(fd=line.detach())
            self._held.callback(self._disconnect)
            self._root = self._x.setup.roots[0].root
            self._test = self._x(xcffib.xtest.key)
            # No other client can then shut this one out by grabbing the server.
            self._test.GrabControl(True)

    def _disconnect(self) -> None:
        with suppress(xcffib.ConnectionException):
            self._x.disconnect()

    def _property(self, window: int, name: str) -> bytes:
        """Empty if the window has just closed."""
        core = self._x.core
        with self._talking(), suppress(xcffib.Error):
            atom = core.InternAtom(False, len(name), name).reply().atom
            return bytes(
                core.GetProperty(False, window, atom, 0, 0, _LONGEST_PROPERTY).reply().value.buf()
            )
        return b""

    @contextmanager
    def _talking(self) -> Iterator[None]:
        try:
            yield
        except xcffib.XcffibException:
            ended = self._server.wait_blocking(1)
            raise DisplayGone(f"the display went away: Xvfb {ended.failure}") from None
