"""What the runs are called. The suites read this, so it imports no NumPy."""

SCIPY, LAP = "SciPy", "lap"

# The ways to run Wayfare.
COLD, LEARNED, PEELED, STREAMED = "cold", "learned", "peeled", "streamed"

# The builds that run them, and the Hungarian method of the first.
WIDEST, AVX2, HUNGARIAN = "Wayfare", "AVX2 only", "Hungarian"


def name(solver: str, start: str = COLD) -> str:
    return f"{solver}, {start}"
