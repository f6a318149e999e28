"""What a rollout acts on and looks at: a browser, or a desktop."""

import re
from abc import ABC, abstractmethod
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass

from hub.browser.tab import ImageFormat
from hub.browser.targets import Control, Hit
from hub.browser.window import Window
from hub.tasks.engine.actions import Action

# It is in every link, and differs in every rollout.
EPISODE_URL = re.compile(r"(?:(?:https?:)?//[^\s\"/]+)?/_hub/e/[hp]-[0-9a-f-]+")


@dataclass(frozen=True, kw_only=True)
class Observation:
    #: PNG or JPEG. Empty if the rollout has no page.
    screenshot: bytes = b""
    url: str = ""
    #: The tabs' titles, and the place of the one in front.
    tabs: tuple[str, ...] = ()
    tab: int = 0
    #: The message of the dialog that is open.
    dialog: str = ""
    accessibility: str | None = None
    controls: tuple[Control, ...] | None = None
    #: What an action such as a shell command printed.
    output: str | None = None
    action_error: str | None = None
    #: No further action has any effect: call `finish`.
    done: bool = False

    def __repr__(self) -> str:
        shown = vars(self) | {"screenshot": f"{len(self.screenshot)} bytes"}
        return f"Observation({', '.join(f'{name}={value!r}' for name, value in shown.items())})"


class Screen(ABC):
    #: A browser's, for an agent or a reward that works on the page itself.
    window: Window | None = None

    @property
    @abstractmethod
    def pointer(self) -> tuple[int, int]: ...

    @property
    @abstractmethod
    def is_visible(self) -> bool:
        """Whether there is anything to take a picture of."""

    @property
    @abstractmethod
    def stopped_by(self) -> str | None:
        """What the agent did that stopped it, such as passing a limit."""

    @property
    def has_ended(self) -> bool:
        return bool(self.stopped_by)

    @property
    def elapsed(self) -> float:
        """In seconds of stepped time."""
        return 0

    def step(self) -> AbstractContextManager[None]:
        """Around each step, for the limits that apply to one."""
        return nullcontext()

    @abstractmethod
    async def act(self, action: Action) -> None:
        """Returns when it is quiet again. `BadInput` is an `action_error`."""

    @abstractmethod
    async def rest(self, seconds: float | None = None) -> None:
        """Let it finish saving, or let that much time pass."""

    @abstractmethod
    async def picture(self, kind: ImageFormat) -> bytes: ...

    @abstractmethod
    async def observe(
        self, screenshot: bytes, *, tree: bool, controls: bool = False
    ) -> Observation: ...

    @abstractmethod
    async def text(self) -> str: ...

    async def hit_by(self, action: Action) -> Hit | None:
        """The control that a click is about to go to, if that can be known."""
        return None

    async def close(self) -> None:  # noqa: B027
        """Free what it holds itself."""
