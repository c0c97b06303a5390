"""Seeded data and plain computations that the tests and the benchmarks share."""
