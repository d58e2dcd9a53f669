"""What the cases and runs are called. The suite reads this, so it imports no NumPy."""

DENSE = ("uniform", "euclidean", "integers")
SPARSE = ("sparse-floats", "sparse-integers")
TOURS, CALLS, BATCHES = "tours", "calls", "batches"
VEHICLES = ("X-n106-k14", "X-n200-k36", "X-n513-k21")

SIZES, SPARSE_SIZES = (10, 100, 1000, 2000), (100, 1000, 2000, 20_000)

DROP_IN, ASSIGN, ELKAI = "`linear_sum_assignment`", "`assign`", "elkai"
IMPORT = "`import wayfare` after NumPy"
SHARES_OF_CAP = (0.25, 1)  # The limits on vehicle problems.
