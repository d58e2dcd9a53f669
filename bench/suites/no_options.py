"""`wayfare solve FILE` as it comes: the time and the gap on every TSPLIB file."""

import math
from dataclasses import dataclass

from bench import report
from bench.data import Data
from bench.solver import Job, Run
from bench.suite import Results, Settings, Suite
from bench.wayfare import WAYFARE


@dataclass(frozen=True)
class Band:
    stops: range
    goal: str
    gap: float
    seconds: float

    def met_by(self, run: Run) -> bool:
        return relative_gap(run) <= self.gap and run.seconds < self.seconds


BANDS = (
    Band(range(1, 201), "the optimum in under a second", 0, 1),
    Band(range(201, 20_001), "within 0.1% in under a minute", 0.001, 60),
    Band(range(20_001, 100_001), "under a minute", math.inf, 60),
)


def relative_gap(run: Run) -> float:
    assert run.optimum
    return run.cost / run.optimum - 1


class NoOptions(Suite):
    """Neither seeds nor a cap apply: with no options, a run repeats itself."""

    name = "no-options"
    default = Settings(seeds=1, cap=60)
    full = Settings(seeds=1, cap=60, full=True)
    needs_all_cores = True

    def cases(self, data: Data, settings: Settings) -> list[str]:
        sizes = data.sizes().items()
        return [name for name, size in sizes if settings.full or size < BANDS[-1].stops.start]

    def run_wayfare(
        self, case: str, data: Data, settings: Settings, peer_runs: list[Run]
    ) -> list[Run]:
        return [WAYFARE.run(Job(*data.published(case)))]

    def tables(self, results: Results) -> str:
        runs = sorted((runs[0] for runs in results.cases.values()), key=lambda run: run.size)
        summary, rows = [], []
        for band in BANDS:
            if members := [run for run in runs if run.size in band.stops]:
                summary.append(summary_row(band, members))
                rows += [detail_row(band, run) for run in members]
        header = ["stops", "goal", "met", "optimal", "largest gap", "longest time"]
        details = report.table(["instance", "stops", "gap and time"], rows)
        return f"{report.table(header, summary)}\n\n{report.folded('Every file', details)}"


def summary_row(band: Band, runs: list[Run]) -> list[str]:
    missed = [run.instance for run in runs if not band.met_by(run)]
    met = f"{len(runs) - len(missed)} of {len(runs)}"
    worst, slowest = max(runs, key=relative_gap), max(runs, key=lambda run: run.seconds)
    return [
        f"{runs[0].size:,} to {runs[-1].size:,}",
        band.goal,
        f"**{met}; missed on {', '.join(missed)}**" if missed else met,
        str(sum(run.cost == run.optimum for run in runs)),
        report.gap(1 + relative_gap(worst), 1),
        f"{report.duration(slowest.seconds)}, {slowest.instance}",
    ]


def detail_row(band: Band, run: Run) -> list[str]:
    outcome = f"{report.gap(1 + relative_gap(run), 1)} in {report.duration(run.seconds)}"
    return [run.instance, f"{run.size:,}", report.judged(outcome, met=band.met_by(run))]
