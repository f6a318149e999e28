"""The session that a task's functions are given. Its calls go to the runner, as lines of JSON."""

import base64
import json
import re
from io import BufferedRWPair
from pathlib import Path
from typing import Any

from . import types

_RECT = """(() => {
  const box = document.querySelector(%s)?.getBoundingClientRect();
  return box ? {x: box.x, y: box.y, width: box.width, height: box.height} : null;
})()"""
# An option of a drop-down list has no place on the page: its select is what gets the click.
_REACH = """(() => {
  const element = document.querySelector(%s);
  if (!element) return null;
  const list = element.matches("option") && !element.offsetHeight && element.closest("select");
  const target = list || element;
  target.scrollIntoView({block: "nearest", inline: "nearest", behavior: "instant"});
  const {x, y, width, height} = target.getBoundingClientRect();
  const usable = list && [...list.options].filter((each) => each.matches(":enabled:not([hidden])"));
  return {
    middle: [x + width / 2, y + height / 2],
    option: list ? usable.indexOf(element) : null,
    hasFocus: document.activeElement === target,
  };
})()"""
_MOST_IN_A_STEP = 100


class RolloutOver(BaseException):
    """The oracle has no steps left. Not an Exception, which it is likely to catch and go on."""


class DesktopSession:
    os_type = "linux"

    def __init__(self, link: BufferedRWPair) -> None:
        self._link = link
        self._has_just_clicked = False
        #: Tasks also act through `session.env.step`.
        self.env = self

    def send(self, **message: Any) -> Any:
        """Returns the runner's next message."""
        self._link.write(json.dumps(message).encode() + b"\n")
        self._link.flush()
        if not (line := self._link.readline()):
            raise SystemExit
        return json.loads(line)

    def _call(self, call: str, **arguments: Any) -> Any:
        reply = self.send(call=call, **arguments)
        if reply.get("over"):
            raise RolloutOver
        if "error" in reply:
            raise RuntimeError(reply["error"])
        return reply.get("value")

    def __getattr__(self, name: str) -> Any:
        if name in DESKTOP_CALLS:
            self._call("unsupported", what=f"session.{name}")
        raise AttributeError(f"the session has no {name}")

    async def launch_window(
        self, url: str | None = None, *, html: str | None = None, folder: Any = None, **_: Any
    ) -> Any:
        """The page fills the screen, so a window's title, place and size are not used."""
        if url is not None:
            self._call("unsupported", what="a window on a URL")
        if folder is None:
            return self._call("launch", html=html)
        paths = (path for path in Path(folder).rglob("*") if path.is_file())
        files = {
            path.relative_to(folder).as_posix(): base64.b64encode(path.read_bytes()).decode()
            for path in paths
        }
        return self._call("launch", files=files)

    async def execute_javascript(self, pid: Any, javascript: str) -> Any:
        return self._call("script", window=pid, source=javascript)

    async def get_element_rect(self, pid: Any, selector: str, **_: Any) -> Any:
        return await self.execute_javascript(pid, _RECT % json.dumps(selector))

    async def screenshot(self) -> bytes:
        return base64.b64decode(self._call("screenshot"))

    async def execute_action(self, action: types.Action) -> None:
        # Oracles type 2024-01-15, which is right for the date field of Cua-Bench's own window.
        # Chromium's takes the month, the day and then the year.
        if isinstance(action, types.TypeAction):
            date = re.fullmatch(r"(\d{4})-(\d\d)-(\d\d)", action.text)
            if (
                date
                and await self.execute_javascript(None, "document.activeElement.type") == "date"
            ):
                keys = [types.KeyAction("ArrowLeft")] * 3
                self._act(*keys, types.TypeAction(date.expand(r"\2\3\1")))
                return
        self._act(action)

    step = execute_action

    async def click_element(self, pid: Any, selector: str) -> None:
        found = await self._reach(pid, selector)
        place = found["option"]
        if place == -1:
            raise RuntimeError(f"the option {selector} cannot be chosen")
        is_open = place is not None and found["hasFocus"] and self._has_just_clicked
        if not is_open:
            self._act(types.ClickAction(*found["middle"]), window=pid)
        if place is not None:
            keys = [types.KeyAction(key) for key in ("Home", *["ArrowDown"] * place, "Enter")]
            for start in range(0, len(keys), _MOST_IN_A_STEP):
                self._act(*keys[start : start + _MOST_IN_A_STEP], window=pid)

    async def right_click_element(self, pid: Any, selector: str) -> None:
        found = await self._reach(pid, selector)
        self._act(types.RightClickAction(*found["middle"]), window=pid)

    async def click(self, x: float, y: float) -> None:
        self._act(types.ClickAction(x, y))

    async def right_click(self, x: float, y: float) -> None:
        self._act(types.RightClickAction(x, y))

    async def double_click(self, x: float, y: float) -> None:
        self._act(types.DoubleClickAction(x, y))

    async def move_to(self, x: float, y: float) -> None:
        self._act(types.MoveToAction(x, y))

    async def drag(self, from_x: float, from_y: float, to_x: float, to_y: float) -> None:
        self._act(types.DragAction(from_x, from_y, to_x, to_y))

    async def scroll(self, direction: str = "down", amount: int = 300) -> None:
        self._act(types.ScrollAction(direction, amount))

    async def type(self, text: str) -> None:
        await self.execute_action(types.TypeAction(text))

    async def key(self, key: str) -> None:
        self._act(types.KeyAction(key))

    async def hotkey(self, keys: list[str]) -> None:
        self._act(types.HotkeyAction(keys))

    def _act(self, *actions: types.Action, window: Any = None) -> None:
        self._call("act", window=window, actions=[action.for_engine() for action in actions])
        if not isinstance(actions[-1], types.WaitAction):
            self._has_just_clicked = isinstance(actions[-1], types.ClickAction)

    async def _reach(self, pid: Any, selector: str) -> Any:
        if not (found := await self.execute_javascript(pid, _REACH % json.dumps(selector))):
            raise RuntimeError(f"no element matches {selector}")
        return found


#: The parts of a session that only a real desktop has.
DESKTOP_CALLS = frozenset({
    "apps", "close_all_windows", "computer", "directory_exists", "file_exists",
    "get_accessibility_tree", "get_snapshot", "install_app", "interface", "launch_app",
    "launch_application", "list_dir", "page", "read_bytes", "read_file", "run_command", "sandbox",
    "serve_static", "shell_command", "write_bytes", "write_file",
})  # fmt: skip
