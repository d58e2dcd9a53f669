"""Wayfare's shared library, called through ctypes and loop.c."""

import ctypes
import math
import weakref
from collections.abc import Sequence
from ctypes import Structure, byref, c_bool, c_double, c_int, c_int32, c_int64, c_ssize_t, c_void_p
from pathlib import Path

import numpy as np

from bench.assignment import names
from bench.assignment.contender import Contender
from bench.assignment.problem import UNMATCHED, Array, Problem, SparseProblem

BUILD = Path("build")
NUMBER_TYPES = ("float64", "float32", "int64", "int32")  # In the order of wf_number_type.
PAIR = np.dtype([("row", np.int32), ("column", np.int32), ("cost", np.float64)])
ERROR_BYTES = 512
LOOP_FUNCTIONS = (
    "wf_costs_from_array",
    "wf_costs_from_pairs",
    "wf_costs_free",
    "wf_assign_options_default",
    "wf_assign",
    "wf_matching_free",
    "wf_duals_from_matching",
    "wf_duals_free",
    "wf_learner_add",
)


class Job(Structure):
    _fields_ = (
        ("data", c_void_p),
        ("type", c_int),
        ("rows", c_int32),
        ("columns", c_int32),
        ("row_stride", c_ssize_t),
        ("column_stride", c_ssize_t),
        ("pair_count", c_int64),
        ("maximize", c_bool),
        ("threshold", c_double),
        ("prediction", c_void_p),
        ("column_of", c_void_p),
        ("row_duals", c_void_p),
        ("column_duals", c_void_p),
        ("iterations", c_int64),
    )


class Batch(Structure):
    _fields_ = (
        ("jobs", ctypes.POINTER(Job)),
        ("count", c_int32),
        ("hungarian", c_int),
        ("peel", c_int),
        ("stream", c_bool),
        ("learner", c_void_p),
    )


class Library:
    def __init__(self, name: str, folder: Path) -> None:
        self.name = name
        self.wayfare = ctypes.CDLL(str(folder / "libwayfare.so"))
        self.loop = ctypes.CDLL(str(BUILD / "assignment-loop.so")).bench_solve
        addresses = [ctypes.cast(self.wayfare[function], c_void_p) for function in LOOP_FUNCTIONS]
        self.functions = (c_void_p * len(addresses))(*addresses)
        self.error = ctypes.create_string_buffer(ERROR_BYTES)

    def check(self, status: int) -> None:
        if status:
            raise RuntimeError(f"{self.name}: {self.error.value.decode()}")


class Handle:
    """What a function of the library makes, and another frees."""

    def __init__(self, library: Library, make: str, free: str, *arguments: object) -> None:
        self.pointer = c_void_p()
        library.check(library.wayfare[make](*arguments, byref(self.pointer), library.error))
        weakref.finalize(self, library.wayfare[free], self.pointer)


def builds() -> list[Library]:
    """The usual build, and where that runs wider kernels, the one limited to AVX2."""
    libraries = [Library(names.WIDEST, BUILD)]
    if "avx512f" in Path("/proc/cpuinfo").read_text():
        libraries.append(Library(names.AVX2, BUILD / "avx2"))
    return libraries


def prediction(library: Library, row_duals: Array, column_duals: Array) -> Handle:
    """For a problem that is minimised."""
    sides = row_duals.ctypes, len(row_duals), column_duals.ctypes, len(column_duals)
    return Handle(library, "wf_duals_from_values", "wf_duals_free", *sides, False)


def as_pairs(problem: SparseProblem) -> Array:
    pairs = np.empty(problem.costs.shape, PAIR)
    pairs["row"] = np.arange(len(pairs))[:, None]
    pairs["column"], pairs["cost"] = problem.columns, problem.costs
    return pairs


class Wayfare(Contender):
    """`start` names the run; PEELED also picks that repair, and STREAMED passes duals along."""

    def __init__(
        self,
        library: Library,
        problems: list[Problem],
        start: str = names.COLD,
        predictions: Sequence[Handle] = (),
        *,
        hungarian: bool = False,
    ) -> None:
        self.name = names.name(names.HUNGARIAN if hungarian else library.name, start)
        self.library, self.predictions = library, predictions
        self.inputs = [
            as_pairs(problem) if isinstance(problem, SparseProblem) else problem.costs
            for problem in problems
        ]
        count, (rows, columns) = len(problems), problems[0].shape
        self.column_of = np.full((count, rows), UNMATCHED, np.int32)
        self.row_duals = np.full((count, rows), np.nan)
        self.column_duals = np.full((count, columns), np.nan)
        self.jobs = (Job * count)(*map(self.job, range(count), problems))
        peel, stream = start.endswith(names.PEELED), start == names.STREAMED
        self.batch = Batch(self.jobs, count, hungarian, peel, stream)

    def job(self, index: int, problem: Problem) -> Job:
        data = self.inputs[index]
        return Job(
            data.ctypes.data,
            NUMBER_TYPES.index(problem.costs.dtype.name),
            *problem.shape,
            *(stride // data.itemsize for stride in data.strides),
            data.size if isinstance(problem, SparseProblem) else 0,
            problem.maximize,
            math.nan if problem.threshold is None else problem.threshold,
            self.predictions[index].pointer if index < len(self.predictions) else None,
            self.column_of[index].ctypes.data,
            self.row_duals[index].ctypes.data,
            self.column_duals[index].ctypes.data,
        )

    def solve(self) -> None:
        library = self.library
        library.check(library.loop(library.functions, byref(self.batch), library.error))

    def take_answers(self) -> Array:
        answers = self.column_of.copy()
        self.column_of.fill(UNMATCHED)
        return answers

    def iterations(self) -> int:
        return sum(job.iterations for job in self.jobs)

    def learn(self) -> Handle:
        """Solves the problems, and learns from them."""
        learner = Handle(self.library, "wf_learner_create", "wf_learner_free")
        self.batch.learner = learner.pointer
        self.solve()
        self.batch.learner = None
        return Handle(self.library, "wf_learner_duals", "wf_duals_free", learner.pointer)
