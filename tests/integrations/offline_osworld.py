"""OSWorld's own UI-TARS agent, from the package desktop-env, plays against a scripted model."""

from mm_agents.uitars15_v1 import UITARSAgent

from hub.integrations.osworld import DesktopEnv
from tests.tasks.kit import APPS, bundle
from tests.tasks.model_server import completion, model_server

SETTINGS = {
    "temperature": 0,
    "top_k": -1,
    "top_p": 1,
    "max_tokens": 100,
    "infer_mode": "qwen25vl_normal",
    "prompt_style": "qwen25vl_normal",
    "input_swap": True,
    "language": "English",
    "max_pixels": 16384 * 28 * 28,
    "min_pixels": 100 * 28 * 28,
    "callusr_tolerance": 1,
}
REWARD = """
state = go()["current_state"]
print("REWARD:", float((state["count"], state.get("typed")) == (1, "café")))
"""


def test_it_finishes_a_task(tmp_path, monkeypatch):
    bundle(tmp_path, "a", reward=REWARD)
    replies = [
        "Thought: Add one.\nAction: click(start_box='(14,14)')",
        "Thought: Now the box.\nAction: click(start_box='(40,55)')",
        "Thought: Fill it.\nAction: type(content='café')",
        "Thought: That is all.\nAction: finished(content='')",
    ]
    with (
        model_server(lambda _: completion(replies.pop(0))) as server,
        DesktopEnv(path=tmp_path, apps=APPS, provider_name="docker", headless=True) as env,
    ):
        monkeypatch.setenv("DOUBAO_API_URL", server.url)
        monkeypatch.setenv("DOUBAO_API_KEY", "none")
        agent = UITARSAgent("scripted", SETTINGS)
        agent.reset()
        env.reset(task_config={"id": "a"})
        seen, done = env._get_obs(), False
        env.controller.start_recording()
        while not done:
            for action in agent.predict(seen["instruction"], seen)[1]:
                seen, _, done, info = env.step(action, 0)
                assert "action_error" not in info
        assert (env.evaluate(), replies) == (1, [])
        env.controller.end_recording(str(tmp_path / "recording.mp4"))
