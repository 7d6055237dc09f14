"""The parts that compiled kernels are made of."""
