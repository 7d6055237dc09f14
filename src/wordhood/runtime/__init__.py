"""Where work runs: threads, memory, checkpoints, a cluster or a GPU."""
