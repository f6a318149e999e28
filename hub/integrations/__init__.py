"""The engine as other tools want it. Each tool has a module, and an extra of the same name."""
