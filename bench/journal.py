"""Peers' runs, saved one by one so that hours of them can be interrupted, resumed and reused."""

import json
import sys
from dataclasses import asdict, dataclass
from pathlib import Path

from bench.solver import Job, Run, Solver

# A run that had less of a core than this was handicapped, and is not kept.
FAIR_SHARE = 0.95
ATTEMPTS = 3


@dataclass(frozen=True)
class Entry:
    """A run that a suite wants of a peer. Lower ranks run first."""

    peer: Solver
    job: Job
    rank: tuple[float, ...]


@dataclass(frozen=True)
class Journal:
    folder: Path

    def path(self, entry: Entry, limit: str) -> Path:
        name = f"{entry.job.instance.path.stem}.{entry.peer.name}.seed{entry.job.seed}.{limit}s"
        return self.folder / f"{name}.json"

    def find(self, entry: Entry) -> Run | None:
        """The run itself, or the shortest of the longer ones that stand for it."""
        limit = entry.job.limit or 0
        paths = self.folder.glob(self.path(entry, "*" if entry.peer.anytime else f"{limit:g}").name)
        runs = (Run(**json.loads(path.read_text())) for path in paths)
        long_enough = (run for run in runs if (run.limit or 0) >= limit)
        return min(long_enough, key=lambda run: run.limit or 0, default=None)

    def runs(self, entries: list[Entry]) -> list[Run]:
        found = (run for entry in entries if (run := self.find(entry)))
        return list({(run.solver, run.seed, run.limit): run for run in found}.values())

    def fill(self, entry: Entry) -> None:
        if self.find(entry) or not entry.peer.installed():
            return
        path = self.path(entry, f"{entry.job.limit:g}")
        for _ in range(ATTEMPTS):
            run = entry.peer.run(entry.job)
            share = run.cpu_seconds / run.seconds
            verdict = "kept" if share >= FAIR_SHARE else "discarded"
            print(f"{path.stem}: {share:.1%} of a core, {verdict}", file=sys.stderr)
            if share >= FAIR_SHARE:
                self.folder.mkdir(parents=True, exist_ok=True)
                path.with_suffix(".part").write_text(json.dumps(asdict(run)))
                path.with_suffix(".part").replace(path)
                return
