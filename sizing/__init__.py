"""Requirement and catalog in, design and documents out. Knows nothing of the site."""
