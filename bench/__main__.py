"""The benchmark's command: runs suites, saves their results and writes their tables."""

import argparse
import multiprocessing
import os
import re
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

from bench import report
from bench.data import Data
from bench.journal import Journal
from bench.solver import Run
from bench.suite import Results, Settings, Suite
from bench.suites import GROUPS, SUITES


@dataclass(frozen=True)
class Task:
    suite: Suite
    case: str
    settings: Settings
    data: Data
    saved_peer_runs: list[Run] | None

    def run(self) -> list[Run]:
        start = time.perf_counter()
        with tempfile.TemporaryDirectory() as scratch:
            data = replace(self.data, scratch=Path(scratch))
            peer_runs = self.saved_peer_runs
            if peer_runs is None:
                peer_runs = self.suite.run_peers(self.case, data, self.settings)
            runs = peer_runs + self.suite.run_wayfare(self.case, data, self.settings, peer_runs)
        print(
            f"{self.suite.name} {self.case}: {time.perf_counter() - start:.1f} s", file=sys.stderr
        )
        return runs


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python3 -m bench", description=__doc__)
    names = ", ".join([*GROUPS, *SUITES])
    add = parser.add_argument
    add("suites", nargs="*", metavar="SUITE", help=f"{names} (default: all)")
    add("--data", type=Path, help="the folder that holds tsplib/, cvrplib/ and uci/")
    add("--windows", type=Path, help="a folder of further instances with time windows")
    add("--full", action="store_true", help="every instance and peer setting, with longer caps")
    add("--seeds", type=int, help="how many seeds")
    add("--cap", type=float, help="the suite's time limit in seconds")
    add("--scale", type=float, help="multiplies the instances of the learned solvers' suites")
    add("--jobs", type=int, default=1, help="cases run side by side, each pinned to a core")
    add(
        "--instances", type=lambda text: text.split(","), help="only these; tables are only printed"
    )
    add("--reuse-peers", action="store_true", help="run no peer, and use their saved runs")
    add("--peers-only", action="store_true", help="run only the vehicle peers; tables are printed")
    add("--rewrite", action="store_true", help="write the tables of saved results; run nothing")
    add("--results", type=Path, default="build/bench", help="where results are saved")
    add("--page", type=Path, default="docs/benchmarks.md", help="where tables are written")
    arguments = parser.parse_args()
    if unknown := set(arguments.suites) - {*GROUPS, *SUITES}:
        parser.error(f"no suite {', '.join(unknown)}; there are {names}")
    usual = [name for name, suite in SUITES.items() if not suite.own_command]
    groups = (GROUPS.get(name) or [SUITES[name]] for name in arguments.suites or usual)
    arguments.suites = list(dict.fromkeys(suite for group in groups for suite in group))
    if arguments.peers_only:
        arguments.suites = [suite for suite in arguments.suites if suite.journalled]
    if not 1 <= arguments.jobs <= len(os.sched_getaffinity(0)):
        parser.error("--jobs must be between 1 and the number of cores")
    if arguments.scale is not None and not arguments.scale > 0:
        parser.error("--scale must be above 0")
    for suite in [] if arguments.rewrite else arguments.suites:
        if not (arguments.data and (arguments.data / suite.library).is_dir()):
            parser.error(f"for {suite.name}, --data must name a folder that holds {suite.library}/")
    if arguments.windows and not (arguments.windows / "best_known.csv").is_file():
        parser.error("--windows must name a folder that holds a best_known.csv")
    return arguments


def results_path(suite: Suite, arguments: argparse.Namespace) -> Path:
    return Path(arguments.results, f"{suite.name}.json")


def describe_machine() -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return f"{model[1] if model else os.uname().machine} with {os.cpu_count()} cores"


def describe_command(suite: Suite, arguments: argparse.Namespace) -> str:
    options = [*suite.options, *(["--full"] if arguments.full else [])]
    options += [
        f"--{name} {value:g}"
        for name in ("seeds", "cap", "scale")
        if (value := getattr(arguments, name))
    ]
    if arguments.jobs > 1 and not suite.needs_all_cores:
        options.append(f"--jobs {arguments.jobs}")
    if arguments.reuse_peers and suite.journalled:
        options.append("--reuse-peers")
    command = suite.own_command or f"make bench DATA=folder SUITE={suite.name}"
    return f'{command} OPTIONS="{" ".join(options)}"' if options else command


def borrows_results(suite: Suite, arguments: argparse.Namespace) -> bool:
    """Whether the peers' runs, and so the settings, come from the suite's last results."""
    return bool(arguments.reuse_peers and suite.peers and not suite.journalled)


def fresh_results(suite: Suite, arguments: argparse.Namespace) -> Results:
    settings = suite.full if arguments.full else suite.default
    settings = replace(settings, cap=arguments.cap or settings.cap)
    settings = replace(settings, seeds=arguments.seeds or settings.seeds)
    settings = replace(settings, scale=arguments.scale or settings.scale)
    missing = [] if arguments.reuse_peers and suite.peers else suite.missing_peers()
    if missing:
        print(f"{suite.name}: not installed: {', '.join(missing)}", file=sys.stderr)
    machine = " beside ".join(filter(None, [suite.accelerator(), describe_machine()]))
    return Results(describe_command(suite, arguments), machine, missing, settings, {})


def plan(suite: Suite, arguments: argparse.Namespace, data: Data) -> tuple[Results, list[Task]]:
    """The results with their cases still to be filled in, and the tasks that will do it."""
    saved: dict[str, list[Run]] = {}
    if borrows_results(suite, arguments):
        results = Results.load(results_path(suite, arguments))
        saved = {case: report.split_sides(runs)[0] for case, runs in results.cases.items()}
    else:
        results = fresh_results(suite, arguments)
    cases = arguments.instances or suite.cases(data, results.settings)
    return results, [Task(suite, case, results.settings, data, saved.get(case)) for case in cases]


def take_core(cores: "multiprocessing.Queue[int]") -> None:
    os.sched_setaffinity(0, {cores.get()})


def pinned_pool(jobs: int) -> ProcessPoolExecutor:
    cores: multiprocessing.Queue[int] = multiprocessing.Queue()
    for core in sorted(os.sched_getaffinity(0)):
        cores.put(core)
    return ProcessPoolExecutor(jobs, initializer=take_core, initargs=(cores,))


def with_journalled_runs(
    tasks: list[Task], arguments: argparse.Namespace, pool: ProcessPoolExecutor
) -> list[Task]:
    """Makes the peers' runs that the journal lacks, and hands each task its own."""
    journal = Journal(arguments.results / "peers")
    wanted = [task.suite.entries(task.case, task.data, task.settings) for task in tasks]
    if not arguments.reuse_peers:
        queue = sorted(chain(*wanted), key=lambda entry: entry.rank)
        list((pool.map if arguments.jobs > 1 else map)(journal.fill, queue))
    return [
        replace(task, saved_peer_runs=journal.runs(entries)) if entries else task
        for task, entries in zip(tasks, wanted, strict=True)
    ]


def measure(arguments: argparse.Namespace, data: Data) -> Iterator[tuple[Suite, Results]]:
    plans = {suite: plan(suite, arguments, data) for suite in arguments.suites}
    pool = pinned_pool(arguments.jobs)

    def start(task: Task) -> Callable[[], list[Run]]:
        if arguments.peers_only:
            return lambda: task.saved_peer_runs or []
        alone = task.suite.needs_all_cores or arguments.jobs == 1
        return task.run if alone else pool.submit(task.run).result

    try:
        tasks = [task for _, planned in plans.values() for task in planned]
        pending: dict[Suite, dict[str, Callable[[], list[Run]]]] = {}
        for task in with_journalled_runs(tasks, arguments, pool):
            pending.setdefault(task.suite, {})[task.case] = start(task)
        # Suites that need every core come last, once the pool has fallen idle.
        for suite in sorted(pending, key=lambda suite: suite.needs_all_cores):
            cases = {case: finish() for case, finish in pending[suite].items()}
            results = plans[suite][0]
            drawings = {} if arguments.instances else suite.drawings(data, results.settings)
            yield suite, replace(results, cases=cases, drawings=drawings)
    finally:
        pool.shutdown(cancel_futures=True)


def conclude(suite: Suite, results: Results, arguments: argparse.Namespace) -> None:
    """Saves and publishes a whole measurement. A part of one is only printed."""
    partial = {
        "peers' times from an earlier run": borrows_results(suite, arguments),
        "some cases": arguments.instances,
        "peers only": arguments.peers_only,
    }
    if reasons := "; ".join(reason for reason, holds in partial.items() if holds):
        print(f"## {suite.name} ({reasons}; not published)\n\n{suite.tables(results)}\n")
        return
    results.save(results_path(suite, arguments))
    report.publish(suite, results, arguments.page)
    print(f"## {suite.name}\n\n{report.section(suite, results)}\n", flush=True)


def main() -> None:
    arguments = parse_arguments()
    if arguments.rewrite:
        for suite in arguments.suites:
            if (path := results_path(suite, arguments)).exists():
                report.publish(suite, Results.load(path), arguments.page)
            else:
                print(f"{suite.name}: nothing is saved in {path}", file=sys.stderr)
        return
    with tempfile.TemporaryDirectory() as scratch:
        data = Data(arguments.data, Path(scratch), arguments.windows, arguments.results)
        for suite, results in measure(arguments, data):
            conclude(suite, results, arguments)


if __name__ == "__main__":
    main()
