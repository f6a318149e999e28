"""A reward can tell how the agent ended, and is told the same on a replay and a regrade."""

import pytest

from hub.audit.end_state import EndState
from hub.audit.scorer import open_scorer
from hub.tasks.engine.replay import replay
from tests.engine.kit import Desk, click, desk_task

#: As for a task that cannot be done, it does not call the hub.
REWARD = """
print("REWARD:", {"failure": 1, "": 0.5, "success": 0}[os.environ["CUA_GYM_AGENT_STATUS"]])
"""


@pytest.mark.parametrize(
    ("last", "reward"),
    [
        ({"type": "fail"}, 1),
        pytest.param({"type": "done"}, 0, marks=pytest.mark.slow),
        pytest.param(click(3), 0.5, marks=pytest.mark.slow, id="out of steps"),
    ],
)
def test_a_reward_tells_fail_from_done(new_engine, tmp_path, last, reward):
    task = desk_task(tmp_path / "tasks", reward=REWARD)
    engine = new_engine(task, traces=tmp_path / "traces", max_steps=1)
    desk = Desk(engine, engine.run(engine.engine.group("desk"))[0])
    desk.step(last)
    assert desk.finish().reward == reward
    folder = desk.rollout.trace.folder

    async def regrade():
        rig = await engine.engine.start()
        async with open_scorer(rig, desk.rollout.task, EndState.read(folder)) as scorer:
            return (await scorer.score()).outcome

    assert engine.run(regrade()).reward == reward
    unlimited = new_engine(task, max_steps=None)
    assert unlimited.run(replay(unlimited.engine, folder)).outcome.reward == reward
