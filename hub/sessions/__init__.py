"""The service over the rules and the store."""
