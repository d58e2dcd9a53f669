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
from pathlib import Path

from bench import report
from bench.data import Data
from bench.solver import Run
from bench.suite import Results, Settings, Suite
from bench.suites import SUITES


@dataclass(frozen=True)
class Task:
    suite: Suite
    case: str
    settings: Settings
    data_folder: Path
    saved_peer_runs: list[Run] | None

    def run(self) -> list[Run]:
        start = time.perf_counter()
        with tempfile.TemporaryDirectory() as scratch:
            data = Data(self.data_folder, Path(scratch))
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
    add = parser.add_argument
    add("suites", nargs="*", metavar="SUITE", help=f"{', '.join(SUITES)} (default: all)")
    add("--data", type=Path, help="the folder that holds tsplib/")
    add("--full", action="store_true", help="every instance and peer setting, with longer caps")
    add("--seeds", type=int, help="how many seeds")
    add("--cap", type=float, help="the suite's time limit in seconds")
    add("--jobs", type=int, default=1, help="cases run side by side, each pinned to a core")
    add(
        "--instances", type=lambda text: text.split(","), help="only these; tables are only printed"
    )
    add("--reuse-peers", action="store_true", help="use saved peer runs; tables are only printed")
    add("--rewrite", action="store_true", help="write the tables of saved results; run nothing")
    add("--results", type=Path, default="build/bench", help="where results are saved")
    add("--page", type=Path, default="docs/benchmarks.md", help="where tables are written")
    arguments = parser.parse_args()
    if unknown := set(arguments.suites) - set(SUITES):
        parser.error(f"no suite {', '.join(unknown)}; there are {', '.join(SUITES)}")
    if not 1 <= arguments.jobs <= len(os.sched_getaffinity(0)):
        parser.error("--jobs must be between 1 and the number of cores")
    if not (arguments.rewrite or (arguments.data and (arguments.data / "tsplib").is_dir())):
        parser.error("--data must name a folder that holds tsplib/, with its optima.csv")
    return arguments


def results_path(suite: Suite, arguments: argparse.Namespace) -> Path:
    return Path(arguments.results, f"{suite.name}.json")


def describe_machine() -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return f"{model[1] if model else os.uname().machine} with {os.cpu_count()} cores"


def describe_command(suite: Suite, arguments: argparse.Namespace) -> str:
    options = ["--full"] if arguments.full else []
    options += [
        f"--{name} {value:g}" for name in ("seeds", "cap") if (value := getattr(arguments, name))
    ]
    if arguments.jobs > 1 and not suite.needs_all_cores:
        options.append(f"--jobs {arguments.jobs}")
    command = f"make bench DATA=folder SUITE={suite.name}"
    return f'{command} OPTIONS="{" ".join(options)}"' if options else command


def plan(suite: Suite, arguments: argparse.Namespace) -> tuple[Results, list[Task]]:
    """The results with their cases still to be filled in, and the tasks that will do it."""
    saved: dict[str, list[Run]] = {}
    if arguments.reuse_peers and suite.peers:
        results = Results.load(results_path(suite, arguments))
        saved = {case: report.split_sides(runs)[0] for case, runs in results.cases.items()}
    else:
        settings = suite.full if arguments.full else suite.default
        settings = replace(settings, cap=arguments.cap or settings.cap)
        settings = replace(settings, seeds=arguments.seeds or settings.seeds)
        missing = sorted({peer.program for peer in suite.peers if not peer.installed()})
        if missing:
            print(f"{suite.name}: not on PATH: {', '.join(missing)}", file=sys.stderr)
        command = describe_command(suite, arguments)
        results = Results(command, describe_machine(), missing, settings, {})
    cases = arguments.instances or suite.cases(Data(arguments.data, Path()), results.settings)
    tasks = [Task(suite, case, results.settings, arguments.data, saved.get(case)) for case in cases]
    return results, tasks


def take_core(cores: "multiprocessing.Queue[int]") -> None:
    os.sched_setaffinity(0, {cores.get()})


def measure(suites: list[Suite], arguments: argparse.Namespace) -> Iterator[tuple[Suite, Results]]:
    cores: multiprocessing.Queue[int] = multiprocessing.Queue()
    for core in sorted(os.sched_getaffinity(0)):
        cores.put(core)
    plans = {suite: plan(suite, arguments) for suite in suites}
    pool = ProcessPoolExecutor(arguments.jobs, initializer=take_core, initargs=(cores,))

    def start(task: Task) -> Callable[[], list[Run]]:
        alone = task.suite.needs_all_cores or arguments.jobs == 1
        return task.run if alone else pool.submit(task.run).result

    try:
        pending = {
            suite: {task.case: start(task) for task in tasks} for suite, (_, tasks) in plans.items()
        }
        # Suites that need every core come last, once the pool has fallen idle.
        for suite in sorted(suites, key=lambda suite: suite.needs_all_cores):
            cases = {case: finish() for case, finish in pending[suite].items()}
            yield suite, replace(plans[suite][0], cases=cases)
    finally:
        pool.shutdown(cancel_futures=True)


def main() -> None:
    arguments = parse_arguments()
    suites = [SUITES[name] for name in arguments.suites or SUITES]
    if arguments.rewrite:
        for suite in suites:
            report.publish(suite, Results.load(results_path(suite, arguments)), arguments.page)
        return
    for suite, results in measure(suites, arguments):
        if arguments.reuse_peers or arguments.instances:
            origin = "peers' times from an earlier run" if arguments.reuse_peers else "some cases"
            print(f"## {suite.name} ({origin}; not published)\n\n{suite.tables(results)}\n")
        else:
            results.save(results_path(suite, arguments))
            report.publish(suite, results, arguments.page)
            print(f"## {suite.name}\n\n{report.section(suite, results)}\n", flush=True)


if __name__ == "__main__":
    main()
