"""Issuing proposals, and reading those issued."""
