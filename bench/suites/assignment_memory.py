"""Assignment's memory beyond the matrix, which should be linear in n."""

from bench import report
from bench.assignment.names import SCIPY, WIDEST, name
from bench.data import Data
from bench.suite import Results, Settings
from bench.suites.assignment import AssignmentSuite, Cell, cells

# The kernel counts pages in batches, so that less than this is not known exactly.
RESOLUTION_MEGABYTES = 0.25
COPY_SHARE = 0.5


def megabytes(cell: Cell, solver: str) -> float:
    return report.megabytes([run for run in cell.runs if run.solver == solver])


def row(sizes: list[Cell]) -> list[str]:
    first, last = sizes[0], sizes[-1]
    own = [megabytes(cell, name(WIDEST)) for cell in sizes]
    growth = own[-1] / max(own[0], RESOLUTION_MEGABYTES)
    share = own[-1] / last.runs[0].details["matrix"]
    return [
        first.case,
        *(f"{size:.2f} MB" for size in own),
        # The limit is halfway, in the exponent, from linear to quadratic.
        report.judged(f"{growth:.1f}x", met=growth < (last.size / first.size) ** 1.5),
        report.judged(f"{share:.1%}", met=share < COPY_SHARE),
        f"{megabytes(last, SCIPY):.2f} MB",
    ]


class Memory(AssignmentSuite):
    name = "assignment-memory"
    default = Settings(seeds=1, cap=60)
    full = Settings(seeds=3, cap=60, full=True)
    experiment = "memory"
    sizes = (1000, 2000, 4000)
    FAMILIES = "uniform euclidean integers wide tall float32 threshold"

    def cases(self, data: Data, settings: Settings) -> list[str]:
        return self.FAMILIES.split()

    def tables(self, results: Results) -> str:
        header = ["family", *(f"n = {size:,}" for size in self.sizes), "growth"]
        header += ["share of the largest matrix", "SciPy on that matrix"]
        measured = list(cells(results))
        rows = (row([cell for cell in measured if cell.case == case]) for case in results.cases)
        return report.table(header, rows)
