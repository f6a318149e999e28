"""Groups, rollouts, their actions and their replay."""
