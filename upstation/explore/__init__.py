"""Public pages about the performance prediction."""
