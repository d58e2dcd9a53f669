"""Assignment from predicted duals: learned ones, and useless ones."""

from collections.abc import Iterator
from statistics import geometric_mean, median

from bench import plot, report
from bench.assignment.names import (
    COLD,
    HUNGARIAN,
    LAP,
    LEARNED,
    PEELED,
    SCIPY,
    STREAMED,
    WIDEST,
    name,
)
from bench.data import Data
from bench.suite import Results, Settings
from bench.suites.assignment import AssignmentSuite, Cell, builds, cells

ITERATION_GOALS = {"shuttle": 2, "skin": 1.8}
PEER_GOALS = {"integers": 8, "floats": 15}
COLD_GOAL = 2
USELESS_GOAL = 1.3
STARTS = (COLD, LEARNED, PEELED)


def title(cell: Cell) -> str:
    return f"{cell.case.title()}, {cell.runs[0].instance}"


def iterations(cell: Cell, start: str) -> float:
    """Of the Hungarian method, for one instance."""
    runs = (run for run in cell.runs if run.solver == name(HUNGARIAN, start))
    return median((run.iterations or 0) / run.details["problems"] for run in runs)


def gain(cell: Cell, build: str) -> float:
    return cell.seconds[name(build)] / cell.seconds[name(build, LEARNED)]


def hungarian_row(cell: Cell) -> Iterator[str]:
    """The paper counts iterations on integer costs, so floats have no goal."""
    goal = ITERATION_GOALS[cell.case] if cell.runs[0].instance == "integers" else 0
    yield title(cell)
    for start in STARTS:
        yield report.three_digits(iterations(cell, start))
        yield cell.duration(name(HUNGARIAN, start))
    yield f"{goal}x" if goal else report.ABSENT
    for start in STARTS[1:]:
        yield report.speedup(iterations(cell, COLD) / iterations(cell, start), goal)


def default_row(cell: Cell, build: str) -> list[str]:
    goal = PEER_GOALS[cell.runs[0].instance]
    solvers = [SCIPY, LAP, *(name(build, start) for start in (*STARTS, STREAMED))]
    ratios = report.speedup(cell.lead(build, LEARNED), goal), report.three_digits(gain(cell, build))
    return [title(cell), *map(cell.duration, solvers), f"{goal}x", ratios[0], f"{ratios[1]}x"]


def default_table(measured: list[Cell], build: str) -> str:
    header = [build, SCIPY, "lapjv", *STARTS, STREAMED, "goal", "lead, learned", "gain on cold"]
    table = report.table(header, (default_row(cell, build) for cell in measured))
    mean = report.speedup(geometric_mean(gain(cell, build) for cell in measured), COLD_GOAL)
    return (
        f"{table}\n\nThe geometric mean of the gain on cold, with a goal of {COLD_GOAL}x: {mean}."
    )


def charts(cell: Cell) -> Iterator[tuple[str, plot.Bars]]:
    def bars(solvers: dict[str, str]) -> plot.Bars:
        return {key: (cell.seconds[run], cell.duration(run)) for key, run in solvers.items()}

    counts = {start: iterations(cell, start) for start in STARTS}
    yield (
        f"{title(cell)}: Hungarian iterations",
        {start: (count, report.three_digits(count)) for start, count in counts.items()},
    )
    yield "Hungarian time", bars({start: name(HUNGARIAN, start) for start in STARTS})
    peer = min(SCIPY, LAP, key=cell.seconds.__getitem__)
    own = {start: name(WIDEST, start) for start in (*STARTS, STREAMED)}
    yield "Default solver's time", bars(own | {"faster peer": peer})


class Learned(AssignmentSuite):
    """A case is a data set, and its size is the number of clusters."""

    name = "assignment-learned"
    library = "uci"
    picture = "Iterations and time, cold against learned"
    default = Settings(seeds=3, cap=40)
    experiment = "learned"
    sizes = (500,)

    def cases(self, data: Data, settings: Settings) -> list[str]:
        return list(ITERATION_GOALS)

    def tables(self, results: Results) -> str:
        measured = list(cells(results))
        header = [HUNGARIAN]
        header += [heading for start in STARTS for heading in (f"iterations, {start}", "time")]
        header += ["goal", *(f"fewer, {start}" for start in STARTS[1:])]
        tables = [report.table(header, (list(hungarian_row(cell)) for cell in measured))]
        if measured:
            seeds = ", ".join(dict.fromkeys(cell.heading()[-1] for cell in measured))
            tables.insert(0, f"For one instance. Seeds: {seeds}.")
            tables += [default_table(measured, build) for build in builds(results)]
        return "\n\n".join(tables)

    def plot(self, results: Results) -> str:
        panels = [chart for cell in cells(results) for chart in charts(cell)]
        return plot.draw_bars(panels, "One test instance")


def slowdowns(cell: Cell, *, peeled: bool) -> dict[str, float]:
    """The time from each prediction, over the cold time."""
    prefix = name(WIDEST, "")
    return {
        solver.removeprefix(prefix): seconds / cell.seconds[name(WIDEST)]
        for solver, seconds in cell.seconds.items()
        if solver not in (SCIPY, LAP, name(WIDEST)) and solver.endswith(PEELED) == peeled
    }


def slowdown(ratio: float) -> str:
    return report.judged(f"{ratio:.2f}x", met=ratio <= USELESS_GOAL)


class Useless(AssignmentSuite):
    name = "assignment-useless"
    default = Settings(seeds=3, cap=3)
    experiment = "useless"
    sizes = (100, 500, 2000)
    FAMILIES = "uniform euclidean integers wide collinear tracking shuffled-product sparse-floats"

    def cases(self, data: Data, settings: Settings) -> list[str]:
        return self.FAMILIES.split()

    def sizes_of(self, case: str) -> tuple[int, ...]:
        return (2000, 20_000) if case.startswith("sparse") else self.sizes

    def tables(self, results: Results) -> str:
        measured = list(cells(results))
        if not measured:
            return ""
        usual = [slowdowns(cell, peeled=False) for cell in measured]
        peeled = [max(slowdowns(cell, peeled=True).values()) for cell in measured]
        header = ["family", "n", "seeds", COLD, *usual[0], f"worst, {PEELED}"]
        rows = (
            [*cell.heading(), cell.duration(name(WIDEST)), *map(slowdown, [*ratios.values(), last])]
            for cell, ratios, last in zip(measured, usual, peeled, strict=True)
        )
        worst = slowdown(max(max(ratios.values()) for ratios in usual))
        verdict = f"The goal is at most {USELESS_GOAL}x. The worst is {worst}; "
        verdict += f"{PEELED}, it is {slowdown(max(peeled))}."
        return f"{verdict}\n\n{report.table(header, rows)}"
