class ConfigError(ValueError):
    """A config that cannot be read. The message is for the person who supplied it."""
