"""What is for sale and the planning conventions, as one immutable snapshot."""
