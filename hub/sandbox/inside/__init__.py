"""Code that runs inside a task's scripts, not in the runner."""
