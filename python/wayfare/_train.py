"""Training a policy."""

from __future__ import annotations

import math
import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np

from . import _core, _files
from ._model import Model, adopt
from ._progress import cancels


class TrainingProgress(NamedTuple):
    """`done` of `total` steps, or labels. `loss` and `gap` are the last that were `measured`."""

    activity: str
    stage: int
    stages: int
    done: int
    total: int
    seconds: float
    loss: float
    gap: float
    measured: bool


Callback: TypeAlias = Callable[[TrainingProgress], object]


@contextmanager
def _watching(progress: Callback | bool | None) -> Iterator[Callback | None]:
    if callable(progress) or not progress:
        yield progress or None
        return
    from tqdm.auto import tqdm

    with tqdm(miniters=0, leave=False) as bar:

        def draw(now: TrainingProgress) -> None:
            title = f"stage {now.stage} of {now.stages}, {now.activity}"
            if title != bar.desc or now.done < bar.n:
                bar.set_description_str(title, refresh=False)
                bar.reset(now.total)
            if math.isfinite(now.gap):
                bar.set_postfix_str(f"gap {now.gap:.3%}", refresh=False)
            bar.update(now.done - bar.n)

        yield draw


def _plain(value: object) -> Any:
    if isinstance(value, np.generic | np.ndarray):
        return value.tolist()
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    raise TypeError(f"a configuration cannot hold {value!r}")


def _source(config: _files.File | Mapping[str, Any]) -> _files.Source:
    import json

    if isinstance(config, Mapping):
        return b"the configuration", json.dumps(dict(config), default=_plain).encode(), {}
    if _files.is_file(config):
        return _files.file_source(config)
    raise TypeError("config must be a file of JSON, or a dictionary")


def train(
    config: _files.File | Mapping[str, Any],
    *,
    output: _files.Path | None = None,
    threads: int | None = None,
    device: Literal["cpu", "cuda"] = "cpu",
    progress: Callback | bool | None = None,
) -> Model:
    """Trains a model in the folder `output`, or goes on from the checkpoint there.

    `config` is a file of JSON, or a dictionary, whose paths start from the working folder.

    `progress` is True for a bar, or a function that gets a TrainingProgress after each step and
    returns True to stop with the model so far. Ctrl-C raises KeyboardInterrupt. Either way the
    same call resumes the run.
    """
    folder = None if output is None else os.fsencode(output)
    with _watching(progress) as callback:

        def report(*figures: Any) -> bool:
            now = TrainingProgress._make([*figures[:-1], bool(figures[-1])])
            return cancels(callback and callback(now))

        handle = _core.train(_source(config), folder, threads, device, report if callback else None)
    if handle is None:
        raise RuntimeError("the run was stopped before its first step, so there is no model yet")
    return adopt(handle)
