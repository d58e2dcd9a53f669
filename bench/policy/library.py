"""A build of Wayfare, called through ctypes and driver.c."""

import ctypes
import json
import tempfile
import weakref
from ctypes import Structure, byref, c_char_p, c_double, c_int32, c_int64, c_ssize_t, c_void_p
from pathlib import Path

import torch
from torch import Tensor

from bench.policy import names
from bench.policy.pomo import Instances, Weights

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


class Model:
    """POMO's weights, or without them the shipped model."""

    def __init__(self, library: Library, vehicles: bool, weights: Weights | None, heads: int):
        self.library, self.vehicles, self.pointer = library, vehicles, c_void_p()
        if weights:
            listed = [
                NamedTensor(name.encode(), *torch.atleast_2d(values).shape, values.data_ptr())
                for name, values in weights.items()
            ]
            tensors = (NamedTensor * len(listed))(*listed)
            library.call("bench_import", tensors, len(listed), heads, byref(self.pointer))
        else:
            library.call("wf_model_shipped", b"cvrp" if vehicles else b"tsp", byref(self.pointer))
        weakref.finalize(self, library.driver.wf_model_free, self.pointer)

    def solve(
        self, instance: Instances, search: str, attempts: int, threads: int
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
        )
        self.library.call("bench_solve", self.pointer, byref(job))
        return [*path[: job.path_size], path[0]], job.cost

    def train(self, stops: int, steps: int, batch: int, threads: int) -> tuple[float, float]:
        """The seconds that these steps of POMO's loss take, and their rollouts' mean length."""
        stage = {"loss": "pomo", "steps": steps, "measure_every": steps, "batch": batch}
        configuration = {
            "problem": "cvrp" if self.vehicles else "tsp",
            "initial": "initial.safetensors",
            "output": "run",
            "held_out": {"count": 1, "stops": 5, "iterations": 1},
            "stages": [stage | {"stops": stops, "starts": stops}],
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
