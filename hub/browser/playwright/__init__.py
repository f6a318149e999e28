"""What goes through Playwright: the relay that lends it a window, and what the checks drive."""
