"""Wayfare's matrix product against CBLAS, at the shapes of a training pass over 100 nodes."""

import ctypes
import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from bench.policy import names
from bench.policy.library import Library
from bench.solver import Run

NODES, PADDED_NODES, QUERY_BLOCK, HEAD_WIDTH = 100, 112, 48, 16
LAYERS = ((64, 192), (64, 256), (256, 64), (128, 384), (128, 512), (512, 128))
FLOPS_IN_A_TURN, TURNS = 2e8, 3


def numpy_sgemm() -> object:
    (path,) = Path(np.__file__).parents[1].glob("numpy.libs/libscipy_openblas64_*")
    return ctypes.CDLL(str(path)).scipy_cblas_sgemm64_


def factors() -> Iterator[tuple[str, str, Tensor, Tensor]]:
    for inputs, outputs in LAYERS:
        layer, weights = f"{inputs} to {outputs}", torch.randn(inputs, outputs)
        values, d_out = torch.randn(NODES, inputs), torch.randn(NODES, outputs)
        yield layer, names.FORWARD, values, weights
        yield layer, names.INPUTS, d_out, weights.T
        yield layer, names.WEIGHTS, values.T, d_out
    # A head is a stripe of the queries, keys and values, which lie side by side.
    head = torch.randn(NODES, LAYERS[0][1])[:, :HEAD_WIDTH]
    scores = torch.randn(QUERY_BLOCK, PADDED_NODES)[:, :NODES]
    layer = "attention head"
    yield layer, names.FORWARD, head[:QUERY_BLOCK], torch.randn(HEAD_WIDTH, PADDED_NODES)
    yield layer, names.INPUTS, scores, head
    yield layer, names.WEIGHTS, scores.T, head[:QUERY_BLOCK]


def race(library: Library, sgemm: object, seed: int) -> Iterator[Run]:
    for layer, product, left, right in factors():
        add, flops = product == names.WEIGHTS, 2 * left.numel() * right.shape[1]
        repeats = int(FLOPS_IN_A_TURN / flops)
        for name, function in [(names.BLAS, sgemm), (library.name, None)] * TURNS:
            out = torch.ones(len(left), right.shape[1])
            library.multiply(function, [out, left, right], add, 1)
            torch.testing.assert_close(out, left @ right + add, atol=1e-3, rtol=0)
            start = time.perf_counter()
            library.multiply(function, [out, left, right], add, repeats)
            seconds = time.perf_counter() - start
            run = Run.of_call(name, names.label(layer, product), NODES, seed, seconds, 0)
            yield replace(run, threads=1, details={"work": flops * repeats})
