"""Where other people's models join ours: the benchmarks, and the exchange of tasks and scores as files."""

from defecteval.entering.benchmark import DESIGNS, Benchmark
