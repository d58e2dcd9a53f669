"""The script that pip installs. It stands outside the package so as not to import NumPy."""

import os
import signal
import sys


def main() -> None:
    # Python ignores these, and the command would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    program = __file__.removesuffix("_wayfare_command.py") + "wayfare/wayfare"
    os.execv(program, ["wayfare", *sys.argv[1:]])
