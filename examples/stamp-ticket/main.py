"""A task in Cua-Bench's form. Its page is a whole document, so it needs nothing from npm."""

from pathlib import Path

import cua_bench as cb

ZONES = {"Harbour": "B", "Airport": "C"}
window = None


@cb.tasks_config(split="train")
def variants():
    return [
        cb.Task(
            description=f"Stamp one ticket for the zone that the {stop} stop is in.",
            task_id=stop.lower(),
            metadata={"zone": zone},
            computer={"provider": "native", "setup_config": {"width": 1280, "height": 720}},
        )
        for stop, zone in ZONES.items()
    ]


@cb.setup_task(split="train")
async def start(task: cb.Task, session: cb.DesktopSession):
    global window
    page = Path(__file__).parent / "gui" / "index.html"
    window = await session.launch_window(html=page.read_text("utf-8"), title="Tickets")


@cb.solve_task(split="train")
async def solve(task: cb.Task, session: cb.DesktopSession):
    await session.click_element(window, f"input[value={task.metadata['zone']}]")
    await session.click_element(window, "button")


@cb.evaluate_task(split="train")
async def evaluate(task: cb.Task, session: cb.DesktopSession):
    return await session.execute_javascript(window, "stamped") == [task.metadata["zone"]]
