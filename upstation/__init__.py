"""UpStation: size and quote GPU infrastructure."""

__version__ = "0.1.0"
