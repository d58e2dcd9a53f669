"""A build of Wayfare, called through ctypes and driver.c."""

import ctypes
import json
import tempfile
import weakref
from collections.abc import Mapping
from ctypes import Structure, byref, c_char_p, c_double, c_int32, c_int64, c_ssize_t, c_void_p
from pathlib import Path
from typing import Self

import torch
from torch import Tensor

from bench.policy import names
from bench.policy.pomo import Instances, Weights
from bench.policy.recurrent import Network

BUILD = Path("build")
ERROR_BYTES = 512


class NamedTensor(Structure):
    _fields_ = (("name", c_char_p), ("rows", c_int32), ("columns", c_int32), ("values", c_void_p))


class Matrix(Structure):
    _fields_ = (
        ("values", c_void_p),
        ("rows", c_int32),
        ("columns", c_int32),
        ("row_step", c_ssize_t),
        ("column_step", c_ssize_t),
    )


class Search(Structure):
    _fields_ = (
        ("points", c_void_p),
        ("demands", c_void_p),
        ("capacity", c_double),
        ("nodes", c_int32),
        ("threads", c_int32),
        ("search", c_char_p),
        ("attempts", c_int64),
        ("path", c_void_p),
        ("path_size", c_int32),
        ("cost", c_double),
        ("device", c_int32),
        ("starts", c_int32),
    )


class Library:
    def __init__(self, name: str, folder: Path, device: str = names.CPU) -> None:
        self.name, self.device = name, names.DEVICES.index(device)
        self.driver = ctypes.CDLL(str(folder / "policy-driver.so"))
        self.error = ctypes.create_string_buffer(ERROR_BYTES)

    def call(self, function: str, *arguments: object) -> None:
        if self.driver[function](*arguments, self.error):
            raise RuntimeError(f"{self.name}: {self.error.value.decode()}")

    def multiply(self, sgemm: object, operands: list[Tensor], add: bool, repeats: int) -> None:
        """The operands are the result and its two factors. Without `sgemm` it is Wayfare's."""
        views = [Matrix(each.data_ptr(), *each.shape, *each.stride()) for each in operands]
        self.driver.bench_multiply(sgemm, *map(byref, views), add, repeats)


def builds(device: str) -> list[Library]:
    """The usual build, and where that runs wider kernels, the one limited to AVX2."""
    if device == names.CUDA:
        return [Library(names.WIDEST, BUILD / "gpu", device)]
    libraries = [Library(names.WIDEST, BUILD)]
    if "avx512f" in Path("/proc/cpuinfo").read_text():
        libraries.append(Library(names.AVX2, BUILD / "avx2"))
    return libraries


def listed(weights: Weights) -> tuple[object, int]:
    """An array that points into the weights, and its length."""
    tensors = [
        NamedTensor(name.encode(), *torch.atleast_2d(values).shape, values.data_ptr())
        for name, values in weights.items()
    ]
    return (NamedTensor * len(tensors))(*tensors), len(tensors)


class Model:
    """What one of the driver's functions makes of its arguments."""

    def __init__(self, library: Library, problem: str, function: str, *arguments: object) -> None:
        self.library, self.problem, self.pointer = library, problem, c_void_p()
        library.call(function, *arguments, byref(self.pointer))
        weakref.finalize(self, library.driver.wf_model_free, self.pointer)

    @classmethod
    def pomo(cls, library: Library, vehicles: bool, weights: Weights, heads: int) -> Self:
        """Without weights, the shipped model."""
        problem = "cvrp" if vehicles else "tsp"
        if weights:
            return cls(library, problem, "bench_import", *listed(weights), heads)
        return cls(library, problem, "wf_model_shipped", problem.encode())

    @classmethod
    def recurrent(cls, library: Library, problem: str, network: Network) -> Self:
        settings, weights = json.dumps(network.settings(problem)).encode(), network.export()
        return cls(library, problem, "bench_assemble", settings, *listed(weights))

    def solve(
        self, instance: Instances, search: str, attempts: int, threads: int, starts: int = 0
    ) -> tuple[list[int], float]:
        """The best closed path and its length."""
        points, path = instance.points.double(), (c_int32 * (2 * instance.nodes))()
        demands = None if instance.demands is None else instance.demands.double()
        job = Search(
            points.data_ptr(),
            None if demands is None else demands.data_ptr(),
            instance.capacity,
            instance.nodes,
            threads,
            search.encode(),
            attempts,
            ctypes.addressof(path),
            device=self.library.device,
            starts=starts,
        )
        self.library.call("bench_solve", self.pointer, byref(job))
        return [*path[: job.path_size], path[0]], job.cost

    def predict_hull(self, instance: Instances, beam: int) -> tuple[list[int], float]:
        """The corners, and the seconds that the network took."""
        points, corners = instance.points.double(), (c_int32 * (instance.nodes + 2))()
        job = Search(points.data_ptr(), nodes=instance.nodes, path=ctypes.addressof(corners))
        seconds = c_double()
        self.library.call("bench_predict_hull", self.pointer, byref(job), beam, byref(seconds))
        return corners[: job.path_size], seconds.value

    def train(
        self, stage: Mapping[str, object], steps: int, batch: int, threads: int
    ) -> tuple[float, float]:
        """The seconds that these steps take, and the loss that they report."""
        configuration = {
            "problem": self.problem,
            "initial": "initial.safetensors",
            "output": "run",
            "held_out": {"count": 1, "stops": 5, "iterations": 1},
            "stages": [{**stage, "steps": steps, "measure_every": steps, "batch": batch}],
        }
        figures = (c_double * 2)()
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "run.json")
            path.write_text(json.dumps(configuration))
            self.library.call(
                "bench_save", self.pointer, bytes(path.parent / "initial.safetensors")
            )
            self.library.call("bench_train", bytes(path), threads, self.library.device, figures)
        return figures[0], figures[1]
