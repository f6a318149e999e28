"""Making the window that a stage's pages are opened in."""

from hub.browser.desktop import Desktop
from hub.browser.pace import Pace
from hub.browser.window import WindowSettings
from hub.runtime import runtime_script
from hub.settings import clock_start
from hub.tasks.engine.browsers import Browsers
from hub.tasks.engine.group import Group
from hub.tasks.engine.screen import Screen
from hub.tasks.formats.base import Stage
from hub.tasks.model import HOME, Copy
from hub.tasks.scripts.options import RunOptions
from hub.tasks.scripts.sources import SCRIPT_SUFFIXES


async def new_screen(
    browsers: Browsers, options: RunOptions, group: Group, stage: Stage, *, desktop: bool
) -> Screen:
    """It has no tab yet."""
    task, conditions = group.task, group.conditions
    copied = (step.target for step in task.setup if isinstance(step, Copy))
    settings = WindowSettings(
        viewport=task.viewport or options.viewport,
        timezone=options.timezone,
        patience=options.page_timeout,
        home=stage.home,
        # A setup's own scripts hold the seed, and the harness URL.
        unlisted=tuple(p.removeprefix(f"{HOME}/") for p in copied if p.endswith(SCRIPT_SUFFIXES)),
        desktop=desktop,
        stepped=conditions.stepped and desktop,
        offline=stage.foreign_pages,
    )
    start = 1000 * (clock_start(conditions.clock, options.timezone) or 0)
    window = await browsers.new_window(settings)
    pace = Pace(window, start if conditions.stepped else None, conditions.seed)
    screen = Screen(Desktop(window, pace), options.tick)
    screen.desktop.devices.jumps = stage.pointer_jumps
    if not desktop and options.headless:
        window.accept_dialogs()
    if stage.foreign_pages:
        await window.add_script(pace.after_clock(runtime_script("foreign.js").decode()))
    return screen


async def open_pages(screen: Screen, stage: Stage) -> None:
    """The first is left in front. Raises if one shows no app."""
    await stage.prepare_browser(screen.window)
    tabs = [await screen.open(page, may_be_blank=stage.foreign_pages) for page in stage.pages]
    if len(tabs) > 1:
        await screen.desktop.commands.switch_to(tabs[0])
        await screen.desktop.run_until(None)
