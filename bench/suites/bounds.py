"""The lower bound of a time-limited run: its distance from the tour, and from the optimum."""

from statistics import median

from bench import report
from bench.data import Data
from bench.solver import Job, Run
from bench.suite import Results, Settings, Suite
from bench.wayfare import WAYFARE

GOAL_CASE, GOAL_SECONDS, GOAL_GAP = "uniform10000", 20, 0.01
GENERATED = [GOAL_CASE, "clustered10000"]
FILES = ["ftv170", "pr1002", "fl1577", "pr2392", "fnl4461", "pla7397", "usa13509"]
FURTHER = ["d18512", "pla33810", "pla85900", "uniform100000"]
# Shares of the cap.
LIMITS, FILE_LIMIT = (1, 0.25, 0.05), 0.25


class Bounds(Suite):
    """The cap is the longest `--time`."""

    name = "bounds"
    default = Settings(seeds=1, cap=GOAL_SECONDS)
    full = Settings(seeds=3, cap=GOAL_SECONDS, full=True)

    def cases(self, data: Data, settings: Settings) -> list[str]:
        return GENERATED + FILES + (FURTHER if settings.full else [])

    def run_wayfare(
        self, case: str, data: Data, settings: Settings, peer_runs: list[Run]
    ) -> list[Run]:
        shares = LIMITS if settings.full or case in GENERATED else (FILE_LIMIT,)
        return [
            WAYFARE.run(Job(*data.named(case, seed), seed, threads=1, limit=share * settings.cap))
            for share in shares
            for seed in range(1, settings.seeds + 1)
        ]

    def tables(self, results: Results) -> str:
        header = ["instance", "`--time`", "tour above the bound", "goal"]
        header += ["tour above the optimum", "optimum above the bound"]
        rows = (
            row([run for run in runs if run.limit == limit])
            for runs in results.cases.values()
            for limit in dict.fromkeys(run.limit for run in runs)
        )
        return f"{report.seeds_taken(results.settings.seeds)}\n\n{report.table(header, rows)}"


def row(runs: list[Run]) -> list[str]:
    first = runs[0]
    gap, goal = report.gap_to_bound(runs), report.ABSENT
    if (first.instance, first.limit) == (GOAL_CASE, GOAL_SECONDS):
        met = report.certain_share(runs) * (1 + GOAL_GAP) >= 1
        gap, goal = report.judged(gap, met=met), f"{GOAL_GAP:.0%}"
    known = [report.ABSENT] * 2
    if first.optimum:
        bound = median(run.details.get("bound", 0) for run in runs)
        cost = median(run.cost for run in runs)
        known = [report.above(cost, first.optimum), report.above(first.optimum, bound)]
    return [first.instance, f"{first.limit:g} s", gap, goal, *known]
