"""From workloads to GPUs, and from GPUs to nodes."""
