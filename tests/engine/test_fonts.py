"""A start page that would show boxes for its text is an error, and no later page is."""

from pathlib import Path

import pytest

from hub.tasks import Engine
from hub.tasks.engine.blocking import BlockingEngine
from tests.engine.kit import SCORING_BUTTON, Desk, desk_task

PAGES = {
    "chinese": "<p>季度</p>",
    "emoji": "<p>Done 🎉</p>",
    "hint": '<input placeholder="季度">',
    "frame": '<iframe srcdoc="季度"></iframe>',
    "icons": f"{SCORING_BUTTON}<input><p>Café \ue001 ⛶ \u200d\ufe0f <b hidden>季度</b></p>",
}


@pytest.fixture(scope="module")
def latin_engine(tmp_path_factory, keywords):
    """Its Chromium has one font, for Latin text."""
    fonts, tasks = tmp_path_factory.mktemp("fonts"), tmp_path_factory.mktemp("tasks")
    latin = next(Path("/usr/share/fonts").rglob("LiberationSans-Regular.ttf"), None)
    if latin is None:
        pytest.skip("needs the Liberation fonts")
    (fonts / "latin.ttf").symlink_to(latin)
    config = f"<fontconfig><dir>{fonts}</dir><cachedir>{fonts}/cache</cachedir></fontconfig>"
    (fonts / "fonts.conf").write_text(config)
    for name, html in PAGES.items():
        desk_task(tasks, name, html=html)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("FONTCONFIG_FILE", str(fonts / "fonts.conf"))
        with BlockingEngine(Engine(tasks, **keywords)) as blocking:
            yield blocking


@pytest.mark.parametrize(
    "name",
    ["chinese", *(pytest.param(n, marks=pytest.mark.slow) for n in ("emoji", "hint", "frame"))],
)
def test_a_start_page_that_lacks_a_font_is_an_error_with_the_remedy(latin_engine, name):
    (rollout,) = latin_engine.run(latin_engine.engine.group(name))
    outcome = latin_engine.run(rollout.finish())
    assert outcome.status == "error"
    assert "`cua-hub doctor --fix`" in outcome.reason
    assert ("🎉 (U+1F389)" if name == "emoji" else "季 (U+5B63)") in outcome.reason


def test_neither_icons_nor_what_the_policy_types_is_an_error(latin_engine):
    desk = Desk(latin_engine, latin_engine.run(latin_engine.engine.group("icons"))[0])
    desk.click(1)
    desk.type("季度")
    assert "季度" in desk.text
    desk.click(0)
    assert desk.finish().reward == 1
