"""Every suite. A new one needs a line here and a marked region in docs/benchmarks.md."""

from bench.suite import Suite
from bench.suites.large import Large
from bench.suites.no_options import NoOptions
from bench.suites.small import Small
from bench.suites.targets import HeldOut, Targets
from bench.suites.threads import Threads

# Those with the longest cases come first, so that cores working side by side finish together.
SUITES: dict[str, Suite] = {
    suite.name: suite for suite in (Large(), Targets(), HeldOut(), Small(), Threads(), NoOptions())
}
