"""What a customer sees of a design: its page and its PDF."""
