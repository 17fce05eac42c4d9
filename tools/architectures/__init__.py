"""Compares the config reader with transformers. docs/models.md says how to run it."""
