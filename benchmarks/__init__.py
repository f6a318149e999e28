"""Speed and memory measurements; docs/performance.md describes them."""
