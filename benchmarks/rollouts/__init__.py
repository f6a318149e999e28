"""Benchmarks of the rollout engine: its speed, its repeatability and its memory over time."""
