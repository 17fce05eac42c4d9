"""The catalog pages: public ones, and those with which staff keep it."""
