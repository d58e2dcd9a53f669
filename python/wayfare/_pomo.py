"""Checkpoints of POMO (Kwon et al. 2020) as models."""

from __future__ import annotations

import importlib
from collections.abc import Mapping
from typing import IO, Any

import numpy as np

from . import _arrays, _core, _files
from ._model import Model, adopt

# In earlier versions a file can run code despite weights_only.
_OLDEST_TORCH = "2.6"


def _read(file: Any) -> Any:
    needs = f"reading a checkpoint needs PyTorch {_OLDEST_TORCH} or later: pip install -U torch"
    try:
        torch = importlib.import_module("torch")
    except ImportError as error:
        raise ImportError(needs) from error
    if torch.__version__ < _OLDEST_TORCH:  # PyTorch's string compares as a version
        raise ImportError(needs)
    try:
        return torch.load(file, map_location="cpu", weights_only=True)
    except OSError as error:
        raise ValueError(f"{file}: cannot read it: {error.strerror}") from error
    except Exception as error:
        raise ValueError(
            f"{file}: it is damaged, is not a PyTorch checkpoint, or holds more than tensors and "
            "plain values, which could run code"
        ) from error


def _tensor(name: str, value: Any) -> tuple[str, int, int, bytes]:
    if hasattr(value, "detach"):
        value = value.detach().cpu().float().numpy()
    array = np.atleast_2d(_arrays.floats(value, name))
    if array.ndim != 2:
        raise ValueError(f"{name} has {array.ndim} axes, and POMO's tensors have one or two")
    return str(name), array.shape[0], array.shape[1], array.astype(np.float32).tobytes()


def import_pomo(checkpoint: _files.Path | IO[bytes] | Mapping[str, Any], heads: int = 8) -> Model:
    """A Model from a .pt file, its dictionary, or its `model_state_dict` of tensors or arrays.

    A checkpoint does not say how many heads it has. A file needs PyTorch, whose loader is kept to
    tensors and plain values.
    """
    state = _read(checkpoint) if _files.is_file(checkpoint) else checkpoint
    if isinstance(state, Mapping):
        state = state.get("model_state_dict", state)
    if not isinstance(state, Mapping):
        raise ValueError("a POMO checkpoint is a dictionary with a model_state_dict")
    return adopt(_core.model_from_pomo([_tensor(*item) for item in state.items()], heads))
