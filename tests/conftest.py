"""What the command's tests and the package's share."""

import os

import pytest

# These tests expect CUDA to be refused, unless they load its emulation.
os.environ["CUDA_VISIBLE_DEVICES"] = ""


@pytest.fixture(scope="session")
def tiny():
    """Gives a training configuration that takes a moment, with a few steps of every loss."""

    def configuration(problem="tsp", **changes):
        shared = {"steps": 2, "batch": 2, "stops": 10, "starts": 4}
        return {
            "problem": problem,
            "model": {"width": 16, "heads": 2, "layers": 1, "hidden": 16},
            "held_out": {"count": 4, "iterations": 20},
            "stages": [
                {"loss": "imitation", **shared, "labels": 8, "label_iterations": 20},
                {"loss": "pomo", **shared},
                {"loss": "memento", **shared, "attempts": 3},
                {"loss": "compass", **shared, "latents": 2},
            ],
            **changes,
        }

    return configuration
