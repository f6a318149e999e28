"""The nine checks that every app is held to; docs/check.md describes them."""
