"""Answers the suites in JSON: `list GROUP` with families, and `EXPERIMENT REQUEST` with runs."""

import json
import sys
from dataclasses import asdict

from bench.assignment import families, held_out, learned, memory, speed, useless
from bench.assignment.request import Request

GROUPS = {
    "named": families.NAMED,
    "others": families.OTHERS,
    "held-out": held_out.HELD_OUT,
    "sparse": families.SPARSE,
}
EXPERIMENTS = {
    "speed": speed.measure,
    "learned": learned.measure,
    "useless": useless.measure,
    "memory": memory.measure,
}


def main(action: str, argument: str) -> None:
    if action == "list":
        print(json.dumps(list(GROUPS[argument])))
    else:
        runs = EXPERIMENTS[action](Request(**json.loads(argument)))
        print(json.dumps([asdict(run) for run in runs]))


if __name__ == "__main__":
    main(*sys.argv[1:])
