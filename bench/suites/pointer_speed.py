"""The pointer networks' speed against the same networks in PyTorch."""

from bench import report
from bench.data import Data
from bench.policy import names
from bench.suite import Results, Settings
from bench.suites.policy_speed import RATE_HEADER, PolicySpeed, rate_rows

DECODING_GOAL, TRAINING_GOAL = 3, 2
TASKS = {
    names.ACTOR: {
        names.ALONE: ("greedy tours, one instance", DECODING_GOAL),
        names.TOGETHER: ("greedy tours, PyTorch on many", DECODING_GOAL),
        names.SAMPLE: ("sampled tours", DECODING_GOAL),
        names.TRAIN: ("critic loss, instances", TRAINING_GOAL),
    },
    names.HULL: {
        names.ALONE: ("beam searches, one instance", DECODING_GOAL),
        names.TOGETHER: ("beam searches, PyTorch on many", DECODING_GOAL),
        names.TRAIN: ("supervised loss, instances", TRAINING_GOAL),
    },
}


class PointerSpeed(PolicySpeed):
    name = "pointer-speed"
    default = Settings(seeds=3, cap=0.3)

    def cases(self, data: Data, settings: Settings) -> list[str]:
        return list(TASKS)

    def tables(self, results: Results) -> str:
        cases = results.cases.items()
        rows = [row for case, runs in cases for row in rate_rows(case, runs, TASKS[case])]
        return f"{report.seeds_taken(results.settings.seeds)}\n\n{report.table(RATE_HEADER, rows)}"
