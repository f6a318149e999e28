"""Running a task's own code: sandboxes, processes, workspaces, and reading its score."""
