"""The staff pages around the live editor."""
