"""Drawings and charts, as SVG to place inline in a page or a PDF."""
