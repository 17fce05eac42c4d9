"""Models: their shape, what they weigh, and how one is read from a config.json."""
