"""Whatever users hold numbers in, turned into arrays that the library reads."""

import sys
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _core

Floats: TypeAlias = NDArray[np.float64]
Indices: TypeAlias = NDArray[np.intp]

# The layout of wf_pair and of wf_link.
PAIR = np.dtype([("row", np.int32), ("col", np.int32), ("cost", np.float64)])
_NOT_REAL = (str, bytes, complex, np.complexfloating, np.datetime64, np.timedelta64)
_READ_IN_PLACE = tuple(map(np.dtype, (np.float64, np.float32, np.int64, np.int32)))


def is_a(value: object, module: str, name: str) -> bool:
    """Without importing the module: nobody holds its objects before that."""
    return isinstance(value, getattr(sys.modules.get(module), name, ()))


def is_frame(value: object) -> bool:
    return type(value) is not np.ndarray and is_a(value, "pandas", "DataFrame")


def is_sparse(value: object) -> bool:
    return type(value) is not np.ndarray and (
        is_a(value, "scipy.sparse", "sparray") or is_a(value, "scipy.sparse", "spmatrix")
    )


def _has_mask(value: object) -> bool:
    if isinstance(value, list | tuple):
        return "numpy.ma" in sys.modules and any(map(_has_mask, _parts(value)))
    return is_a(value, "numpy.ma", "MaskedArray")


def _parts(items: list[Any] | tuple[Any, ...]) -> list[Any]:
    """The arrays and lists in it. One that begins with a plain number is not searched."""
    if not items or isinstance(items[0], int | float):
        return []
    return [item for item in items if isinstance(item, np.ndarray | list | tuple)]


def _masked(value: Any) -> Any:
    """NumPy keeps masks only one list deep."""
    nested = isinstance(value, list | tuple) and _has_mask(value)
    return np.ma.asarray([_masked(item) for item in value] if nested else value)


def _from_objects(array: NDArray[Any], name: str) -> Floats:
    for item in array.flat:
        if isinstance(item, _NOT_REAL):
            raise ValueError(f"{name} must hold real numbers, not {item!r}")
    try:
        return array.astype(np.float64)
    except (TypeError, ValueError, OverflowError) as error:
        raise ValueError(f"{name} must hold real numbers: {error}") from None


def numbers(value: Any, name: str, masked: float | None = None) -> NDArray[Any]:
    """An array that the library reads in place. Masked cells become `masked`, or are refused."""
    if type(value) is not np.ndarray and _has_mask(value):
        both = _masked(value)
        mask = np.ma.getmaskarray(both)
        if masked is None and mask.any():
            raise ValueError(f"{name} has masked values; fill them in or leave those stops out")
        return np.where(mask, masked or 0.0, numbers(np.asarray(both.filled(0)), name))
    array = np.asarray(value)
    if array.dtype in _READ_IN_PLACE and array.flags.aligned:
        return array
    if array.dtype.kind == "O":
        return _from_objects(array, name)
    if array.dtype.kind not in "biuf":
        raise ValueError(f"{name} must hold real numbers, not {array.dtype}")
    try:
        with np.errstate(over="raise"):
            return array.astype(np.float64)
    except FloatingPointError:
        raise ValueError(f"{name} has values beyond the range of float64") from None


def floats(value: Any, name: str, masked: float | None = None) -> Floats:
    return np.asarray(numbers(value, name, masked), np.float64, order="C")


def per_stop(value: Any, name: str, count: int, masked: float | None = None) -> Floats:
    """One number stands for every stop."""
    array = floats(value, name, masked)
    if array.shape not in ((), (count,)):
        raise ValueError(
            f"{name} needs a number for each of {count} stops, not shape {array.shape}"
        )
    return array if array.ndim else np.full(count, array)


def indices(value: Any, name: str, count: int) -> NDArray[np.int32]:
    array = floats(value, name)
    wrong = array[~((array >= 0) & (array < count) & (array == np.floor(array)))]
    if wrong.size:
        raise ValueError(f"{name} holds {wrong[0]:g}, but indices run from 0 to {count - 1}")
    return array.astype(np.int32)


def unpack_indices(data: bytes) -> Indices:
    return np.frombuffer(data, np.int32).astype(np.intp)


def pairs_of(rows: Any, cols: Any, costs: Any) -> NDArray[np.void]:
    pairs = np.empty(len(rows), PAIR)
    pairs["row"], pairs["col"], pairs["cost"] = rows, cols, costs
    return pairs


def sparse_pairs(matrix: Any, name: str) -> NDArray[np.void]:
    """Every stored entry, zeros too. Duplicates add up, as they do everywhere in SciPy."""
    if matrix.ndim != 2:
        raise ValueError(f"{name} must be a matrix, not of shape {matrix.shape}")
    if matrix.format in ("dia", "bsr") and matrix.nnz != matrix.count_nonzero():
        raise ValueError(
            f"the zeros of a {matrix.format} matrix could be costs or padding; give {name} as csr "
            "or coo, where each stored entry is an allowed pair"
        )
    rows = matrix.tocsr()
    if not rows.has_canonical_format:
        rows = rows.copy()
        rows.sum_duplicates()
    starts = np.ascontiguousarray(rows.indptr, np.int64)
    columns = np.ascontiguousarray(rows.indices[: starts[-1]], np.int32)
    values = floats(rows.data[: starts[-1]], name)
    return np.frombuffer(_core.pairs_from_rows(starts, columns, values), PAIR)


def square(value: Any, name: str) -> Floats:
    """Legs that are masked, or that a sparse matrix lacks, are forbidden."""
    if is_frame(value) and set(value.index) == set(value.columns):
        value = value.loc[value.columns]
    if not is_sparse(value):
        value = floats(value, name, np.inf)
    if value.ndim != 2 or value.shape[0] != value.shape[1]:
        raise ValueError(f"{name} must be a square matrix, not of shape {value.shape}")
    if isinstance(value, np.ndarray):
        return value
    pairs = sparse_pairs(value, name)
    dense = np.full(value.shape, np.inf)
    dense[pairs["row"], pairs["col"]] = pairs["cost"]
    return dense


def as_scipy_would(value: Any, maximize: bool) -> NDArray[Any]:
    """The slow way into linear_sum_assignment, with SciPy's exceptions."""
    if is_sparse(value):
        raise ValueError("expected a matrix (2-D array); wayfare.assign takes sparse ones")
    if _has_mask(value):
        value = numbers(value, "cost_matrix", -np.inf if maximize else np.inf)
    array = np.asarray(value, None if isinstance(value, np.ndarray) else np.float64)
    array = array.astype(np.float64, casting="safe")
    if array.ndim < 2:
        raise ValueError(f"expected a matrix (2-D array), got a {array.ndim} array")
    return array
