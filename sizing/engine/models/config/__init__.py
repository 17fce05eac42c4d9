"""Reads a Hugging Face config.json by what its keys mean."""
