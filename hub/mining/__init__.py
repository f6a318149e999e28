"""Finding tasks in an app by playing it, and proving each by replay. See docs/mining.md."""
