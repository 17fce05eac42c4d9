"""Training and fine-tuning: what is asked, the GPUs that it takes, and the working."""
