"""The table of what the engine needs. Each need is tried for real, not looked up by its name."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from hub.browser.chromium import open_chromium
from hub.browser.programs import find_chromium
from hub.doctor.installers import Apt, Installer, PlaywrightInstall
from hub.errors import Unavailable
from hub.sandbox.diagnosis import diagnose

#: With no font for them, characters are all drawn as one box.
_PICTURES = """(characters) => characters.map((character) => {
  const canvas = document.createElement("canvas"), pen = canvas.getContext("2d");
  pen.font = "32px sans-serif";
  pen.fillText(character, 0, 40);
  return canvas.toDataURL();
})"""
_IN_NO_FONT = "\U0010fffd"


@dataclass(frozen=True)
class Need:
    name: str
    #: Says what it found, or raises `Unavailable` with what is wrong.
    check: Callable[[], str]
    #: They are tried in turn, until the check passes.
    installers: tuple[Installer, ...]
    #: The need without which this one cannot be checked.
    after: "Need | None" = None


def _in_a_page(script: str, argument: object = None) -> Any:
    async def evaluate() -> Any:
        async with open_chromium() as browser:
            return await (await browser.new_page()).evaluate(script, argument)

    return asyncio.run(evaluate())


def _chromium() -> str:
    _in_a_page("0")
    return str(find_chromium())


def _font(characters: str) -> str:
    box, *pictures = _in_a_page(_PICTURES, [_IN_NO_FONT, *characters])
    if lacking := [each for each, drawn in zip(characters, pictures, strict=True) if drawn == box]:
        raise Unavailable(f"no font has {' '.join(f'U+{ord(each):04X}' for each in lacking)}")
    return "Chromium draws them"


def _bubblewrap() -> str:
    if obstacle := diagnose():
        raise Unavailable(str(obstacle))
    return "it confines a program"


CHROMIUM = Need(
    "Chromium",
    _chromium,
    (
        Apt("chromium-headless-shell fonts-liberation"),
        # Ubuntu has no such package. Playwright's libraries need root, and may be there already.
        PlaywrightInstall("--only-shell chromium"),
        PlaywrightInstall("--with-deps --only-shell chromium"),
    ),
)
ENGINE = (
    CHROMIUM,
    Need("Emoji", partial(_font, "😀🎉"), (Apt("fonts-noto-color-emoji"),), CHROMIUM),
    Need("Chinese, Japanese, Korean", partial(_font, "说あ한"), (Apt("fonts-noto-cjk"),), CHROMIUM),
    Need("bubblewrap", _bubblewrap, (Apt("bubblewrap"),)),
)
