"""What rollouts came to: results, verdicts and comparisons, and their pages."""
