"""Measures the product against its speed targets. docs/performance.md has the method and the figures."""
