"""The options that every kernel is compiled with."""

from numba import njit

# Without the GIL threads can share the work; numpy's error model drops the check before each division.
kernel = njit(cache=True, nogil=True, error_model="numpy")
inlined = njit(inline="always", error_model="numpy")
