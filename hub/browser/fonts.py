"""Whether the machine's fonts can show a page. Without them, different texts look the same."""

from hub.browser.tab import Tab
from hub.browser.window import page_script

_MOST_NAMED = 5


async def font_fault(tab: Tab) -> str | None:
    """What the page needs and no font has, with the remedy."""
    found = await tab.evaluate_in_view(page_script("glyphs.js"))
    if missing := list(dict.fromkeys(each for part in found for each in part)):
        named = ", ".join(f"{each} (U+{ord(each):04X})" for each in missing[:_MOST_NAMED])
        return (
            f"needs characters that no font has, such as {named}: run `cua-hub doctor --fix` for "
            "emoji, Chinese, Japanese and Korean, or install a font for any other script"
        )
    return None
