"""A request log, read as a stream and kept as a summary of its load."""
