"""What the assignment suites measure. Unlike the rest of the benchmark, it needs NumPy."""
