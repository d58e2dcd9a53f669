"""What a suite supplies, and the saved results from which its tables are written."""

import json
from abc import ABC, abstractmethod
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Self

from bench.data import Data
from bench.journal import Entry
from bench.solver import Run, Solver


@dataclass(frozen=True)
class Settings:
    seeds: int
    cap: float  # seconds; each suite says what it limits
    full: bool = False
    scale: float = 1  # multiplies the instances of the learned solvers' suites


@dataclass(frozen=True)
class Results:
    command: str
    machine: str
    missing_peers: list[str]
    settings: Settings
    cases: dict[str, list[Run]]
    drawings: dict[str, str] = field(default_factory=dict)  # SVG, by name

    def save(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(asdict(self)))

    @classmethod
    def load(cls, path: Path) -> Self:
        fields = json.loads(path.read_text())
        fields["settings"] = Settings(**fields["settings"])
        fields["cases"] = {
            case: [Run(**run) for run in runs] for case, runs in fields["cases"].items()
        }
        return cls(**fields)


class Suite(ABC):
    """A list of cases. Each case runs its peers and then Wayfare, on the same core."""

    name: str
    default: Settings
    full: Settings
    library = "tsplib"  # The part of the data folder that it reads.
    product = "tour"
    picture = "Gap against time"  # What its plot shows.
    options: tuple[str, ...] = ()  # Those that it cannot run without.
    own_command = ""  # Of a suite that runs only when it is named.
    peers: tuple[Solver, ...] = ()
    journalled = False  # Whether it has `entries`.
    # Such a suite's cases run one at a time, with nothing beside them.
    needs_all_cores = False

    @abstractmethod
    def cases(self, data: Data, settings: Settings) -> list[str]: ...

    def missing_peers(self) -> list[str]:
        return sorted({peer.program for peer in self.peers if not peer.installed()})

    def entries(self, case: str, data: Data, settings: Settings) -> list[Entry]:
        """Peers' runs that are made ahead of every case and kept, in place of `run_peers`."""
        return []

    def run_peers(self, case: str, data: Data, settings: Settings) -> list[Run]:
        return []

    @abstractmethod
    def run_wayfare(
        self, case: str, data: Data, settings: Settings, peer_runs: list[Run]
    ) -> list[Run]: ...

    @abstractmethod
    def tables(self, results: Results) -> str:
        """Markdown."""

    def accelerator(self) -> str:
        """What it runs on besides the processor, if anything."""
        return ""

    def drawings(self, data: Data, settings: Settings) -> dict[str, str]:
        """The plots that Wayfare itself drew while the cases ran. `tables` links to them."""
        return {}

    def plot(self, results: Results) -> str | None:
        """SVG, where the suite has a picture."""
        return None
