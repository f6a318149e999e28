"""Tasks whose apps the hub hosts, and whose scripts call an episode."""
