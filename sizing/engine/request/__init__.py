"""What is asked, and the defaults that complete it."""
