"""The one layer that drives Chromium: for checks, for capturing defaults and for rollouts."""
