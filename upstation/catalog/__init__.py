"""What is for sale, and the planning conventions."""
