"""Putting rewards to the test, on end states and with no browser; docs/audit.md describes it."""
