"""The one way to run code that is not ours: a task's scripts, its oracle, or an agent's shell.

sandbox = Sandbox("auto", scratch)
view = View([Mount(folder, "/task")], cwd=folder, tmp=scratch / "tmp")
finished = await sandbox.start(["make"], view).wait(seconds=60)

A program that is started on a view has a sandbox to itself. Several can share one:

with sandbox.enclose(view) as desktop:
    await sandbox.start(["./setup"], desktop).wait(seconds=60)
"""

from hub.sandbox.diagnosis import Obstacle, diagnose
from hub.sandbox.doors import Door
from hub.sandbox.enclosure import Enclosure
from hub.sandbox.program import Finished, Limits, Program
from hub.sandbox.sandbox import Isolation, Sandbox, remove_tree
from hub.sandbox.view import Mount, View

__all__ = [
    "Door",
    "Enclosure",
    "Finished",
    "Isolation",
    "Limits",
    "Mount",
    "Obstacle",
    "Program",
    "Sandbox",
    "View",
    "diagnose",
    "remove_tree",
]
