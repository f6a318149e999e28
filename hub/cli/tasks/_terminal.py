"""Printing a task's text safely, and stopping when asked to."""

import asyncio
import signal
import sys
from collections.abc import Coroutine, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from rich.console import Console
from rich.table import Table
from rich.text import Text

T = TypeVar("T")

_INTERRUPTED = 130


@contextmanager
def interruptible(advice: str) -> Iterator[None]:
    """A scheduler's SIGTERM tidies up as Ctrl-C does."""
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    except KeyboardInterrupt:
        say(advice)
        raise SystemExit(_INTERRUPTED) from None
    finally:
        signal.signal(signal.SIGTERM, before)


def run_async(work: Coroutine[Any, Any, T]) -> T:
    """Inside `interruptible`. SIGTERM cancels the work as Ctrl-C does, so that it tidies up."""

    async def main() -> T:
        task = asyncio.current_task()
        assert task
        asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, task.cancel)
        return await work

    try:
        return asyncio.run(main())
    except asyncio.CancelledError:
        raise KeyboardInterrupt from None
    finally:
        signal.signal(signal.SIGTERM, signal.default_int_handler)


def one_line(text: str) -> str:
    """A task's own text must not steer the terminal."""
    shown = text if text.isprintable() else "".join(c if c.isprintable() else " " for c in text)
    return " ".join(shown.split())


def cell(text: str | None) -> str:
    return one_line(text or "") or "-"


def say(text: str) -> None:
    # Unlike click.echo, this goes through the progress bar's redirection.
    print(one_line(text), file=sys.stderr, flush=True)


def print_table(heads: tuple[str, ...], lines: list[list[str]]) -> None:
    table = Table(*heads, box=None, padding=(0, 2, 0, 0))
    for column in table.columns[1:]:
        column.justify = "right"
    for line in lines:
        table.add_row(*(Text(cell(text)) for text in line))
    Console(highlight=False).print(table)
