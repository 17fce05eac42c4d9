"""Exact arithmetic, searching and words, which know nothing of GPUs."""
