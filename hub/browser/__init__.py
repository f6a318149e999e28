"""What the hub does with a real browser: capturing defaults and checking apps."""
