"""At 1024 by 768, the size that many computer-use models are given, every control is whole."""

import pytest

from tests.apps import boards_data, drive_data, food_data, mail_data

pytestmark = pytest.mark.slow

# Only what is meant to be scrolled sideways may reach past its frame.
CUT_OFF = """() => [...document.querySelectorAll("button, input, select, a")].filter((control) => {
  const box = control.getBoundingClientRect();
  if (!box.width || control.closest(".board-body")) return false;
  for (let frame = control.parentElement; frame; frame = frame.parentElement) {
    const { left, right } = frame.getBoundingClientRect();
    const clips = getComputedStyle(frame).overflowX !== "visible" || !frame.parentElement;
    if (clips && (box.left < left - 1 || box.right > right + 1)) return true;
  }
}).map((control) => control.ariaLabel ?? control.textContent)"""

PLACES = {
    "mail": (
        {**mail_data.SEED, "selectedMessageId": "m1"},
        ["/mail/inbox", *mail_data.ROUTES[-3:]],
    ),
    "drive": (drive_data.SEED | {"selectedItems": ["notes"]}, ["/", "/trash", "/storage"]),
    "boards": (boards_data.with_ui(itemDetailOpenId="site"), ["/", "/my-work"]),
    "food": (food_data.SEED, ["/", "/store/oven", "/checkout", "/orders", "/account"]),
}


@pytest.fixture
def small(tab):
    size = tab.viewport_size
    tab.set_viewport_size({"width": 1024, "height": 768})
    yield
    tab.set_viewport_size(size)


@pytest.mark.parametrize("name", PLACES)
def test_no_control_is_cut_off(open_app, small, name):
    seed, paths = PLACES[name]
    found = {path: open_app(name, seed, path).page.evaluate(CUT_OFF) for path in paths}
    assert found == {path: [] for path in paths}
