"""What a proposal says, and the pages of those issued."""
