"""The learned policy against the same model in PyTorch, in an environment of its own."""
