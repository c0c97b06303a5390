"""Run experiments, cache their work, and record their tables."""
