"""Proofs of optimality against Concorde, and how often a run without options ends with one."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from statistics import geometric_mean, mean, median
from typing import Self

from bench import report
from bench.concorde import CONCORDE, prove
from bench.data import Data
from bench.solver import Job, Run
from bench.suite import Results, Settings, Suite
from bench.wayfare import WAYFARE

# Concorde's mean time divided by Wayfare's.
UNIFORM_GOALS = {"uniform200": 2, "uniform100": 4, "uniform50": 4}
FILE_STOPS, FILE_SECONDS, FILE_GOAL = 200, 60, 1
LARGER_FILES = ["pr1002", "pcb442", "lin318"]
FURTHER_FILES = ["att532"]
DEFAULT_STOPS, DEFAULT_SHARE = 100, 0.9


@dataclass(frozen=True)
class Sides:
    """Runs on the same instances."""

    concorde: list[Run]
    exact: list[Run]
    default: list[Run]

    @classmethod
    def of(cls, runs: list[Run]) -> Self:
        peer_runs, own_runs = report.split_sides(runs)
        exact = [run for run in own_runs if run.threads]
        return cls(peer_runs, exact, [run for run in own_runs if not run.threads])

    def lead(self, ratio: float, goal: float | None) -> str:
        """A run without a proof counts with the time it had, so the ratio is then only a limit."""
        ours, theirs = (all(run.proved for run in runs) for runs in (self.exact, self.concorde))
        if not (ours or theirs):
            text = "unknown"
        else:
            text = f"{'' if ours else 'under '}{'' if theirs else 'over '}"
            text += f"{report.three_digits(ratio)}x"
        return report.judged(text, met=goal is None or (ours and ratio >= goal))


def jobs(case: str, data: Data, settings: Settings) -> Iterator[Job]:
    for seed in range(1, (settings.seeds if case in UNIFORM_GOALS else 1) + 1):
        yield Job(*data.named(case, seed), seed=seed, threads=1, limit=settings.cap, exact=True)


class Proofs(Suite):
    """Each seed is a uniform instance, and the cap is on one proof."""

    name = "proofs"
    default = Settings(seeds=100, cap=FILE_SECONDS)
    full = Settings(seeds=1000, cap=600, full=True)
    peers = (CONCORDE,)

    def cases(self, data: Data, settings: Settings) -> list[str]:
        files = [name for name, size in data.sizes().items() if size <= FILE_STOPS]
        return [*UNIFORM_GOALS, *LARGER_FILES, *(FURTHER_FILES if settings.full else []), *files]

    def run_peers(self, case: str, data: Data, settings: Settings) -> list[Run]:
        return [prove(job) for job in jobs(case, data, settings)] if CONCORDE.installed() else []

    def run_wayfare(
        self, case: str, data: Data, settings: Settings, peer_runs: list[Run]
    ) -> list[Run]:
        optima = {run.seed: run.cost for run in peer_runs if run.proved}
        runs = []
        for job in jobs(case, data, settings):
            job = replace(job, optimum=optima.get(job.seed, job.optimum))
            runs.append(WAYFARE.run(job))
            if job.instance.size <= DEFAULT_STOPS:
                runs.append(WAYFARE.run(Job(job.instance, job.optimum)))
        return runs

    def tables(self, results: Results) -> str:
        cases = sorted(results.cases.items(), key=lambda case: case[1][0].size)
        uniform = [Sides.of(runs) for case, runs in cases if case in UNIFORM_GOALS]
        files = [runs for case, runs in cases if case not in UNIFORM_GOALS]
        small = [runs for runs in files if runs[0].size <= FILE_STOPS]
        larger = [runs for runs in files if runs[0].size > FILE_STOPS]
        pooled = Sides.of([run for runs in small for run in runs])

        summary = [uniform_row(sides) for sides in uniform] + ([files_row(pooled)] if small else [])
        defaults = {f"uniform, {sides.exact[0].size} stops": sides.default for sides in uniform}
        defaults[f"TSPLIB, up to {DEFAULT_STOPS} stops"] = pooled.default
        parts = [
            f"Each proof has a cap of {results.settings.cap:g} s.",
            report.table(["instances", "proved", "Concorde", "Wayfare", "lead", "goal"], summary),
            file_table(larger),
            report.table(
                ["with no options", "proved", "goal", "median time", "longest time"],
                (default_row(label, runs) for label, runs in defaults.items() if runs),
            ),
            report.folded(f"Every file up to {FILE_STOPS} stops", file_table(small)),
        ]
        return "\n\n".join(parts)


def tally(runs: list[Run], proved: int, share: float) -> str:
    return report.judged(f"{proved} of {len(runs)}", met=proved >= share * len(runs))


def comparison(sides: Sides, average: Callable[[list[float]], float], goal: float) -> list[str]:
    own = average([run.seconds for run in sides.exact])
    if not sides.concorde:
        return [report.ABSENT, report.duration(own), report.ABSENT]
    peer = average([run.seconds for run in sides.concorde])
    return [report.duration(peer), report.duration(own), sides.lead(peer / own, goal)]


def uniform_row(sides: Sides) -> list[str]:
    first = sides.exact[0]
    goal = UNIFORM_GOALS[first.instance]
    proved = tally(sides.exact, sum(run.proved for run in sides.exact), 1)
    return [
        f"uniform, {first.size} stops; mean",
        proved,
        *comparison(sides, mean, goal),
        f"{goal}x",
    ]


def in_time(run: Run) -> bool:
    return run.proved and run.seconds <= FILE_SECONDS


def files_row(sides: Sides) -> list[str]:
    return [
        f"TSPLIB, up to {FILE_STOPS} stops; geometric mean",
        tally(sides.exact, sum(map(in_time, sides.exact)), 1),
        *comparison(sides, geometric_mean, FILE_GOAL),
        f"{FILE_GOAL}x, and each within {FILE_SECONDS} s",
    ]


def outcome(run: Run) -> str:
    if run.proved:
        return report.duration(run.seconds)
    bound = run.details.get("bound")
    reached = f", with a gap of {report.gap(run.cost, bound)}" if bound else ""
    return f"no proof in {report.duration(run.seconds)}{reached}"


def file_row(sides: Sides) -> list[str]:
    own = sides.exact[0]
    timing = report.judged(outcome(own), met=in_time(own) or own.size > FILE_STOPS)
    if not sides.concorde:
        return [own.instance, f"{own.size:,}", report.ABSENT, timing, report.ABSENT]
    peer = sides.concorde[0]
    lead = sides.lead(peer.seconds / own.seconds, None)
    return [own.instance, f"{own.size:,}", outcome(peer), timing, lead]


def file_table(files: list[list[Run]]) -> str:
    rows = (file_row(Sides.of(runs)) for runs in files)
    return report.table(["instance", "stops", "Concorde", "Wayfare", "lead"], rows)


def default_row(label: str, runs: list[Run]) -> list[str]:
    times = [run.seconds for run in runs]
    proved = tally(runs, sum(run.proved for run in runs), DEFAULT_SHARE)
    timing = map(report.duration, (median(times), max(times)))
    return [label, proved, f"{DEFAULT_SHARE:.0%}", *timing]
