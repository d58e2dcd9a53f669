"""Markdown: numbers, tables, and the marked regions of the page that they go into."""

import fcntl
import math
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from statistics import median, stdev

from bench.solver import Run
from bench.suite import Results, Suite
from bench.wayfare import WAYFARE

ABSENT = "-"
# Below this, starting a process is much of the time, so the library's own time is given too.
LIBRARY_SECONDS = 0.010


def three_digits(value: float) -> str:
    return f"{value:,.0f}" if value >= 99.95 else f"{value:#.3g}"


def duration(seconds: float) -> str:
    return f"{three_digits(seconds * 1000)} ms" if seconds < 1 else f"{three_digits(seconds)} s"


def fine_duration(seconds: float) -> str:
    return f"{three_digits(seconds * 1e6)} µs" if seconds < 1e-3 else duration(seconds)


def gap(cost: float, reference: float) -> str:
    if math.isinf(cost):
        return "no tour"
    return "0%" if cost == reference else f"{100 * (cost / reference - 1):.4f}%"


def above(cost: float, reference: float | None) -> str:
    """A coarser gap, from a reference that may be unknown."""
    return f"{cost / reference - 1:.2%}" if reference else ABSENT


def standard_error(values: list[float]) -> float:
    return stdev(values) / math.sqrt(len(values)) if len(values) > 1 else math.nan


def seeds_taken(count: int) -> str:
    return "One seed." if count == 1 else f"Medians of {count} seeds."


def folded(summary: str, text: str) -> str:
    return f"<details><summary>{summary}</summary>\n\n{text}\n\n</details>"


def picture(caption: str, name: str) -> str:
    return f"![{caption}](plots/{name}.svg)"


def judged(text: str, *, met: bool) -> str:
    """A miss is as easy to find as a win."""
    return text if met else f"**{text}, a miss**"


def speedup(ratio: float, goal: float, qualifier: str = "") -> str:
    return judged(f"{qualifier}{three_digits(ratio)}x", met=ratio >= goal)


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, ["---"] * len(header), *rows])


def split_sides(runs: list[Run]) -> tuple[list[Run], list[Run]]:
    """The peers' runs, and Wayfare's."""
    peer_runs = [run for run in runs if run.solver != WAYFARE.name]
    return peer_runs, [run for run in runs if run.solver == WAYFARE.name]


def megabytes(runs: list[Run]) -> float:
    return max(run.details["megabytes"] for run in runs)


def certain_share(runs: list[Run]) -> float:
    """The median share of a tour that is proved necessary: without a bound, none of it."""
    return median(run.details.get("bound", 0) / run.cost for run in runs)


def gap_to_bound(runs: list[Run]) -> str:
    return above(1, share) if (share := certain_share(runs)) else "no bound"


def provenance(suite: Suite, results: Results) -> str:
    runs = [run for case in results.cases.values() for run in case]
    verified = sum(run.verified for run in runs)
    text = f"Measured by `{results.command}` on {results.machine}. "
    text += (
        f"{verified:,} of {len(runs):,} runs ended with a {suite.product}, and each was verified."
    )
    if verified < len(runs):
        printed = any(run.trace for run in runs if not run.verified)
        text += " The others are peers that were cut off"
        text += "; their costs are as they printed them." if printed else "."
    if results.missing_peers:
        text += f" **Not installed, so not raced: {', '.join(results.missing_peers)}.**"
    return text


def section(suite: Suite, results: Results) -> str:
    return f"{suite.tables(results)}\n\n{provenance(suite, results)}"


def publish(suite: Suite, results: Results, page: Path) -> None:
    """Rewrites what lies between `<!-- name -->` and `<!-- /name -->`."""
    text = section(suite, results)
    plots = dict(results.drawings)
    if plot := suite.plot(results):
        plots[suite.name] = plot
        text += f"\n\n{picture(suite.picture, suite.name)}"
    for name, drawing in plots.items():
        (page.parent / "plots").mkdir(exist_ok=True)
        (page.parent / "plots" / f"{name}.svg").write_text(drawing)
    opening, closing = f"<!-- {suite.name} -->\n", f"<!-- /{suite.name} -->"
    with page.open("r+") as file:
        # Another benchmark may be writing its own region.
        fcntl.flock(file, fcntl.LOCK_EX)
        before, after = re.split(f"(?s){opening}.*{closing}", file.read())
        file.seek(0)
        file.write(f"{before}{opening}{text}\n{closing}{after}")
        file.truncate()
