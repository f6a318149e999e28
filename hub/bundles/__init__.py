"""Finding built apps, and preparing their files."""
