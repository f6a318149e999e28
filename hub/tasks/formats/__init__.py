"""The kinds of task, one module for each. `base` has the protocol that they share."""
