"""Small panels as SVG: gap against time, with both axes logarithmic, or bars."""

import math
from collections.abc import Iterator

from bench.solver import Run
from bench.wayfare import WAYFARE

COLUMNS = 3
PANEL_WIDTH, PANEL_HEIGHT = 300, 190
LEFT, TOP, WIDTH, HEIGHT = 60, 24, 216, 140
LEGEND_HEIGHT = 28
# Powers of ten. A gap of zero is drawn one step below the smallest gap.
LARGEST_GAP, SMALLEST_GAP = -1, -5
COLOURS = ("#d55e00", "#0072b2", "#009e73", "#cc79a7", "#56b4e9", "#b8a000", "#666666")

Curve = list[tuple[float, float]]  # (seconds, gap)
Bars = dict[str, tuple[float, str]]  # The length and the text of each.


def curve(runs: list[Run], solver: str, optimum: float) -> Curve:
    """The best gap known at each time, from a solver's runs with the first seed."""
    points: Curve = []
    traces = (run.trace for run in runs if run.solver == solver and run.seed == 1)
    for seconds, cost in sorted(point for trace in traces for point in trace):
        if not points or cost / optimum - 1 < points[-1][1]:
            points.append((seconds, cost / optimum - 1))
    return points


def label(x: int, y: int, text: str, anchor: str) -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}">{text}</text>'


def heading(title: str) -> str:
    return label(LEFT + WIDTH // 2, TOP - 8, f'<tspan font-weight="bold">{title}</tspan>', "middle")


def panel(
    title: str, curves: dict[str, Curve], colours: dict[str, str], smallest_gap: int
) -> Iterator[str]:
    powers = [math.log10(seconds) for points in curves.values() for seconds, _ in points]
    first, last = math.floor(min(powers)), math.floor(max(powers)) + 1

    def across(seconds: float) -> int:
        return round(LEFT + WIDTH * (math.log10(seconds) - first) / (last - first))

    def height_of(gap: float) -> int:
        power = max(math.log10(gap), smallest_gap) if gap > 0 else smallest_gap - 1
        power = min(power, LARGEST_GAP)
        return round(TOP + HEIGHT * (LARGEST_GAP - power) / (LARGEST_GAP - smallest_gap + 1))

    grid = ""
    yield heading(title)
    for gap in [0, *(10.0**power for power in range(smallest_gap, LARGEST_GAP + 1))]:
        grid += f"M{LEFT} {height_of(gap)}h{WIDTH}"
        yield label(LEFT - 6, height_of(gap) + 4, f"{100 * gap:g}%", "end")
    for seconds in (10.0**power for power in range(first, last + 1)):
        grid += f"M{across(seconds)} {TOP}v{HEIGHT}"
        text = f"{seconds:g} s" if seconds >= 1 else f"{1000 * seconds:g} ms"
        yield label(across(seconds), TOP + HEIGHT + 15, text, "middle")
    yield f'<path d="{grid}" stroke="#ddd"/>'
    for solver, points in curves.items():
        # One point for each row of pixels keeps the file small.
        rows = {height_of(gap): across(seconds) for seconds, gap in reversed(points)}
        places = [f"{x} {y}" for y, x in rows.items()]
        dots = "".join(f"M{place}h0" for place in places[:: max(1, len(places) - 1)])
        width = 3 if solver == WAYFARE.name else 1.3
        if places:
            yield (
                f'<g stroke="{colours[solver]}" fill="none" stroke-linecap="round">'
                f'<path d="M{" ".join(places)}" stroke-width="{width}"/>'
                f'<path d="{dots}" stroke-width="{width + 3}"/></g>'
            )


def gap_against_time(cases: dict[str, list[Run]]) -> str:
    """Cases without a known optimum are left out."""
    peers = {run.solver for runs in cases.values() for run in runs} - {WAYFARE.name}
    solvers = [WAYFARE.name, *sorted(peers)]
    charts = {
        name: {solver: curve(runs, solver, optimum) for solver in solvers}
        for name, runs in cases.items()
        if (optimum := runs[0].optimum)
    }
    return draw(charts, "Seed 1", SMALLEST_GAP)


def draw(charts: dict[str, dict[str, Curve]], caption: str, smallest_gap: int) -> str:
    """A panel for each chart, which has a title and a curve for each solver."""
    solvers = dict.fromkeys(solver for curves in charts.values() for solver in curves)
    colours = dict(zip(solvers, COLOURS, strict=False))
    panels = ["".join(panel(*chart, colours, smallest_gap)) for chart in charts.items()]
    return lay_out(panels, caption, colours)


def bar_panel(title: str, bars: Bars, colours: dict[str, str]) -> Iterator[str]:
    longest = max(length for length, _ in bars.values())
    step = HEIGHT // len(colours)
    yield heading(title)
    for index, (key, (length, text)) in enumerate(bars.items()):
        # A quarter of the width is left for the text.
        y, width = TOP + step * index + step // 2, max(1, round(0.75 * WIDTH * length / longest))
        yield label(LEFT + 4, y + 4, key, "end")
        yield f'<path d="M{LEFT + 10} {y}h{width}" stroke="{colours[key]}" stroke-width="18"/>'
        yield label(LEFT + 14 + width, y + 4, text, "start")


def draw_bars(charts: list[tuple[str, Bars]], caption: str) -> str:
    """A panel for each title, on a linear scale of its own."""
    keys = dict.fromkeys(key for _, bars in charts for key in bars)
    colours = dict(zip(keys, COLOURS, strict=False))
    return lay_out(["".join(bar_panel(*chart, colours)) for chart in charts], caption, colours)


def lay_out(panels: list[str], caption: str, colours: dict[str, str]) -> str:
    width = PANEL_WIDTH * min(COLUMNS, len(panels))
    height = LEGEND_HEIGHT + PANEL_HEIGHT * math.ceil(len(panels) / COLUMNS)
    legend = "".join(
        f'<tspan dx="12" fill="{colour}" font-weight="bold">&#9679; {solver}</tspan>'
        for solver, colour in colours.items()
    )
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        'font-family="sans-serif" font-size="11">',
        f'<rect width="{width}" height="{height}" fill="#fff"/>',
        label(8, 18, f"{caption}:{legend}", "start"),
    ]
    for index, content in enumerate(panels):
        row, column = divmod(index, COLUMNS)
        place = f"{column * PANEL_WIDTH} {LEGEND_HEIGHT + row * PANEL_HEIGHT}"
        lines.append(f'<g transform="translate({place})">{content}</g>')
    return "\n".join([*lines, "</svg>\n"])
