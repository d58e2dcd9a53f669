"""Pickles that carry a format version."""

from abc import abstractmethod
from typing import Any

FORMAT_VERSION = 1


class Stored:
    """Pickles as the dictionary that `_state` gives and `_restore` takes."""

    __slots__ = ()

    @abstractmethod
    def _state(self) -> dict[str, Any]:
        """Plain values by name, which a later version can still read."""

    @abstractmethod
    def _restore(self, state: dict[str, Any]) -> None:
        """Fills an object that has not been initialised."""

    def __getstate__(self) -> dict[str, Any]:
        return {"format_version": FORMAT_VERSION, **self._state()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        if state["format_version"] > FORMAT_VERSION:
            raise ValueError(
                f"the pickle has format version {state['format_version']}, and this Wayfare reads "
                f"up to {FORMAT_VERSION}; upgrade Wayfare"
            )
        self._restore(state)
