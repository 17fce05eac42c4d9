"""Which design to recommend, and what would change it."""
