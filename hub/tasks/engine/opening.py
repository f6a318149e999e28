"""Making the window that a stage's pages are opened in."""

from hub.browser.desktop import Desktop
from hub.browser.pace import Pace
from hub.browser.strip import STRIP_HEIGHT
from hub.browser.window import WindowSettings
from hub.runtime import runtime_script
from hub.settings import clock_start
from hub.tasks.engine.browser_screen import BrowserScreen
from hub.tasks.engine.group import Group
from hub.tasks.formats.stage import Stage

#: The hub puts the runtime in what it serves. An empty frame gets it only once it is written to,
#: since a page from the hub may yet take over its window.
_IN_UNSERVED_FRAMES = """if (self !== top && !location.protocol.startsWith("http")) {
  const start = () => { if (!globalThis.cuaHub) { %s } };
  if (location.href !== "about:blank") start();
  else for (const name of ["open", "write", "writeln"]) {
    document[name] = (...parts) => (start(), Document.prototype[name].apply(document, parts));
  }
}"""


async def new_screen(
    group: Group, stage: Stage, *, desktop: bool, has_strip: bool
) -> BrowserScreen:
    """It has no tab yet."""
    task, conditions, options = group.task, group.conditions, group.machinery.rig.options
    width, height = task.viewport or options.viewport
    settings = WindowSettings(
        viewport=(width, max(1, height - STRIP_HEIGHT) if has_strip else height),
        timezone=options.timezone,
        patience=options.page_timeout,
        home=stage.home,
        unlisted=stage.unlisted,
        desktop=desktop,
        stepped=conditions.stepped and desktop,
        offline=stage.foreign_pages,
        proxy=stage.proxy,
    )
    start = 1000 * (clock_start(conditions.clock, options.timezone) or 0)
    window = await group.machinery.browsers.new_window(settings, stage.pages[0].app)
    pace = Pace(window, start if conditions.stepped else None, conditions.seed)
    screen = BrowserScreen(Desktop(window, pace, has_strip=has_strip), options.tick)
    screen.desktop.devices.jumps = stage.pointer_jumps
    if not desktop and options.headless:
        window.accept_dialogs()
    return screen


async def open_pages(screen: BrowserScreen, stage: Stage) -> None:
    """The first is left in front. Raises if one shows no app."""
    pace, script = screen.desktop.pace, runtime_script("foreign.js").decode()
    if stage.foreign_pages:
        await screen.window.add_script(pace.after_clock(script))
    elif pace.now is not None:
        await screen.window.add_script(pace.after_clock(_IN_UNSERVED_FRAMES % script))
    await stage.prepare_browser(screen.window)
    async with screen.window.browser.openings:
        tabs = [await screen.open(page, may_be_blank=stage.foreign_pages) for page in stage.pages]
    if len(tabs) > 1:
        await screen.desktop.commands.switch_to(tabs[0])
        await screen.desktop.run_until(None)
