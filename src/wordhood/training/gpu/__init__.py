"""What runs on a GPU in place of the CPU's kernels. Imported only when one is asked for."""
