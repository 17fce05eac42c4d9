"""What a checkpoint weighs: each module has a format of its own."""
