import asyncio

import pytest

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

    async def titles():
        async with Engine(folder) as engine:
            if problem := engine.tasks["a"].problem:
                pytest.skip(str(problem))
            (rollout,) = await engine.group("a")
            async with rollout:
                assert not rollout.failure
                return await rollout.text()

    assert name.partition(".")[0] in asyncio.run(titles())
