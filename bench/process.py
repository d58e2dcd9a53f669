"""Runs one program against the wall clock, noting when each part of its output appeared."""

import os
import select
import signal
import time
from bisect import bisect_left
from dataclasses import dataclass
from pathlib import Path

# The interpreter that has the packages of requirements.txt.
PYTHON = "build/bench-venv/bin/python"


@dataclass(frozen=True)
class Process:
    seconds: float
    cpu_seconds: float
    killed: bool
    output: bytes
    growth: list[tuple[int, float]]  # (bytes of output, seconds)

    def seconds_at(self, length: int) -> float:
        """When the output was first seen to be this long."""
        return self.growth[bisect_left(self.growth, (length, 0.0))][1]


def run_process(command: list[str], folder: Path, deadline: float) -> Process:
    """Output goes to a file that is polled: a pipe would wake this process on every line."""
    log_path = folder / "output"
    growth = []
    with log_path.open("wb") as log:
        redirections = [(os.POSIX_SPAWN_DUP2, log.fileno(), stream) for stream in (1, 2)]
        start = time.perf_counter()
        child = os.posix_spawn(
            command[0], command, os.environ, file_actions=redirections, setpgroup=0
        )
        handle = os.pidfd_open(child)
        seconds, exited = 0.0, False
        try:
            while not exited and seconds < deadline:
                exited = bool(select.select([handle], [], [], max(0.001, seconds / 200))[0])
                length = os.fstat(log.fileno()).st_size
                seconds = time.perf_counter() - start
                growth.append((length, seconds))
        finally:
            os.killpg(child, signal.SIGKILL)
            _, status, usage = os.wait4(child, 0)
            os.close(handle)
    output = log_path.read_bytes()[: growth[-1][0]]
    if exited and status != 0:
        raise RuntimeError(f"{' '.join(command)} failed:\n{output[-500:].decode(errors='replace')}")
    return Process(seconds, usage.ru_utime + usage.ru_stime, not exited, output, growth)
