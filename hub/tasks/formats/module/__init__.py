"""Task modules: a task.py. `lifecycle` and `variants` run inside its sandbox."""
