"""Customers' work: the wizard, the workspace and proposals."""
