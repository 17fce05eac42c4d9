"""Reads a model's small files from Hugging Face, given its name or address."""
