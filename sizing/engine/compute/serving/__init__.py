"""Serving a model: what is asked, the replicas that carry it, and the working."""
