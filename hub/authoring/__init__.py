"""Starting a task of one's own."""
