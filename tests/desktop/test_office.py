import asyncio
import subprocess
import sys
from pathlib import Path

import pytest

from hub.desktop import programs
from hub.tasks import Engine

EXAMPLES = Path(__file__).parents[2] / "examples"

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("display")]


def rewards(name, *players):
    async def one(rollout, player):
        async with rollout:
            await player(rollout)
            outcome = await rollout.finish()
            assert outcome.status == "scored", outcome
            return outcome.reward

    async def run():
        async with Engine(EXAMPLES / name) as engine:
            if problem := engine.tasks[name].problem:
                pytest.skip(str(problem))
            return await asyncio.gather(*map(one, await engine.group(name, len(players)), players))

    return asyncio.run(run())


async def oracle(rollout):
    await rollout.task.oracle.play(rollout)


async def noop(rollout):
    pass


@pytest.mark.parametrize(
    "name", ["calc-order-total", "writer-notice-heading", "impress-closing-slide"]
)
def test_an_example_is_solved_by_its_oracle_and_not_by_nothing(name):
    assert rewards(name, oracle, noop) == [1, 0]


def test_keys_keep_their_order_and_an_open_dialog_keeps_a_save_from_happening():
    async def in_one_step(rollout):
        arrows = [{"type": "key", "text": key} for key in ("right", *["down"] * 4)]
        # The first Enter closes a dialog.
        dialog = [{"type": "key", "text": key} for key in ("ctrl+1", "alt+f")]
        await rollout.step([*arrows, *dialog, {"type": "type", "text": "\n=SUM(B2:B4)\n"}])

    async def leaves_a_dialog(rollout):
        await oracle(rollout)
        await rollout.step({"type": "key", "text": "ctrl+1"})

    assert rewards("calc-order-total", in_one_step, leaves_a_dialog) == [1, 0]


def test_the_benchmark_prints_its_table():
    if not programs.CALC.is_installed() or not programs.BY_COMMAND["xdotool"].is_installed():
        pytest.skip("it needs Calc and xdotool")
    argv = [sys.executable, "-m", "benchmarks.desktop", "--rounds=1", "--at-once=1", "--laps=1"]
    run = subprocess.run(argv, cwd=EXAMPLES.parent, capture_output=True, text=True)
    assert (run.returncode, "| Steps a second | " in run.stdout) == (0, True), run.stderr
