"""Races Wayfare against other solvers. docs/benchmarks.md describes the method."""
