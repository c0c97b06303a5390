"""Run every benchmark, or those named. They need the raw data, and Linux to pin the cores."""

import sys
from importlib import import_module

from timing import ROOT

BENCHMARKS = [
    "c45",
    "leave_one_out",
    "rivals",
    "at_scale",
    "measures",
    "intervals",
    "error_rates",
    "commits",
    "remedies",
    "interfaces",
    "scaling",
    "studies_on_cores",
    "whole_paper",
]

if __name__ == "__main__":
    sys.path += [str(ROOT / "notebooks"), str(ROOT / "tests")]
    if unknown := set(sys.argv[1:]) - set(BENCHMARKS):
        sys.exit(f"No benchmark {', '.join(unknown)}; there are {', '.join(BENCHMARKS)}.")
    for name in sys.argv[1:] or BENCHMARKS:
        benchmark = import_module(name)
        print(f"\n{name}: {benchmark.__doc__}")
        benchmark.main()
