"""What a customer does with a project besides answering: ask for a quote, share it, follow it."""
