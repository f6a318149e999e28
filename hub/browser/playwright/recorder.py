"""Seeing an agent's actions, while it works with Playwright's own objects."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, wraps
from typing import Any

from playwright import sync_api as api

from hub.browser.playwright.waiting import WAITS, pauses

_OWNERS = (api.Browser, api.BrowserContext, api.Page, api.Frame, api.Locator, api.ElementHandle,
           api.Mouse, api.Keyboard, api.Touchscreen)  # fmt: skip
_ACTIONS = """bring_to_front check clear click close dblclick dispatch_event down drag_and_drop
    drag_to evaluate fill focus go_back go_forward goto hover insert_text move press
    press_sequentially reload select_option set_checked set_content set_input_files tap type
    uncheck up wait_for_timeout wheel""".split()  # noqa: SIM905
_LONGEST_ARGUMENT = 300

#: Given an action, the page that it was on if that is known, and its error.
Listener = Callable[[str, api.Page | None, str | None], None]

_thread = threading.local()


@contextmanager
def recording(
    listener: Listener,
    on_wait: Callable[[str, api.Page | None, float], None] | None = None,
    *,
    stepped: bool = False,
) -> Iterator[None]:
    """Report this thread's actions, and its waits in seconds. Other threads are left alone."""
    _wrap_actions()
    _thread.listener, _thread.on_wait, _thread.stepped = listener, on_wait, stepped
    try:
        yield
    finally:
        _thread.listener = None


@cache
def _wrap_actions() -> None:
    for owner in _OWNERS:
        for name in (*_ACTIONS, *WAITS):
            method = vars(owner).get(name)
            if callable(method) and not hasattr(method, "is_recorded"):
                setattr(owner, name, _recorded(method))


def _recorded(method: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(method)
    def call(self: Any, *args: Any, **kwargs: Any) -> Any:
        listener: Listener | None = getattr(_thread, "listener", None)
        if listener is None:
            return method(self, *args, **kwargs)
        words = [*map(_shown, args), *(f"{key}={_shown(value)}" for key, value in kwargs.items())]
        action = f"{_subject(self)}.{method.__name__}({', '.join(words)})"
        page = self if isinstance(self, api.Page) else getattr(self, "page", None)
        for seconds in pauses(self, method.__name__, args, kwargs) if _thread.stepped else ():
            _thread.on_wait(f"wait for {action}", page, seconds)
        if method.__name__ in WAITS:
            return method(self, *args, **kwargs)
        try:
            result = method(self, *args, **kwargs)
        except api.Error as error:
            listener(
                action,
                page,
                f"{type(error).__name__}: {error.message.strip().splitlines()[0][:300]}",
            )
            raise
        if method.__name__ != "wait_for_timeout":
            listener(action, page, None)
        elif _thread.on_wait:
            _thread.on_wait(action, page, (*args, *kwargs.values())[0] / 1000)
        return result

    vars(call)["is_recorded"] = True
    return call


def _subject(target: object) -> str:
    if isinstance(target, api.Locator):
        selector = repr(target).rpartition(" selector=")[2].removesuffix(">")
        return f"locator({selector.replace('internal:', '')})"
    return type(target).__name__.lower()


def _shown(value: object) -> str:
    text = _subject(value) if isinstance(value, api.Locator) else repr(value)
    return text if len(text) <= _LONGEST_ARGUMENT else f"{text[:_LONGEST_ARGUMENT]}…"
