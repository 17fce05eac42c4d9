"""A customer's own evidence for a served model: a request log, or a benchmark's result."""
