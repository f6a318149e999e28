"""Letting a person play rollouts from their own browser, as engine actions."""
