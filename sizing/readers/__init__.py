"""From what people type or upload to values."""
