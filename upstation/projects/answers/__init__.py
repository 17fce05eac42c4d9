"""Answers: a flat dictionary of only what was said, and the questions that fill it."""
