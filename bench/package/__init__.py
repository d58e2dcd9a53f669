"""Measures the Python package, under the interpreter that has it and its peers."""
