"""Playing a task's own solutions, and the parts of that which other agents share."""
