"""Shared storage: what the work demands, and the nodes that meet it."""
