"""Programs that run in the sandbox. They use the standard library alone."""
