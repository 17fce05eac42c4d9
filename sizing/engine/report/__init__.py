"""The chosen design, told: its summary, facilities, hand-over and cost of ownership."""
