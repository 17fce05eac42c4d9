"""What is asked. `compute.resolve` completes it with defaults."""
