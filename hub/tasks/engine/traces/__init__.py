"""The record of one rollout, and its folder."""
