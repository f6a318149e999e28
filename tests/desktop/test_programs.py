import asyncio
import io
import subprocess

import pytest
from PIL import Image

from hub.desktop import fittings, programs
from hub.tasks import Engine
from tests.desktop.kit import STEPS, bundle

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("display")]

FILES = """
    from PIL import Image
    for name in ("plum.png", "plum.pdf"):
        Image.new("RGB", (200, 200), "purple").save(name)
    open("plum.txt", "w").close()
"""


@pytest.mark.parametrize("name", ["plum.txt", "plum.pdf", "plum.png", "Documents"])
def test_an_open_step_shows_the_file_in_its_program(tmp_path, name):
    opens = {"type": "open", "parameters": {"path": f"/home/user/{name}"}}
    folder = bundle(tmp_path, "a", setup=FILES, config=[*STEPS, opens])

    async def seen():
        async with Engine(folder) as engine:
            if problem := engine.tasks["a"].problem:
                pytest.skip(str(problem))
            (rollout,) = await engine.group("a")
            async with rollout:
                assert not rollout.failure
                return await rollout.text(), (await rollout.observe()).screenshot

    titles, screenshot = asyncio.run(seen())
    assert name.partition(".")[0] in titles
    # The background is black, and a window that is partly off the screen leaves its middle so.
    assert Image.open(io.BytesIO(screenshot)).crop((0, 0, 640, 360)).getbbox()


def test_vs_code_is_started_with_no_dialog_where_the_machine_has_it(tmp_path, monkeypatch):
    (stand_in := tmp_path / "code").write_text('#!/bin/sh\necho "$@"')
    stand_in.chmod(0o755)
    monkeypatch.setattr(programs, "PATH", str(tmp_path))
    monkeypatch.setattr(fittings, "_NOTE", 'note() { echo "$@"; }')
    fittings.fit_out(tmp_path / "fittings", has_browser=False)

    def said(word):
        return subprocess.check_output([tmp_path / "fittings/bin/code", word], text=True).split()

    assert said("--list-extensions") == ["--list-extensions"]
    assert {"launched", "--no-sandbox", "--disable-workspace-trust", "app"} <= set(said("app"))
