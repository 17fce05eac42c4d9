"""What a proposal says, whichever medium shows it."""
