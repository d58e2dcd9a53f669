"""Wayfare's shared library and the driver of LEMON, called on the same array of links."""

import time
from ctypes import CDLL, Structure, byref, c_double, c_int32, c_int64, create_string_buffer
from pathlib import Path

from bench.matching.graph import Graph, WrongMatchingError

WAYFARE_LIBRARY, LEMON_DRIVER = Path("build/libwayfare.so"), Path("build/lemon-matching.so")
ERROR_BYTES = 512


class Link(Structure):
    _fields_ = (("origin", c_int32), ("destination", c_int32), ("cost", c_double))


class Caller:
    """Each call gives its seconds and every node's mate."""

    def __init__(self, graph: Graph, size: int) -> None:
        links = (Link * len(graph))(*(Link(*edge, cost) for edge, cost in graph.items()))
        self.arguments = links, c_int64(len(graph)), size
        self.new_mates = c_int32 * size

    def wayfare(self) -> tuple[float, list[int]]:
        match = CDLL(str(WAYFARE_LIBRARY)).wf_graph_perfect_matching
        mates, cost, error = self.new_mates(), c_double(), create_string_buffer(ERROR_BYTES)
        start = time.perf_counter()
        status = match(*self.arguments, mates, byref(cost), error)
        seconds = time.perf_counter() - start
        if status:
            raise WrongMatchingError(f"Wayfare: {error.value.decode()}")
        return seconds, list(mates)

    def lemon(self) -> tuple[float, list[int]]:
        match = CDLL(str(LEMON_DRIVER)).lemon_perfect_matching
        match.restype = c_double
        mates = self.new_mates()
        if (seconds := match(*self.arguments, mates)) < 0:
            raise WrongMatchingError("LEMON: the graph has no perfect matching")
        return seconds, list(mates)
