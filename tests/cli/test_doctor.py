"""Finding Chromium, and `cua-hub doctor`."""

import asyncio
import os
import subprocess
import sys
from pathlib import Path

import playwright
import pytest

from hub.browser.browser import Browser
from hub.browser.programs import find_chromium, playwrights_folder
from hub.doctor.needs import Need
from hub.doctor.survey import survey
from hub.errors import Unavailable


def program(path, text="#!/bin/sh\n"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    path.chmod(0o755)
    return path


def doctor(**variables):
    command = [sys.executable, "-m", "hub", "doctor"]
    return subprocess.run(command, env=os.environ | variables, capture_output=True, text=True)


@pytest.mark.skipif(sys.platform != "linux", reason="Playwright's folder is elsewhere")
def test_the_best_chromium_is_found(tmp_path, monkeypatch):
    for name in ("CUA_HUB_CHROMIUM", "PLAYWRIGHT_BROWSERS_PATH"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    program(tmp_path / "bin/chromium-browser", '#!/bin/sh\nexec /snap/bin/chromium "$@"\n')
    with pytest.raises(Unavailable, match="cua-hub doctor --fix"):
        find_chromium()
    full = program(tmp_path / "bin/google-chrome")
    assert find_chromium() == full
    _, newest = (
        program(tmp_path / f"ms-playwright/chromium_headless_shell-{n}/linux/chrome-headless-shell")
        for n in (999, 1200)
    )
    assert (find_chromium(), find_chromium(headless=False)) == (newest, full)
    monkeypatch.setenv("CUA_HUB_CHROMIUM", "google-chrome")
    assert find_chromium() == full
    monkeypatch.setenv("PLAYWRIGHT_BROWSERS_PATH", "0")
    assert playwrights_folder().parent == Path(playwright.__file__).parent / "driver/package"


def test_the_doctor_names_a_chromium_that_is_not_there():
    found = doctor(CUA_HUB_CHROMIUM="/nowhere/chromium")
    assert found.returncode == 1
    assert "LACKING Chromium: CUA_HUB_CHROMIUM is '/nowhere/chromium'" in found.stdout
    assert "LACKING Emoji: it cannot be checked without Chromium" in found.stdout


@pytest.mark.slow
def test_the_doctor_sees_which_fonts_chromium_lacks(tmp_path):
    listing = ["fc-match", "--format=%{file}", "Liberation Sans"]
    latin = Path(subprocess.run(listing, capture_output=True, text=True, check=True).stdout)
    (tmp_path / latin.name).symlink_to(latin)
    (settings := tmp_path / "fonts.conf").write_text(
        f"<fontconfig><dir>{tmp_path}</dir></fontconfig>"
    )
    said = doctor(FONTCONFIG_FILE=str(settings)).stdout
    assert "ok      Chromium" in said
    assert "LACKING Chinese, Japanese, Korean: no font has U+8BF4" in said


def test_installers_are_tried_until_the_need_is_met(tmp_path):
    class Touch:
        def __init__(self, name):
            self.file = tmp_path / name

        def can_help(self):
            return True

        def install(self):
            self.file.touch()
            return True

    def check():
        if not (tmp_path / "right").exists():
            raise Unavailable("it is not there")
        return "it is there"

    need = Need("File", check, tuple(map(Touch, ("wrong", "right", "needless"))))
    assert [each.is_met for each in survey([need], fix=False)] == [False]
    assert [each.is_met for each in survey([need], fix=True)] == [True]
    assert sorted(os.listdir(tmp_path)) == ["right", "wrong"]


@pytest.mark.slow
def test_full_chromium_starts_under_a_long_tmpdir(tmp_path, monkeypatch):
    try:
        monkeypatch.setenv("CUA_HUB_CHROMIUM", str(find_chromium(headless=False)))
    except Unavailable:
        pytest.skip("this machine has only the headless shell")
    (long := tmp_path / ("long" * 30)).mkdir()

    async def version():
        browser = Browser("http://127.0.0.1:1", long, headless=True, timezone="UTC")
        await browser.start()
        try:
            return (await browser.root.send("Browser.getVersion"))["product"]
        finally:
            browser.close()

    assert "Chrome" in asyncio.run(version())
    assert "ok      Chromium" in doctor(TMPDIR=str(long)).stdout
