import os
from pathlib import Path

import numpy as np
import pytest

os.environ["MPLBACKEND"] = "agg"


@pytest.fixture(scope="session")
def root():
    return Path(__file__).parents[2]


@pytest.fixture
def random():
    return np.random.default_rng(1)


def unaligned(array):
    copy = np.zeros(array.nbytes + 1, np.uint8)[1:].view(array.dtype).reshape(array.shape)
    copy[...] = array
    return copy


def record_field(array):
    records = np.zeros(array.shape, [("pad", "u1"), ("value", "f8")])
    records["value"] = array
    return records["value"]


LAYOUTS = {
    **{
        name: lambda a, name=name: a.astype(name)
        for name in ["f2", "f4", "f8", "i1", "u1", "i4", "u4", "q", "u8", ">f8", ">i4"]
    },
    "fortran": np.asfortranarray,
    "reversed": lambda a: a[::-1, ::-1].copy()[::-1, ::-1],
    "strided": lambda a: a.repeat(2, 0).repeat(3, 1)[::2, ::3],
    "unaligned": unaligned,
    "record": record_field,
    "list": lambda a: a.tolist(),
    "matrix": lambda a: a.view(np.matrix),
    "masked": np.ma.array,
}


@pytest.fixture(params=LAYOUTS)
def layout(request):
    """Holds the same small whole numbers in another way."""
    return LAYOUTS[request.param]
